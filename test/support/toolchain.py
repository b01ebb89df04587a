"""Where the build, LLVM, CUDA and the third-party headers under test are.

Each is looked up when it is first needed, so a test needs only what it uses.
"""

import functools
import importlib.metadata
import importlib.util
import os
import re
import shutil
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
RUNTIME_INCLUDE = ROOT / "checks/runtime/include"
BUILD = Path(os.environ.get("TL_ATOMIC_BUILD", ROOT / "build")).resolve()
COMMAND = BUILD / "bin/tl-atomic"
STAND_IN = BUILD / "bin/tl-atomic-nvcc"
PLUGIN = BUILD / "lib/libTlAtomic.so"
DOWNLOADS = Path(
    os.environ.get("TL_ATOMIC_DOWNLOADS")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    / "tl-atomic-dev"
)
TILELANG_RELEASES, CUDA_RELEASES = (
    re.findall(r"^\d\S*", (ROOT / "test" / name).read_text(), re.MULTILINE)
    for name in ("tilelang-releases.txt", "cuda-releases.txt")
)


def missing(what):
    return FileNotFoundError(f"{what} is missing; 'tools/dev test' installs it")


@functools.cache
def llvm_path():
    """The folders of LLVM 22's programs. conda keeps FileCheck in libexec."""
    clang = shutil.which("clang-22")
    if not clang:
        raise missing("clang-22")
    prefix = Path(clang).resolve().parents[1]
    return f"{prefix}/bin{os.pathsep}{prefix}/libexec/llvm"


def llvm_tool(name):
    """The path of an LLVM 22 program, such as 'clang-tidy'."""
    tool = shutil.which(name, path=llvm_path())
    if not tool:
        raise missing(f"LLVM 22's {name}")
    return Path(tool)


@functools.cache
def nvcc():
    """The nvcc of CUDA_HOME, else the one on PATH."""
    home = os.environ.get("CUDA_HOME")
    tool = (home and shutil.which("nvcc", path=f"{home}/bin")) or shutil.which("nvcc")
    if not tool:
        raise missing("nvcc")
    return Path(tool)


@functools.cache
def cuda_root():
    """What Clang takes as --cuda-path. conda keeps it under targets/."""
    prefix = nvcc().resolve().parents[1]
    for root in (prefix, *prefix.glob("targets/*")):
        if (root / "include/cuda_runtime.h").exists():
            return root
    raise missing(f"cuda_runtime.h of {nvcc()}")


def nvdisasm():
    """The disassembler from PyPI, which not every toolkit has."""
    try:
        files = importlib.metadata.files("nvidia-cuda-nvdisasm")
    except importlib.metadata.PackageNotFoundError:
        raise missing("nvdisasm") from None
    return next(file.locate() for file in files if file.name == "nvdisasm")


def version_of(package):
    try:
        return importlib.metadata.version(package)
    except importlib.metadata.PackageNotFoundError:
        raise missing(package) from None


def cuda_wheels(release):
    """What the command takes as --cuda-path for that release's PyPI packages."""
    root = DOWNLOADS / "cuda-wheels" / release / "nvidia"
    if not root.exists():
        raise missing(f"CUDA {release}")
    return next(root.glob("cu1?"), root)


def tilelang_site(release):
    """The folder to put on PYTHONPATH to import that TileLang release."""
    return DOWNLOADS / "tilelang" / release


def tilelang_flags(release):
    """The language standard and include paths that the release compiles with."""
    package = tilelang_site(release) / "tilelang"
    driver = package / "contrib/nvcc.py"
    if not driver.exists():
        raise missing(f"TileLang {release}")
    standard = re.search(r"-std=c\+\+\d+", driver.read_text())[0]
    return [standard, f"-I{package}/src", f"-I{package}/3rdparty/cutlass/include"]


def torch_flags():
    """PyTorch's include paths, found without the slow import."""
    spec = importlib.util.find_spec("torch")
    if not spec:
        raise missing("PyTorch")
    include = Path(spec.origin).parent / "include"
    return [f"-I{include}", f"-I{include}/torch/csrc/api/include"]
