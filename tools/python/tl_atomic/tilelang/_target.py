"""Asks TileLang for the architecture and flags that it compiles with."""

import shlex
from collections.abc import Iterable
from typing import Any


def architecture(target: Any) -> str:
    from tilelang.contrib import nvcc

    if "arch" in target.attrs:
        # The virtual architecture alone decides which atomics exist.
        return str(target.attrs["arch"])
    return f"sm_{nvcc.get_target_arch(nvcc.get_target_compute_version(target))}"


def launches(module: Any) -> list[str]:
    """The command's options for the grid and the block of each kernel."""
    options = []
    for function in module.functions.values() if module is not None else ():
        attributes = function.attrs or {}
        if "thread_extent" not in attributes or "global_symbol" not in attributes:
            continue
        # An extent that depends on a dynamic shape has no value.
        extents = {
            str(tag): getattr(extent, "value", "?")
            for tag, extent in attributes["thread_extent"].items()
        }
        shape = "/".join(
            "x".join(str(extents.get(f"{index}.{axis}", 1) or "?") for axis in "xyz")
            for index in ("blockIdx", "threadIdx")
        )
        options.append(f"--launch={attributes['global_symbol']}={shape}")
    return options


def _words(flags: str | Iterable[str] | None) -> list[str]:
    listed = [flags] if isinstance(flags, str) else flags or []
    return [word for flag in listed for word in shlex.split(str(flag))]


def user_flags(compile_flags: str | Iterable[str] | None) -> list[str]:
    """The flags that the user gave, in `pass_configs` and in `compile_flags`."""
    from tilelang import tvm

    config = tvm.transform.PassContext.current().config
    configured = _words(config.get("tl.device_compile_flags"))
    given = _words(compile_flags)
    # A compilation has mostly appended the one to the other already.
    return configured if configured[-len(given) :] == given else configured + given


def own_flags() -> list[str]:
    """The language standard, TileLang's headers and its CUDA toolkit."""
    from tilelang.contrib import nvcc
    from tilelang.env import CUDA_HOME

    flags: list[str] = nvcc.default_compile_options()
    if CUDA_HOME:
        flags = [flag for flag in flags if flag != f"-I{CUDA_HOME}/include"]
        flags.append(f"--cuda-path={CUDA_HOME}")
    return flags
