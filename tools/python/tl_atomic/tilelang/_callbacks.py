"""Puts the check between TileLang's code generator and its compiler."""

import contextlib
import threading
from collections.abc import Callable
from typing import Any

from tl_atomic._command import AnalysisError
from tl_atomic.tilelang import _target
from tl_atomic.tilelang._check import AtomicError, AtomicWarning, Checker
from tl_atomic.tilelang._patch import replaced


class _Slot:
    """One of TileLang's global callbacks, which holds a single function.

    `callback` takes the function that it displaced, then TileLang's arguments.
    """

    def __init__(self, name: str, callback: Callable[..., Any]) -> None:
        self._name = name
        self._callback = callback
        self._ours: Any = None
        self._displaced: Any = None

    def _is_ours(self, function: Any) -> bool:
        return function is not None and function.same_as(self._ours)

    def take(self) -> None:
        """Takes the slot, also from a function that was registered since."""
        import tvm_ffi

        displaced = tvm_ffi.get_global_func(self._name, allow_missing=True)
        if self._is_ours(displaced):
            return

        def chained(*args: Any) -> Any:
            return self._callback(displaced, *args)

        tvm_ffi.register_global_func(self._name, chained, override=True)
        self._ours = tvm_ffi.get_global_func(self._name)
        self._displaced = displaced

    def give_back(self) -> None:
        import tvm_ffi

        if not self._is_ours(tvm_ffi.get_global_func(self._name, allow_missing=True)):
            return
        if self._displaced is None:
            tvm_ffi.remove_global_func(self._name)
        else:
            tvm_ffi.register_global_func(self._name, self._displaced, override=True)


class _Generation(threading.local):
    """What this thread's code generator is working on."""

    module: Any = None
    is_annotating = False


_generation = _Generation()


def _annotate(target: Any) -> str:
    """Generates the source again with #line directives, if this release can."""
    import tvm_ffi
    from tilelang import PassConfigKey, tvm

    if _generation.module is None or not hasattr(
        PassConfigKey, "TL_EMIT_LINE_DIRECTIVES"
    ):
        return ""
    generate = tvm_ffi.get_global_func("target.build.tilelang_cuda_without_compile")
    context = tvm.transform.PassContext
    config = {**context.current().config, "tl.emit_line_directives": 2}
    _generation.is_annotating = True
    try:
        with context(config=config):
            return str(generate(_generation.module, target).inspect_source())
    finally:
        _generation.is_annotating = False


def install(undo: contextlib.ExitStack, current: Callable[[], Checker]) -> None:
    import tvm_ffi
    from tilelang import JITKernel, tvm

    # A callback that chains to ours may still call it after it is disabled.
    is_enabled = threading.Event()
    is_enabled.set()
    undo.callback(is_enabled.clear)

    def postprocess(displaced: Any, source: str, target: Any) -> str:
        if _generation.is_annotating:
            return source
        source = str(displaced(source, target) if displaced else source)
        if not is_enabled.is_set():
            return source
        flags = _target.user_flags(tvm.transform.PassContext.current().config)
        launches = _target.launches(_generation.module)
        return current().check(
            source, target, flags, lambda: _annotate(target), launches
        )

    def validate(displaced: Any, module: Any) -> None:
        if displaced:
            displaced(module)
        if is_enabled.is_set():
            _generation.module = module
            postprocessor.take()

    def construct(kernel: Any, *args: Any, **options: Any) -> None:
        postprocessor.take()
        try:
            plain_construct(kernel, *args, **options)
        except (AtomicError, AtomicWarning, AnalysisError) as error:
            # The frames of TileLang's compiler would bury the message.
            raise type(error)(*error.args) from None

    postprocessor = _Slot("tilelang_callback_cuda_postproc", postprocess)
    for slot in (postprocessor, _Slot("tilelang_callback_cuda_validate", validate)):
        slot.take()
        undo.callback(slot.give_back)
    plain_construct = JITKernel.__init__
    undo.enter_context(replaced(JITKernel, "__init__", construct))
    # These keep their class on the way through TileLang's C++ code.
    for error_class in (AtomicError, AtomicWarning, AnalysisError):
        tvm_ffi.register_error(error_class)
