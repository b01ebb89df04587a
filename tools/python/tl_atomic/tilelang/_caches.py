"""Keeps checked and unchecked kernels apart in each of TileLang's caches.

TileLang's cache keys know nothing of callbacks, and a hit skips them.
"""

import contextlib
import hashlib
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tl_atomic import _command
from tl_atomic.tilelang import _source, _target
from tl_atomic.tilelang._check import Checker
from tl_atomic.tilelang._patch import replaced


def _salted(key: str, checker: Checker) -> str:
    salt = f"{checker.mode} {checker.checks} {_command.fingerprint()}"
    return hashlib.sha256(f"{key} {salt}".encode()).hexdigest()


def _cached_source(cache: Any, key: str) -> str | None:
    locate = getattr(cache, "_get_write_cache_path", None) or cache._get_cache_path
    try:
        return Path(locate(key), "device_kernel.cu").read_text(encoding="utf-8")
    except (OSError, ValueError):
        return None


def _memo(name: str, current: Callable[[], Checker]) -> property:
    """Stands in for the attribute in which a decorator remembers its kernels."""

    def get(decorator: object) -> object:
        attributes = vars(decorator)
        memos = attributes.setdefault(f"_tl_atomic{name}", {})
        if (checker := current()) not in memos:
            memos[checker] = type(attributes[name])()
        return memos[checker]

    def reset(decorator: object, memo: object) -> None:
        vars(decorator).update({name: memo, f"_tl_atomic{name}": {}})

    return property(get, reset)


def install(undo: contextlib.ExitStack, current: Callable[[], Checker]) -> None:
    from tilelang.autotuner.tuner import AutoTuneImpl, AutoTuner
    from tilelang.cache.kernel_cache import KernelCache
    from tilelang.jit import JITImpl

    plain_kernel_key = KernelCache._generate_key
    plain_tuner_key = AutoTuner.generate_cache_key

    def kernel_key(cache: Any, *args: Any, **options: Any) -> str:
        key: str = plain_kernel_key(cache, *args, **options)
        if options["target"].kind.name != "cuda":
            return key
        flags = _target.user_flags(options["pass_configs"], options["compile_flags"])
        source = _cached_source(cache, key)
        if source and not _source.may_use_atomics(source, flags):
            return key
        checker = current()
        key = _salted(key, checker)
        # Only this mode caches faulty kernels. Their warnings come each time.
        if checker.mode == "warn" and (source := _cached_source(cache, key)):
            checker.check(source, options["target"], flags)
        return key

    def tuner_key(*args: Any, **options: Any) -> str | None:
        key = plain_tuner_key(*args, **options)
        return _salted(key, current()) if key else None

    undo.enter_context(replaced(KernelCache, "_generate_key", kernel_key))
    undo.enter_context(replaced(AutoTuner, "generate_cache_key", tuner_key))
    for decorator, name in (
        (JITImpl, "_kernel_cache"),
        (JITImpl, "_call_form_cache"),
        (AutoTuneImpl, "_tuner_cache"),
    ):
        undo.enter_context(replaced(decorator, name, _memo(name, current)))
