"""A project that wants the runtime alone needs no LLVM."""

from support import manual, sample, toolchain
from support.process import run

NO_LLVM = "-DCMAKE_DISABLE_FIND_PACKAGE_LLVM=ON"
FETCH_CONTENT, FIND_PACKAGE = manual.blocks(toolchain.ROOT / "docs/install.md", "cmake")


def build(folder, commands, *options):
    sample.cmake_project(folder, commands)
    (folder / "histogram.cu").write_text(
        "#include <tl_atomic/atomic.cuh>\n"
        "__global__ void count(short *p) { tl_atomic::store_add(p, 1); }\n"
    )
    run("cmake", "-GNinja", "-Bbuild", NO_LLVM, *options, cwd=folder)
    run("cmake", "--build", "build", cwd=folder)
    assert (folder / "build/libhistogram.a").exists()


def test_fetch_content(repository, tmp_path):
    commands = FETCH_CONTENT.replace("REVISION", "v0")
    build(tmp_path, commands.replace("URL", repository.as_uri()))


def test_find_package(repository, tmp_path):
    headers, prefix = tmp_path / "headers", tmp_path / "prefix"
    run(
        "cmake", "-S", repository, "-B", headers, "-DTL_ATOMIC_BUILD_TOOLS=OFF", NO_LLVM
    )
    run("cmake", "--install", headers, "--prefix", prefix)
    build(tmp_path / "user", FIND_PACKAGE, f"-DCMAKE_PREFIX_PATH={prefix}")


def test_building_the_tools_without_llvm_says_what_to_install(repository, tmp_path):
    result = run("cmake", "-S", repository, "-B", tmp_path, NO_LLVM, status=1)
    assert "llvm-22-dev" in result.stderr
    assert "TL_ATOMIC_BUILD_TOOLS=OFF" in result.stderr
