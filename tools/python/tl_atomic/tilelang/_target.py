"""Asks TileLang for the architecture and flags that it compiles with."""

import shlex
from collections.abc import Iterable, Mapping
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


def user_flags(
    pass_configs: Mapping[str, Any] | None, compile_flags: Iterable[str] | None = None
) -> list[str]:
    """Splits the flags that the user gave, each a string or a list of them."""
    words = []
    for flags in ((pass_configs or {}).get("tl.device_compile_flags"), compile_flags):
        for flag in [flags] if isinstance(flags, str) else flags or []:
            words += shlex.split(str(flag))
    return words


def own_flags() -> list[str]:
    """The language standard, TileLang's headers and its CUDA toolkit."""
    from tilelang.contrib import nvcc
    from tilelang.env import CUDA_HOME

    flags: list[str] = nvcc.default_compile_options()
    if CUDA_HOME:
        flags = [flag for flag in flags if flag != f"-I{CUDA_HOME}/include"]
        flags.append(f"--cuda-path={CUDA_HOME}")
    return flags
