"""Warns again when a kernel with a warning comes from one of TileLang's caches.

The program is lowered anew, though not compiled: a stored warning would point
at the line where the statement was when the kernel was cached.
"""

import contextlib
from collections.abc import Callable
from typing import Any

from tl_atomic.tilelang import _program
from tl_atomic.tilelang._check import WARNED, Checker
from tl_atomic.tilelang._patch import replaced


def _remind(kernel: Any, func: Any) -> None:
    import tilelang

    if func is None or WARNED not in (kernel.get_kernel_source() or ""):
        return
    with (
        _program.compiling(func, kernel.compile_flags),
        tilelang.tvm.transform.PassContext(opt_level=3, config=kernel.pass_configs),
        kernel.target,
    ):
        tilelang.lower(func, target=kernel.target, target_host=kernel.target_host)


def install(undo: contextlib.ExitStack, current: Callable[[], Checker]) -> None:
    from tilelang import JITKernel
    from tilelang.cache.kernel_cache import KernelCache

    plain_key, plain_load = KernelCache._generate_key, JITKernel.from_database

    def key_in_memory(cache: Any, func: Any, *args: Any, **options: Any) -> Any:
        key = plain_key(cache, func, *args, **options)
        if current().mode == "warn" and (kernel := cache._memory_cache.get(key)):
            _remind(kernel, func)
        return key

    def load_from_disk(*args: Any, **options: Any) -> Any:
        kernel = plain_load(*args, **options)
        if current().mode == "warn":
            _remind(kernel, kernel.prim_func)
        return kernel

    undo.enter_context(replaced(KernelCache, "_generate_key", key_in_memory))
    undo.enter_context(
        replaced(JITKernel, "from_database", staticmethod(load_from_disk))
    )
