"""Reads the CUDA source that TileLang generates, which is very regular."""

import re
from collections.abc import Sequence

_LIBRARY_INCLUDE = re.compile(
    r"#include <(?:tl_templates/.*|(?:cuda|curand|math_|mma|cooperative_)\w*\.h)>"
)
# Any other header may hide an atomic behind any name.
_ATOMIC = re.compile(r"atom(?:ic|\.)|red\.(?<!\wred\.)|cp\.reduce|tma_\w*add|include")
_KERNEL = re.compile(r"__global__\s+void\s+(?:__launch_bounds__\(.*?\)\s+)?(\w+)")
_DESTINATION = re.compile(r"(\w+?)(?:_desc\w*,|\)*\[)")
_LINE_DIRECTIVE = re.compile(r'#line (\d+) "(.*)"')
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


def may_use_atomics(source: str, flags: Sequence[str]) -> bool:
    """False only if the source is sure to have no atomic."""
    own_flags = [flag for flag in flags if not flag.startswith("-I")]
    text = " ".join([_LIBRARY_INCLUDE.sub("", source), *own_flags]).lower()
    return _ATOMIC.search(text) is not None


def kernel_at(source: str, line: int) -> str | None:
    """The name of the kernel that holds the line."""
    names: list[str] = _KERNEL.findall("\n".join(source.split("\n")[:line]))
    return names[-1] if names else None


def buffer_at(source: str, line: int, column: int) -> str | None:
    """Describes the destination of the call there, as in "'totals' (int16)"."""
    lines = source.split("\n")
    call = lines[line - 1][column - 1 :]
    if not (destination := _DESTINATION.search(call)):
        return None
    name = destination[1]
    # A shared buffer is a void pointer that each use casts.
    declared = re.findall(
        rf"(\w+)(?:\*\)|\*? (?:__restrict__ )?){name}\b(?=[,)\[])",
        "\n".join(lines[: line - 1]) + call[: destination.end()],
    )
    if not declared:
        return f"'{name}'"
    return f"'{name}' ({_DTYPES.get(declared[-1], declared[-1].removesuffix('_t'))})"


def python_line(source: str, line: int, annotated: str) -> str | None:
    """Finds the line's origin in a copy of the source that has #line directives."""
    lines = source.split("\n")
    statement = lines[line - 1]
    twins_before = lines[: line - 1].count(statement)
    origin = None
    for text in annotated.split("\n"):
        if directive := _LINE_DIRECTIVE.match(text):
            is_python = not directive[2].startswith("<tilelang")
            origin = f"{directive[2]}:{directive[1]}" if is_python else None
        elif text == statement:
            if twins_before == 0:
                return origin
            twins_before -= 1
    return None
