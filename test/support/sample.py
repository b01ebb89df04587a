"""The demo's faulty kernel, and a CMake project made of it."""

import shutil
from pathlib import Path

from support import toolchain

SOURCE = toolchain.ROOT / "tools/demo/histogram.cu"
FIX = ("--fix", "--unsafe-fixes")
CHECKS = (
    "tl-atomic-unsupported-dtype",
    "tl-atomic-missing-cast",
    "tl-atomic-minmax-sign",
)


def copy(folder):
    folder.mkdir(parents=True, exist_ok=True)
    return Path(shutil.copy(SOURCE, folder))


def cmake_project(folder, commands=""):
    """Writes a project whose target `histogram` compiles the sample."""
    copy(folder)
    (folder / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.21)\n"
        "set(CMAKE_CUDA_ARCHITECTURES 80)\n"
        "project(histogram CUDA)\n"
        f"add_library(histogram histogram.cu)\n{commands}\n"
    )
    return folder
