"""A CMake project for two architectures, with each generator."""

import re

import pytest
from planted import ENVIRONMENT, copy, find_and_fix

from support import sample, toolchain
from support.process import run, tl_atomic


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    prefix = tmp_path_factory.mktemp("prefix")
    run("cmake", "--install", toolchain.BUILD, "--prefix", prefix)
    return prefix


@pytest.mark.parametrize("generator", ["Ninja", "Unix Makefiles"])
def test_find_fix_and_build(generator, installed, tmp_path):
    project = copy("cmake", tmp_path / "my projéct")

    def cmake(*arguments, **options):
        return run("cmake", *arguments, cwd=project, env=ENVIRONMENT, **options)

    def linted():
        output = cmake("--build", "build", "--target", "histogram_tl_atomic").stdout
        return sorted(re.findall(r"Linting the atomics of src/(\w+)\.cu", output))

    cmake(
        "-Bbuild",
        f"-G{generator}",
        f"-DCMAKE_PREFIX_PATH={installed}",
        "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
    )
    assert cmake("--build", "build", status=None).returncode
    step = cmake("--build", "build", "--target", "histogram_tl_atomic", status=None)
    assert step.returncode
    assert "[tl-atomic-unsupported-dtype]" in step.stdout

    findings = find_and_fix(project)
    assert {each["check"]: each["targets"] for each in findings} == {
        "tl-atomic-unsupported-dtype": ["sm_80", "sm_90"],
        "tl-atomic-missing-cast": ["sm_80", "sm_90"],
        "tl-atomic-unsupported-arch": ["sm_80"],
    }
    cmake("--build", "build")

    assert {"bins", "scatter"} <= set(linted())
    cmake("-Bbuild")
    assert linted() == []
    (project / "include/count.cuh").touch()
    assert linted() == ["bins", "scatter"]
    cmake("-Bbuild", "-DCMAKE_CUDA_FLAGS=-DOTHER")
    assert linted() == ["bins", "fill", "scatter"]


def test_build_recorded_by_bear(tmp_path):
    project = copy("cmake", tmp_path / "project")
    (project / "build").mkdir()
    (project / "Makefile").write_text(
        "all: bins.o scatter.o fill.o\n"
        "%.o: src/%.cu\n"
        f"\tnvcc -arch sm_80 -Iinclude,{toolchain.RUNTIME_INCLUDE} -DBIN=short"
        " -DNAME='\"a b\"' -c $< -o $@\n"
    )
    record = ["bear", "--output", "build/compile_commands.json", "--"]
    run(*record, "make", "-k", cwd=project, env=ENVIRONMENT, status=2)
    find_and_fix(project)
    run("make", cwd=project, env=ENVIRONMENT)


@pytest.mark.parametrize("role", ["COMPILER", "COMPILER_LAUNCHER"])
def test_stand_in_for_nvcc(role, tmp_path):
    sample.cmake_project(tmp_path, f"include_directories({toolchain.RUNTIME_INCLUDE})")
    options = {"cwd": tmp_path, "env": ENVIRONMENT}
    run("cmake", "-GNinja", "-Bbuild", f"-DCMAKE_CUDA_{role}=tl-atomic-nvcc", **options)
    stopped = run("cmake", "--build", "build", status=1, **options).stdout
    assert all(f"[{check}]" in stopped for check in sample.CHECKS)
    tl_atomic("-p", "build", *sample.FIX, cwd=tmp_path)
    run("cmake", "--build", "build", **options)
