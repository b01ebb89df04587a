"""Compilation databases, targets and toolkits as people have them."""

import json
import os
import shutil
from pathlib import Path

import pytest
from samples import (
    ARCH,
    CLEAN,
    FAULTY,
    NEEDS_SM90,
    database,
    entry,
    exported,
    places,
    report,
    targets,
    values,
    write,
)

from support import toolchain
from support.process import nvcc, run, tl_atomic


@pytest.fixture(autouse=True)
def _source(_in_empty_folder):
    write({"a.cu": FAULTY})


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        *((each, "sm_80") for each in ("80", "8.0", "sm80", "SM_80", "compute_80")),
        ("8.0;9.0+PTX", "sm_80 sm_90"),
        ("9.0a 8.6, 8.6", "sm_86 sm_90a"),
        ("90-virtual;80-real", "sm_80 sm_90"),
        ("100f,12.0", "sm_100f sm_120"),
    ],
)
def test_spellings_of_arch(typed, expected):
    assert targets(f"--arch={typed}", "a.cu") == expected.split()


@pytest.mark.parametrize(
    "flags",
    [
        "-arch sm_80",
        "--gpu-architecture=compute_80 --gpu-code=sm_86,sm_89",
        "-gencode arch=compute_80,code=sm_86 -gencode=arch=compute_90a,code=sm_90a",
        "--generate-code=arch=compute_100f,code=[compute_100f,sm_100f]",
        r"--generate-code code=\"sm_90,compute_90\",arch=compute_90",
        "-arch=all-major",
        "-arch=all",
        "-arch=native",
    ],
)
def test_targets_agree_with_nvcc(flags):
    steps = nvcc("-dryrun", "-c", *flags.replace("\\", "").split(), "a.cu").stderr
    expected = {
        int(word.partition("=")[2]) // 10
        for word in steps.split()
        if word.startswith("-D__CUDA_ARCH__=")
    }
    database(entry("a.cu", flags))
    found = {int(name[3:].rstrip("af")) for name in targets("-p", "build")}
    # With no GPU, nvcc falls back on its own default.
    assert found == expected or (flags == "-arch=native" and found == {75})


def test_findings_of_all_targets_are_merged():
    write({"a.cu": NEEDS_SM90 + FAULTY})
    database(entry("a.cu", "-arch=sm_75"), entry("a.cu", "-arch=sm_80"))
    arch, dtype = report("-p", "build")["findings"]
    assert arch["check"] == ARCH
    assert "targets sm_75, sm_80" in arch["message"]
    assert dtype["targets"] == ["sm_75", "sm_80"]
    assert places("-p", "build", "--arch=90") == ["a.cu:5"]


def test_host_pass_is_analysed():
    write(
        {
            "a.cu": "#if __CUDA_ARCH__ < 600\n"
            "__device__ double atomicAdd(double *p, double v) { return *p += v; }\n"
            "#endif\n"
        }
    )
    (found,) = report("--arch=80", "a.cu")["findings"]
    assert (found["check"], found["targets"]) == ("tl-atomic-polyfill", ["host"])
    tl_atomic("--arch=80", "a.cu", "--", "-cubin")


@pytest.mark.parametrize(
    "test", ["#if __CUDA_ARCH__ < 800", "#if __CUDA_ARCH__ >= 800\n#else"]
)
@pytest.mark.parametrize(("archs", "reader"), [("75,80", "sm_75"), ("80", "host")])
def test_host_pass_runs_for_a_branch_that_no_target_takes(test, archs, reader):
    body = "__global__ void k(short *p) { atomicAdd(p, 1); }"
    write({"a.cu": f"{test}\n{body}\n#endif\n"})
    (found,) = report(f"--arch={archs}", "a.cu")["findings"]
    assert found["targets"] == [reader]


@pytest.mark.parametrize(
    "compiler",
    [
        "ccache {nvcc}",
        "/usr/bin/env SCCACHE_DIR=/nvcc sccache {nvcc}",
        "nvcc -ccbin g++",
        "/opt/wrappers/compile-cuda",
    ],
)
def test_launchers(compiler):
    database(entry("a.cu", "-arch=sm_90", compiler.format(nvcc=toolchain.nvcc())))
    assert targets("-p", "build") == ["sm_90"]


def test_clang_commands():
    flags = "-x cuda --offload-arch=sm_90 --cuda-gpu-arch=sm_80 -DPAIR=a,b -Werror"
    write({"a.cpp": "#ifndef __NVCC__\n" + FAULTY + "#endif\n"})
    database(entry("a.cpp", flags, "clang++"))
    assert targets("-p", "build") == ["sm_80", "sm_90"]
    assert values(exported("-p", "build"), "-DPAIR=") == ["a,b", "a,b"]
    assert places("-p", "build") == ["a.cpp:3"]


def test_only_cuda_entries_are_analysed():
    write({"cuda.cpp": FAULTY, "host.cpp": FAULTY, "plain.cpp": FAULTY})
    database(
        entry("cuda.cpp", "-x cu -arch=sm_80"),
        entry("host.cpp"),
        entry("plain.cpp", "@gone.rsp", "g++"),
        entry("a.cu", "-E -x c++", "gcc"),
        {**entry("a.cu"), "command": "cp a.cu copy.cu"},
    )
    assert places("-p", "build") == ["cuda.cpp:2"]


def test_untidy_database_gives_the_clean_result():
    folder = Path("my prójet %d")
    write({folder / "src/k.cu": "#include <h.cuh>\n", folder / "in c/h.cuh": FAULTY})
    untidy = {
        "directory": f"../{folder}/src",
        "file": "../src/./k.cu",
        "arguments": ["nvcc", "-I../in c", "-arch=sm_80", "-c", "k.cu"],
        "comment": "unknown keys are ignored",
    }
    text = json.dumps([untidy, entry("gone.cu"), untidy], indent=1, ensure_ascii=False)
    write({"build/compile_commands.json": "\ufeff" + text.replace("\n", "\r\n")})
    assert places("-p", "build") == [f"{folder}/in c/h.cuh:2"]
    result = tl_atomic("-p", "build/compile_commands.json", status=1)
    assert "gone.cu', which is in" in result.stderr
    assert "1 finding in 1 file" in result.stderr


def test_database_of_stale_entries_is_not_clean():
    database(entry("gone.cu"))
    assert "no CUDA file" in tl_atomic("-p", "build", status=2).stderr


def test_database_is_found_without_being_named():
    write({"src/k.cu": "#ifdef ON\n" + FAULTY + "#endif\n"})
    database(entry("src/k.cu", "-arch=sm_80 -DON"))
    assert places() == places("src/k.cu") == ["src/k.cu:3"]
    tl_atomic("--arch=80", "src/k.cu", "--")


@pytest.mark.parametrize(
    "text",
    [
        "",
        '[{"directory": "/", "file": "a.cu", "comm',
        "{}",
        '[{"file": 3}]',
        "[" * 10**5,
    ],
    ids=["empty", "cut-off", "object", "wrong-type", "deep"],
)
def test_corrupt_database_is_named(text):
    write({"build/compile_commands.json": text})
    message = tl_atomic("-p", "build", status=2).stderr
    assert "'build/compile_commands.json' is corrupt" in message


def test_response_files_nest_up_to_the_limit():
    write({f"{n}.rsp": f"\ufeff-optf {n + 1}.rsp\r\n" for n in range(16)})
    write({"16.rsp": "-arch=sm_90", "loop.rsp": "@loop.rsp @loop.rsp"})
    database(entry("a.cu", "--options-file 1.rsp"))
    assert targets("-p", "build") == ["sm_90"]
    for flags in ("@0.rsp", "@loop.rsp"):
        database(entry("a.cu", flags))
        assert "limit of 16 levels" in tl_atomic("-p", "build", status=2).stderr


def test_host_compiler_decides_the_library():
    write({f"gcc/lib/gcc/arch-linux/{n}/crtbegin.o": "" for n in (11, 12, 13)})
    write({"gcc/bin/arch-linux-g++-12": ""})
    Path("gcc/bin/arch-linux-g++-12").chmod(0o755)
    database(entry("a.cu", "-ccbin=gcc/bin/arch-linux-g++-12"))
    assert values(exported("-p", "build"), "--gcc-install-dir=") == [
        f"{Path.cwd()}/gcc/lib/gcc/arch-linux/12"
    ]


def link_headers(folder, wanted=lambda name: True):
    Path(folder).mkdir(parents=True)
    for header in (toolchain.cuda_root() / "include").iterdir():
        if wanted(header.name) and not header.name.startswith("curand"):
            (Path(folder) / header.name).symlink_to(header)


@pytest.mark.parametrize("layout", ["conda", "pypi-12", "pypi-13", "home"])
def test_toolkit_layouts(layout):
    """None of them has nvcc, libdevice or cuRAND."""
    root = Path("toolkit").absolute()
    environment = dict.fromkeys(["CUDA_HOME", "CUDA_PATH", "CONDA_PREFIX"])
    environment["PATH"] = Path("bin").absolute()
    Path("bin").mkdir()
    Path("bin/g++").symlink_to(shutil.which(os.environ.get("NVCC_CCBIN", "g++")))
    if layout == "conda":
        link_headers(root / f"targets/{os.uname().machine}-linux/include")
    elif layout == "pypi-12":
        link_headers(root / "nvidia/cuda_runtime/include", lambda name: name != "crt")
        link_headers(root / "nvidia/cuda_nvcc/include", lambda name: name == "crt")
    else:
        link_headers(root / ("include" if layout == "home" else "nvidia/cu13/include"))
    variable = {"conda": "CONDA_PREFIX", "home": "CUDA_HOME"}.get(layout, "PYTHONPATH")
    environment[variable] = root
    commands = exported("a.cu", env=environment)
    assert all(each.startswith(str(root)) for each in values(commands, "-isystem"))
    assert places("--arch=80", "--no-cache", "a.cu", env=environment) == ["a.cu:2"]


def test_wrong_cuda_home_is_named():
    result = tl_atomic("a.cu", status=2, env={"CUDA_HOME": "/no/toolkit"})
    assert "'/no/toolkit', which CUDA_HOME names" in result.stderr


def test_doctor_names_what_it_found():
    database(entry("a.cu", "-arch=sm_90a"))
    path = os.pathsep.join([toolchain.llvm_path(), os.environ["PATH"]])
    lines = tl_atomic("--doctor", env={"PATH": path}).stdout.splitlines()
    states = {line[9:24].strip(): line.split()[0] for line in lines}
    for part in ("CUDA toolkit", "trial parse", "plugin", "clang-tidy", "runtime"):
        assert states[part] == "ok"
    assert any(line.endswith("1 CUDA unit for sm_90, sm_90a") for line in lines)


def test_doctor_fails_without_a_toolkit():
    result = tl_atomic("--doctor", "--cuda-path=/no/toolkit", status=2)
    assert "no CUDA toolkit at '/no/toolkit'" in result.stdout


def test_doctor_detects_clang_tidy_of_another_llvm():
    write({"bin/clang-tidy": "#!/bin/sh\necho 'Debian LLVM version 19.1.7'\n"})
    Path("bin/clang-tidy").chmod(0o755)
    path = f"{Path('bin').absolute()}{os.pathsep}{os.environ['PATH']}"
    result = tl_atomic("--doctor", env={"PATH": path})
    assert "is LLVM 19, but the plugin loads only into LLVM 22" in result.stdout


def test_export_serves_stock_tools():
    write({"a.cu": NEEDS_SM90, "b.cu": CLEAN + "void f() { clean<<<1, 1>>>(0); }\n"})
    write({"c.cpp": "int c;\n"})
    flags = "-gencode arch=compute_80,code=sm_80 -gencode arch=compute_100f,code=sm_100"
    database(entry("a.cu", flags), entry("b.cu"), entry("c.cpp", "-O2", "g++"))
    assert exported("-p", "build")[-1] == ["g++", "-O2", "-c", "c.cpp", "-o", "c.cpp.o"]

    tidy = toolchain.llvm_tool("clang-tidy")
    options = ["-p", "exported", "-load", toolchain.PLUGIN, "-checks=-*,tl-atomic-*"]
    runner = toolchain.llvm_tool("run-clang-tidy")
    output = run(runner, "-clang-tidy-binary", tidy, *options, status=1).stdout
    (warning,) = [line for line in output.splitlines() if ": warning: " in line]
    assert "a.cu:2:3" in warning
    assert "target sm_80" in warning
    assert run(tidy, *options, "b.cu").stdout == ""
    clangd = shutil.which("clangd-22") or toolchain.llvm_tool("clangd")
    checked = run(
        clangd, "--compile-commands-dir=exported", "--check=b.cu", "--tweaks="
    )
    assert "All checks completed, 0 errors" in checked.stderr


def test_export_keeps_the_builds_own_database():
    database(entry("a.cu"))
    before = Path("build/compile_commands.json").read_text()
    tl_atomic("-p", "build", "--export-compile-commands=build", status=2)
    assert Path("build/compile_commands.json").read_text() == before
