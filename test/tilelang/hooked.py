"""Helpers for the tests that run in a process with TileLang."""

import sys

POSTPROC = "tilelang_callback_cuda_postproc"


def modules():
    import tilelang

    import tl_atomic
    from support import kernels

    return tilelang, tl_atomic.tilelang, kernels


def build(program, **options):
    tilelang, _, kernels = modules()
    return tilelang.compile(program, target=kernels.target(), **options)


def ordered_add():
    """Compiles as it is, but drops the order."""
    return modules()[2].scalar("add", "int32", memory_order="release")


def is_fixed(kernel):
    return "tl_atomic::" in kernel.get_kernel_source()


def forget_kernels_in_memory():
    for cache in sys.modules["tilelang.cache"]._dispatch_map.values():
        cache._memory_cache.clear()
