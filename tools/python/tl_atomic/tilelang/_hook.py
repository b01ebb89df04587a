"""Turns the hook on and off."""

import contextlib
import functools
import importlib
import typing
import warnings
from typing import Any

from tl_atomic import _command
from tl_atomic.tilelang import _caches, _callbacks, _release, _reminders, _tuner
from tl_atomic.tilelang._check import Checker, Mode
from tl_atomic.tilelang._patch import replaced
from tl_atomic.tilelang._report import AtomicWarning


class Hook:
    """What `enable` returns. Leaving its `with` block disables it."""

    def __init__(self, checker: Checker) -> None:
        self._checker = checker

    def disable(self) -> None:
        """Goes back to the hook that was enabled before this one, if any."""
        if _hooks == [self]:
            _undo.close()
        if self in _hooks:
            _hooks.remove(self)

    def __enter__(self) -> "Hook":
        return self

    def __exit__(self, *exception: object) -> None:
        self.disable()


_hooks: list[Hook] = []
_undo = contextlib.ExitStack()


def enable(mode: Mode = "error", *, checks: str | None = None) -> Hook:
    """Checks each kernel that TileLang compiles from now on, in any thread.

    Args:
        mode: "error" raises AtomicError for a faulty kernel. "warn" gives an
            AtomicWarning and compiles it as it is. "fix" compiles the corrected
            source, logs what it changed, and raises AtomicError for a fault
            that has no fix.
        checks: Globs that choose the checks, as in `tl-atomic --checks`.

    Raises:
        AnalysisError: The command is missing or does not run, or the hook
            cannot work with this release of TileLang.
    """
    if mode not in typing.get_args(Mode):
        raise ValueError(f"mode must be 'error', 'warn' or 'fix', not {mode!r}")
    _command.fingerprint()
    hook = Hook(Checker(mode, checks))
    _hooks.append(hook)
    if _hooks == [hook]:
        try:
            with _release.vetted():
                _install()
        except BaseException:
            hook.disable()
            raise
    return hook


def disable() -> None:
    """Disables every hook."""
    for hook in _hooks[::-1]:
        hook.disable()


def _current() -> Checker:
    return _hooks[-1]._checker


def _install() -> None:
    _callbacks.install(_undo, _current)
    _caches.install(_undo, _current)
    _reminders.install(_undo, _current)
    _tuner.install(_undo)
    jit: Any = importlib.import_module("tilelang.jit")
    if not hasattr(jit, "_par_compile_process"):
        return
    plain_compile_all = jit._par_compile_process

    # par_compile(executor="process") starts interpreters that have no hook.
    def compile_all(*args: Any, **options: Any) -> Any:
        jit._compile_in_process = functools.partial(_compile_in_worker, _current())
        return plain_compile_all(*args, **options)

    _undo.enter_context(replaced(jit, "_par_compile_process", compile_all))
    _undo.callback(setattr, jit, "_compile_in_process", jit._compile_in_process)


def _compile_in_worker(checker: Checker, *args: Any) -> Any:
    # The user's main module may have enabled a hook when it was imported.
    disable()
    # The parent gives the warnings when it loads the kernel.
    warnings.simplefilter("ignore", AtomicWarning)
    work = importlib.import_module("tilelang.jit")._compile_in_process
    with enable(checker.mode, checks=checker.checks):
        return work(*args)
