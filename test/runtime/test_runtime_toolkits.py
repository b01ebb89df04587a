"""The runtime with each CUDA release, with host compilers, and before C++17."""

import re

import pytest

from support import toolchain
from support.process import nvcc, run

SOURCE = toolchain.ROOT / "test/runtime/Inputs/toolkits.cu"
RUNTIME = f"-I{toolchain.RUNTIME_INCLUDE}"
PUBLIC = "".join(
    f"#include <tl_atomic/{header.name}>\n"
    for header in sorted(toolchain.RUNTIME_INCLUDE.glob("tl_atomic/*.cuh"))
)
STRICT = ["-Wall", "-Wextra", "-Wshadow", "-Werror"]
OLDEST = toolchain.CUDA_RELEASES[0]


def find(release, pattern):
    """Paths in a release's packages. CUDA 12 has a folder for each package."""
    root = toolchain.cuda_wheels(release)
    return sorted([*root.glob(pattern), *root.glob(f"cuda_*/{pattern}")])


def nearest(release, pattern):
    """The release's own file, else that of the next release that has one."""
    releases = toolchain.CUDA_RELEASES[toolchain.CUDA_RELEASES.index(release) :]
    return next(path for later in releases for path in find(later, pattern))


def clang_flags(release, folder):
    """Lays out in `folder` what Clang looks for in a toolkit."""
    for part in ("bin", "include"):
        (folder / part).mkdir()
    (folder / "nvvm").symlink_to(nearest(release, "nvvm/libdevice").parent)
    (folder / "include/cuda.h").symlink_to(find(release, "include/cuda.h")[0])
    # Clang includes this part of cuRAND in every file.
    (folder / "include/curand_mtgp32_kernel.h").touch()
    # The package of CUDA 12.1's libcu++ lacks every header that has no suffix.
    libcudacxx = nearest(release, "include/**/cuda/atomic").parents[1]
    includes = [libcudacxx, *find(release, "include")]
    return [
        f"--cuda-path={folder}",
        "-Wno-unknown-cuda-version",
        *(f"-isystem{path}" for path in includes),
    ]


@pytest.mark.parametrize(
    ("release", "target"),
    [
        (OLDEST, "sm_60"),
        (OLDEST, "sm_75"),
        *((release, "sm_90") for release in toolchain.CUDA_RELEASES),
    ],
)
def test_operations_assemble(release, target, tmp_path):
    ptx = tmp_path / "out.ptx"
    if own_nvcc := find(release, "bin/nvcc"):
        compiler = [own_nvcc[0], f"-arch={target}", "--Werror=all-warnings", "-ptx"]
    else:
        compiler = [toolchain.llvm_tool("clang++"), *clang_flags(release, tmp_path)]
        compiler += [f"--cuda-gpu-arch={target}", "--cuda-device-only", "-O1", "-S"]
        compiler += STRICT
    run(*compiler, "-std=c++17", RUNTIME, SOURCE, "-o", ptx)
    ptxas = nearest(release, "bin/ptxas")
    run(ptxas, f"-arch={target}", "-O0", ptx, "-o", tmp_path / "out.cubin")

    text = ptx.read_text()
    assert re.search(r"\bred\.(relaxed\.)?gpu\.global\.max\.s64", text)
    assert ("cp.reduce.async.bulk.tensor.5d" in text) == (target == "sm_90")


def host_compiler(name, standard):
    program = toolchain.llvm_tool(name) if name == "clang++" else name
    language = "c++" if "++" in standard else "c"
    return [program, "-x", language, f"-std={standard}", *STRICT, "-pedantic", RUNTIME]


@pytest.mark.parametrize("name", ["g++", "clang++"])
@pytest.mark.parametrize("standard", ["c99", "c++11", "c++17", "c++20"])
def test_host_compiler_sees_nothing(name, standard):
    """Not even a standard header can be found here."""
    source = "#include <tl_atomic/atomic.cuh>\nint only;\n"
    compiler = host_compiler(name, standard)
    text = run(*compiler, "-nostdinc", "-E", "-P", "-", input=source).stdout
    assert text.split() == ["int", "only;"]
    run(*compiler, "-nostdinc", "-fsyntax-only", "-", input=PUBLIC + source)


@pytest.mark.parametrize("name", ["g++", "clang++"])
@pytest.mark.parametrize(
    "declaration",
    [
        "#include <tl_atomic/native_type.cuh>",
        "namespace tl_atomic { template <class> struct native_type; }",
    ],
    ids=["header", "own"],
)
def test_host_compiler_accepts_a_specialisation(name, declaration):
    source = f"""
        #include <tl_atomic/atomic.cuh>
        {declaration}
        struct Meters {{ float value; }};
        template <> struct tl_atomic::native_type<Meters> {{ using type = float; }};
        tl_atomic::native_type<Meters>::type length = 1.5F;
    """
    run(*host_compiler(name, "c++11"), "-fsyntax-only", "-", input=source)


@pytest.mark.parametrize("compiler", ["nvcc", "clang++"])
def test_old_standard_is_one_error(compiler, tmp_path):
    source = tmp_path / "old.cu"
    source.write_text(PUBLIC)
    if compiler == "nvcc":
        result = nvcc("-std=c++14", "-c", source, cwd=tmp_path, status=1)
    else:
        clang = [toolchain.llvm_tool(compiler), *clang_flags(OLDEST, tmp_path), RUNTIME]
        result = run(*clang, "-std=c++14", "-c", source, cwd=tmp_path, status=1)
    (error,) = re.findall(r"error: .*", result.stderr)
    assert "needs C++17" in error
