"""--nvrtc, held against the real NVRTC."""

import json
import re

import pytest
from samples import FAULTY, write

from support import nvrtc, toolchain
from support.process import tl_atomic

MACROS = """
    __NVCC__ __CUDACC__ __CUDACC_RTC__ __CUDACC_RDC__ __CUDACC_RTC_INT128__ __GNUC__
    __clang__ __CUDA__ __EDG__ __linux__ __unix__ __x86_64__ __LP64__ _GNU_SOURCE
    __CUDA_ARCH__ __CUDA_ARCH_LIST__ __CUDA_ARCH_SPECIFIC__ __CUDACC_VER_MAJOR__
    __CUDACC_VER_MINOR__ __CUDA_API_VER_MAJOR__ CUDA_VERSION CUDART_VERSION
    __NVCC_DIAG_PRAGMA_SUPPORT__ __CUDACC_DEVICE_ATOMIC_BUILTINS__ __SIZEOF_INT128__
    CUDA_DOUBLE_MATH_FUNCTIONS __cplusplus NULL INT_MAX
"""
LIBRARIES = """cuda_fp16.h cuda_bf16.h cuda_fp8.h cuda_runtime.h cuda/atomic
    cuda/barrier cuda/std/cstdint cooperative_groups.h mma.h tl_atomic/atomic.cuh"""


def kernel(body, before=""):
    return f"{before}\n__global__ void k(int *p, float *x) {{ {body} }}\n"


def read(source, *options):
    write({"k.cu": source})
    words = ["--nvrtc", "--no-cache", "--format=json", "k.cu", "--", *options]
    return json.loads(tl_atomic(*words, status=None).stdout)


@pytest.mark.parametrize(
    "options",
    [
        ["-arch=sm_80"],
        [
            "--gpu-architecture=compute_90a",
            "--std=c++20",
            "-rdc=true",
            "--device-int128",
        ],
    ],
)
def test_macros(options):
    probe = "#define TEXT_(x) #x\n#define TEXT(x) TEXT_(x)\n" + "".join(
        f'#ifdef {name}\nstatic_assert(0, "{name}=" TEXT({name}));\n#endif\n'
        for name in MACROS.split()
    )
    values = dict(re.findall(r'with "(\w+)=(\w+)"', nvrtc.compile(probe, *options).log))
    assert "__CUDACC_RTC__" in values
    same = "".join(
        f"#if !defined({name}) || {name} != {values[name]}\n#error {name}\n#endif\n"
        if name in values
        else f"#ifdef {name}\n#error {name}\n#endif\n"
        for name in MACROS.split()
    )
    assert read(same, *options)["errors"] == []


@pytest.mark.parametrize(
    ("source", "options"),
    [
        (kernel("size_t n = clock(); ptrdiff_t d = p - p; cudaStream_t s;"), []),
        (kernel('printf("%d", *p); assert(*p); free(malloc(4)); memset(p, 0, 4);'), []),
        (kernel("*x = sqrt(*x) + fmaxf(*x, 1) + isnan(*x) + min(*p, 2u);"), []),
        (kernel("new (p) int(std::move(*p)); for (int i : {1, 2}) p[i] = 0;"), []),
        (kernel("dim3 t = threadIdx; *p = __shfl_sync(~0u, t.x, warpSize - 1);"), []),
        (kernel("*x = tex1Dfetch<float>(*p, 0);"), []),
        (kernel("", "typedef long long int64_t; typedef int uint; struct time_t;"), []),
        (kernel("", "".join(f"#include <{h}>\n" for h in LIBRARIES.split())), []),
        (kernel("*p = one();", "int one() { return 1; }"), ["-default-device"]),
        (kernel("*p = one();", "int one() { return 1; }"), []),
        (kernel("int64_t n;"), []),
        (kernel("std::size_t n;"), []),
        (kernel("", "#include <stdint.h>"), []),
        (kernel("", "#include <cmath>"), []),
    ],
)
def test_accepts_just_what_nvrtc_does(source, options):
    options = ["-arch=sm_80", *options, *nvrtc.include_flags()]
    status, log, _ = nvrtc.compile(source, *options)
    errors = read(source, *options)["errors"]
    assert bool(errors) == bool(status), (errors, log)


@pytest.mark.parametrize("release", toolchain.CUDA_RELEASES[1:])
def test_each_toolkit_is_read(release):
    includes = "".join(f"#include <{name}>\n" for name in LIBRARIES.split())
    path = f"--cuda-path={toolchain.cuda_wheels(release)}"
    report = read(includes + FAULTY, "-arch=sm_90", path)
    assert (len(report["findings"]), report["errors"]) == (1, [])


def test_own_int64_is_judged_as_what_it_is():
    source = (
        "typedef long long int64_t;\n"
        "__global__ void top(int64_t *p) { atomicMax(p, int64_t(1)); }\n"
        "__global__ void sum(int64_t *p) { atomicAdd(p, int64_t(1)); }\n"
    )
    rejected = re.findall(r"\((\d+)\): error", nvrtc.compile(source).log)
    assert [str(each["line"]) for each in read(source)["findings"]] == rejected == ["3"]


@pytest.mark.parametrize(
    "name", ["sync/fence.cu", "sync/indices.cu", "rules/memory-order.cu"]
)
def test_finds_what_it_finds_for_nvcc(name):
    write({"k.cu": (toolchain.ROOT / "test/checks" / name).read_text()})
    found = [
        json.loads(
            tl_atomic(
                *words, "--arch=sm_90", "--format=json", "k.cu", status=None
            ).stdout
        )
        for words in ([], ["--nvrtc"])
    ]
    assert found[0]["findings"]
    assert found[0] == found[1]
