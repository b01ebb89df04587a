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
