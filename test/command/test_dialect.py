"""Code that nvcc accepts and Clang alone does not, and what errors cost."""

import re
from pathlib import Path

import pytest
from samples import CLEAN, FAULTY, WRONG_SIGN, exported, lint, report, write

from support import toolchain
from support.process import nvcc, run, tl_atomic

# Each sample has FAULT in the function that the construct would cost.
SAMPLES = dict(
    re.findall(
        r"^//--- (.*)\n((?:(?!//---).*\n)*)",
        (Path(__file__).parent / "Inputs/dialect.cu").read_text(),
        re.MULTILINE,
    )
)
FAULT = "atomicMin((unsigned *)cell, 1u)"
HEAD = "__device__ int cell[1];\n"
# A built-in that only GCC has.
HOST_ERROR = "int f(double x) {\n  return __builtin_iround(x);\n}\n"


def write_sample(name):
    source = HEAD + SAMPLES[name].replace("FAULT", FAULT)
    write({"a.cu": source})
    return source[: source.index(FAULT)].count("\n") + 1


def test_nvcc_accepts_the_samples():
    parts = (SAMPLES[name].replace("FAULT", FAULT) for name in SAMPLES)
    includes = re.findall(r"^#include.*\n", "".join(SAMPLES.values()), re.MULTILINE)
    text = "".join(f"namespace n{n} {{\n{part}}}\n" for n, part in enumerate(parts))
    write({"all.cu": "".join(includes) + HEAD + text})
    nvcc("-arch=sm_80", "-std=c++17", "-c", "all.cu")


@pytest.mark.parametrize("name", SAMPLES)
def test_command_recovers(name):
    line = write_sample(name)
    result = report("--arch=80", "a.cu", "--", "-std=c++17")
    assert [each["line"] for each in result["findings"]] == [line]
    assert result["tolerated_errors"] == result["unjudged"] == []


@pytest.mark.parametrize("name", [each for each in SAMPLES if "again" not in each])
def test_plugin_recovers_where_one_parse_is_enough(name):
    line = write_sample(name)
    exported("--arch=80", "a.cu", "--", "-std=c++17")
    tidy = [toolchain.llvm_tool("clang-tidy"), f"-load={toolchain.PLUGIN}"]
    result = run(*tidy, "-checks=-*,tl-atomic-*", "-p=exported", "a.cu")
    assert re.findall(r"a.cu:(\d+):\d+: warning", result.stdout) == [str(line)]


def test_error_in_host_code_costs_nothing_if_nvcc_accepts_it():
    write({"a.cu": HOST_ERROR + CLEAN})
    assert "that nvcc does not share" in lint("a.cu").stderr
    # nvcc rejects this one, but a finding says why.
    write({"a.cu": HOST_ERROR + FAULTY})
    result = report("--arch=80", "a.cu")
    assert [each["line"] for each in result["tolerated_errors"]] == [2]
    lint("--fix", "a.cu")


def test_using_of_an_absent_name_costs_nothing():
    # As in Eigen, which nvcc's pass for the device accepts.
    source = """
        template <class T> struct Angle {
          __device__ static T run(T x) {
        #ifdef __CUDA_ARCH__
            using ::arg;
        #endif
            return arg(x);
          }
        };
        template <class T> __device__ T angle(T x) { return Angle<T>::run(x); }
    """
    write({"a.cu": source + WRONG_SIGN})
    assert report("--arch=80", "a.cu")["tolerated_errors"]


def test_error_counts_if_there_is_no_nvcc_to_ask():
    write({"a.cu": HOST_ERROR + CLEAN})
    lint(f"--cuda-path={toolchain.cuda_wheels('13.0')}", "a.cu", status=2)


@pytest.mark.parametrize(
    "code",
    [
        "void host() { undeclared(); }\n",
        "__global__ void k(int *p) { atomicAdd(p, undeclared); }\n",
        HOST_ERROR + FAULTY + "void host() { undeclared(); }\n",
    ],
)
def test_what_nvcc_rejects_too_is_incomplete(code):
    write({"a.cu": code + WRONG_SIGN})
    assert report("--arch=80", "a.cu", status=2)["findings"]


@pytest.mark.parametrize(
    "use",
    [
        "__global__ void user(int *p) { atomicAdd(p, Size::value); }",
        "template <int N> __global__ void k(int *p) { atomicAdd(p, N); }\n"
        "void launch(int *p) { k<Size::value><<<1, 1>>>(p); }",
    ],
)
def test_error_that_costs_device_code_counts_although_nvcc_accepts_it(use):
    # The command's own macro stands for any difference between the compilers.
    source = f"""
        #ifdef TL_ATOMIC_TARGET
        struct Size {{}};
        #else
        struct Size {{ static const int value = 1; }};
        #endif
        {use}
    """
    write({"a.cu": source})
    nvcc("-arch=sm_80", "-c", "a.cu")
    lint("a.cu", status=2)


@pytest.mark.parametrize("release", toolchain.CUDA_RELEASES)
def test_each_toolkit_is_read(release):
    headers = ["cuda_fp16.h", "cuda_bf16.h", "cuda_fp8.h", "mma.h"]
    if release != "12.1":  # Its wheel has only part of libcu++.
        headers += ["cooperative_groups.h", "cuda/atomic", "cuda/barrier"]
        headers += ["cuda/pipeline", "cub/cub.cuh", "tl_atomic/atomic.cuh"]
    source = "".join(f"#include <{name}>\n" for name in headers)
    write({"a.cu": source + FAULTY + "void go(short *p) { faulty<<<1, 1>>>(p); }\n"})
    path = f"--cuda-path={toolchain.cuda_wheels(release)}"
    result = report("--arch=75,90", "--no-cache", path, "a.cu")
    assert (len(result["findings"]), result["tolerated_errors"]) == (1, [])
    if release != "12.1":
        tl_atomic("--doctor", path)


def test_target_that_only_the_toolkit_knows():
    source = f"#if __CUDA_ARCH__ == 1070\n{FAULTY}#endif\n"
    write({"a.cu": source})
    path = f"--cuda-path={toolchain.cuda_wheels(toolchain.CUDA_RELEASES[-1])}"
    (finding,) = report("--arch=107", path, "a.cu")["findings"]
    assert "sm_107" in finding["targets"]
