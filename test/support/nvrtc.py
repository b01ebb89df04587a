"""Compiles with the toolkit's real NVRTC."""

import ctypes
from typing import NamedTuple

from support import toolchain


class Compiled(NamedTuple):
    status: int
    log: str
    ptx: str


def include_flags():
    """What gives NVRTC the toolkit's headers and the runtime."""
    root = toolchain.cuda_root()
    folders = [toolchain.RUNTIME_INCLUDE, root / "include", root / "include/cccl"]
    return [f"-I{folder}" for folder in folders]


def compile(source, *options):
    nvrtc = ctypes.CDLL(str(min(toolchain.cuda_root().glob("lib*/libnvrtc.so*"))))
    program, size = ctypes.c_void_p(), ctypes.c_size_t()
    nvrtc.nvrtcCreateProgram(ctypes.byref(program), source.encode(), None, 0, 0, 0)
    words = (ctypes.c_char_p * len(options))(*map(str.encode, options))
    status = nvrtc.nvrtcCompileProgram(program, len(options), words)

    def get(what):
        getattr(nvrtc, f"nvrtcGet{what}Size")(program, ctypes.byref(size))
        text = ctypes.create_string_buffer(size.value)
        getattr(nvrtc, f"nvrtcGet{what}")(program, text)
        return text.value.decode()

    return Compiled(status, get("ProgramLog"), "" if status else get("PTX"))
