"""The installed tree and the packages, used outside the checkout."""

import re

import pytest
from main_job import lint_fix_compile

from support import sample, toolchain
from support.process import run


@pytest.fixture(scope="module")
def prefix(tmp_path_factory):
    """An installed tree that was moved afterwards."""
    folder = tmp_path_factory.mktemp("install")
    run("cmake", "--install", toolchain.BUILD, "--prefix", folder / "first")
    return (folder / "first").rename(folder / "moved here")


@pytest.fixture(scope="module")
def packages(tmp_path_factory):
    folder = tmp_path_factory.mktemp("packages")
    run("cpack", "--config", toolchain.BUILD / "CPackConfig.cmake", "-B", folder)
    return folder


def test_moved_tree_does_the_main_job(prefix, tmp_path):
    lint_fix_compile(prefix, tmp_path)


def test_nothing_installed_refers_to_the_checkout(prefix):
    for path in prefix.rglob("*"):
        assert path.resolve().is_relative_to(prefix.resolve()), path
        if path.is_file():
            assert bytes(toolchain.ROOT / "checks") not in path.read_bytes(), path
            assert bytes(toolchain.BUILD / "lib") not in path.read_bytes(), path


def test_installed_plugin_loads(prefix):
    checks = run(
        toolchain.llvm_tool("clang-tidy"),
        f"-load={prefix}/lib/libTlAtomic.so",
        "-checks=-*,tl-atomic-*",
        "-list-checks",
    ).stdout.split()
    assert set(sample.CHECKS) <= set(checks)


def test_plugin_links_whichever_compiler_built_llvm():
    # GCC and Clang mangle the expression in an enable_if differently.
    symbols = run("nm", "--dynamic", "--undefined-only", toolchain.PLUGIN).stdout
    assert "clang" in symbols
    assert not re.findall(r"\S*enable_ifIX\S*", symbols)


def test_cmake_package_gives_the_lint_step_and_the_runtime(prefix, tmp_path):
    sample.cmake_project(
        tmp_path,
        "find_package(tl_atomic 0.1 REQUIRED)\n"
        "target_link_libraries(histogram PRIVATE tl_atomic::runtime)\n"
        "tl_atomic_lint(histogram)",
    )
    run("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_PREFIX_PATH={prefix}", cwd=tmp_path)
    build = ["cmake", "--build", "build", "--target", "histogram_tl_atomic"]
    assert sample.CHECKS[0] in run(*build, cwd=tmp_path, status=1).stdout
    run(prefix / "bin/tl-atomic", "-p", "build", *sample.FIX, cwd=tmp_path)
    run(*build, "histogram", cwd=tmp_path)


def test_tarball_does_the_main_job(packages, tmp_path):
    [tarball] = packages.glob("*.tar.gz")
    run("tar", "-xf", tarball, "--strip-components=1", cwd=tmp_path)
    lint_fix_compile(tmp_path, tmp_path / "work")


def test_deb_declares_its_libraries_and_does_the_main_job(packages, tmp_path):
    if not toolchain.llvm_tool("clang").is_relative_to("/usr/lib/llvm-22"):
        assert not list(packages.glob("*.deb")), "it could not declare this LLVM"
        return
    [deb] = packages.glob("*.deb")
    run("apt-get", "install", "--simulate", "--no-install-recommends", deb)
    run("dpkg-deb", "--extract", deb, tmp_path)
    lint_fix_compile(tmp_path / "usr", tmp_path / "work")

    depends = re.split(r"[\s,]+", run("dpkg-deb", "--field", deb, "Depends").stdout)
    dynamic = run("readelf", "--dynamic", tmp_path / "usr/bin/tl-atomic").stdout
    libraries = re.findall(r"\(NEEDED\).*\[(.*)\]", dynamic)
    assert "libc.so.6" in libraries
    for library in libraries:
        owners = run("dpkg", "--search", f"*/{library}").stdout
        assert set(re.findall(r"^[^:]+", owners, re.MULTILINE)) & set(depends), owners
