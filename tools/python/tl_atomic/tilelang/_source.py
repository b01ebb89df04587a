"""Reads the CUDA source that TileLang generates, which is very regular."""

import re
from typing import NamedTuple

_KERNEL = re.compile(r"__global__\s+void\s+(?:__launch_bounds__\(.*?\)\s+)?(\w+)")
# An element, a TMA descriptor, or a vector as in *(float4*)(out + i).
_BUFFER = re.compile(r"(\w+?)(?:_desc\w*,|\)*\[)|\*\)\((\w+) \+ ")
_CALL = re.compile(r"([\w:]+)(?:<.*?>)?\(")
_DTYPES = {
    "char": "int8",
    "uchar": "uint8",
    "short": "int16",
    "ushort": "uint16",
    "int": "int32",
    "uint": "uint32",
    "half_t": "float16",
    "float": "float32",
    "double": "float64",
}


class Buffer(NamedTuple):
    name: str
    dtype: str | None


def kernel_at(source: str, line: int) -> str | None:
    """The name of the kernel that holds the line."""
    names: list[str] = _KERNEL.findall("\n".join(source.split("\n")[:line]))
    return names[-1] if names else None


def buffer_at(source: str, line: int, column: int) -> Buffer | None:
    """The buffer that the call or the access there is about."""
    lines = source.split("\n")
    if not (access := _BUFFER.search(lines[line - 1], column - 1)):
        return None
    name = access[1] or access[2]
    # A shared buffer is a void pointer that each use casts.
    declared = re.findall(
        rf"(\w+)(?:\*\)|\*? (?:__restrict__ )?){name}\b(?=[,)\[])",
        "\n".join([*lines[: line - 1], lines[line - 1][: access.end()]]),
    )
    if not declared:
        return Buffer(name, None)
    return Buffer(name, _DTYPES.get(declared[-1], declared[-1].removesuffix("_t")))


def calls(statement: str) -> dict[str, int]:
    """The functions that the statement calls, each with its column."""
    return {call[1]: call.start() + 1 for call in _CALL.finditer(statement)}
