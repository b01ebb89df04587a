"""Keeps checked and unchecked kernels apart in each of TileLang's caches.

TileLang's cache keys know nothing of callbacks, and a hit skips them.
"""

import contextlib
import hashlib
from collections.abc import Callable
from typing import Any

from tl_atomic import _command
from tl_atomic.tilelang._check import Checker
from tl_atomic.tilelang._patch import replaced


def _salted(
    make_key: Callable[..., str | None], current: Callable[[], Checker]
) -> Callable[..., str | None]:
    def make_salted_key(*args: Any, **options: Any) -> str | None:
        if (key := make_key(*args, **options)) is None:
            return None
        salt = f"{current().mode} {current().checks} {_command.fingerprint()}"
        return hashlib.sha256(f"{key} {salt}".encode()).hexdigest()

    return make_salted_key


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

    for owner, name in (
        (KernelCache, "_generate_key"),
        (AutoTuner, "generate_cache_key"),
    ):
        undo.enter_context(
            replaced(owner, name, _salted(getattr(owner, name), current))
        )
    # In 0.1.11, @tilelang.jit has an index on disk that leads past those keys.
    for name in ("load_frontend_cached", "store_frontend_cache"):
        undo.enter_context(replaced(KernelCache, name, lambda *_, **__: None))
    for decorator, name in (
        (JITImpl, "_kernel_cache"),
        (JITImpl, "_call_form_cache"),
        (AutoTuneImpl, "_tuner_cache"),
    ):
        undo.enter_context(replaced(decorator, name, _memo(name, current)))
