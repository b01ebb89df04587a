"""What the tool believes of an atomic's machine code holds against nvdisasm."""

import json
import re

import pytest
from generated import PRELUDE, Source

from support import toolchain
from support.process import nvcc, run, tl_atomic

HEADERS = "#include <cuda/atomic>\n#include <tl_atomic/atomic.cuh>\n"
INTEGERS = ["int8_t", "int16_t", "int", "long long"]
WORDS = ["unsigned", "unsigned long long"]
FLOATS = ["float", "double"]
HALVES = ["__half", "__half2", "__nv_bfloat16", "__nv_bfloat162"]
NUMBERS = ["bool", *INTEGERS, *FLOATS, *HALVES, "float2", "__nv_fp8_e4m3"]
REF = (
    "cuda::atomic_ref<T, cuda::thread_scope_device>(*p)"
    ".{}(v, cuda::memory_order_relaxed)"
)
NV = "__nv_atomic_{}(p, v, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)"
PTX = '[&] {{ asm volatile("{} [%0], %1;" :: "l"(p), "{}"(v)); return v; }}()'

CALLS = {
    "atomicAdd(p, v)": WORDS + FLOATS + HALVES,
    "atomicMax(p, v)": WORDS,
    "atomicAnd(p, v)": WORDS,
    "atomicInc(p, v)": ["unsigned"],
    "atomicExch(p, v)": [*WORDS, "float"],
    "atomicCAS(p, v, *out)": ["unsigned short", *WORDS],
    REF.format("fetch_add"): INTEGERS + FLOATS,
    REF.format("fetch_max"): INTEGERS + FLOATS,
    REF.format("fetch_or"): INTEGERS,
    REF.format("exchange"): INTEGERS + FLOATS,
    NV.format("fetch_add"): WORDS + FLOATS,
    PTX.format("red.add.noftz.f16", "h"): ["uint16_t"],
    PTX.format("red.add.noftz.f16x2", "r"): ["unsigned"],
    "tl_atomic::fetch_add(p, v)": NUMBERS,
    "tl_atomic::fetch_max(p, v)": NUMBERS,
    "tl_atomic::fetch_or(p, v)": INTEGERS,
    "tl_atomic::fetch_inc(p, v)": INTEGERS,
    "tl_atomic::exchange(p, v)": ["bool", *INTEGERS],
}
PLACES = {
    "global": "T *p = out + threadIdx.x;",
    "shared": "__shared__ T tile[32]; T *p = tile + threadIdx.x;",
}


def disassemble(path, arch):
    """The machine code of the kernels k0, k1 and so on, by their numbers."""
    nvcc("-cubin", f"-arch={arch}", path, "-o", path.with_suffix(".cubin"))
    listing = run(toolchain.nvdisasm(), "-c", path.with_suffix(".cubin")).stdout
    _, *parts = re.split(r"^\.text\.k(\d+):", listing, flags=re.MULTILINE)
    return dict(zip(map(int, parts[::2]), parts[1::2], strict=True))


def is_loop(call, space, code):
    if call.startswith("atomicCAS"):
        return bool(re.search(r"@!?P\d +BRA", code))
    # A generic address has both paths, and the spinning swap is for shared memory.
    if space == "shared" and ".CAST" in code:
        return True
    # Beside a float min or max on integers, a swap only replaces a NaN.
    return bool(re.search(r"\.CAS\b", code)) and not re.search(r"\.MAX\b", code)


@pytest.mark.parametrize("arch", ["sm_80", "sm_90"])
def test_implementation(tmp_path, arch):
    keys = [
        (call, type, space)
        for call, types in CALLS.items()
        for type in types
        for space in PLACES
    ]
    cases = {
        (call, type, space): f'extern "C" __global__ void k{number}({type} *out) '
        f"{{ using T = {type}; T v = out[64]; {PLACES[space]} out[65] = {call}; }}"
        for number, (call, type, space) in enumerate(keys)
    }
    source = Source(tmp_path, cases, PRELUDE + HEADERS)
    code = disassemble(source.path, arch)
    wanted = {
        (*key, "cas-loop" if is_loop(key[0], key[2], code[number]) else "native")
        for number, key in enumerate(keys)
    }

    options = ["--inventory", "--format=json", "--checks=-uninitialized"]
    result = tl_atomic(*options, f"--arch={arch}", source.path)
    assert {
        (*source.keys[site["line"]], site["implementation"])
        for site in json.loads(result.stdout)["inventory"]
    } == wanted


@pytest.mark.parametrize("arch", ["sm_75", "sm_90"])
def test_warp_sums_are_advised_just_where_nvcc_makes_none(tmp_path, arch):
    keys = [
        (type, index, value)
        for type in ("int", "unsigned long long", "float")
        for index in ("0", "in[blockIdx.x]", "threadIdx.x / 32", "in[threadIdx.x >> 5]")
        for value in ("1", "in[threadIdx.x]")
    ]
    cases = {
        (type, index, value): f'extern "C" __global__ void k{number}'
        f"({type} *out, const int *in) {{ atomicAdd(out + ({index}), {value}); }}"
        for number, (type, index, value) in enumerate(keys)
    }
    source = Source(tmp_path, cases, PRELUDE)
    code = disassemble(source.path, arch)
    left = {key for number, key in enumerate(keys) if "VOTE" not in code[number]}

    options = ["--advice", "--format=json", f"--arch={arch}"]
    report = json.loads(tl_atomic(*options, source.path, status=1).stdout)
    assert {source.keys[finding["line"]] for finding in report["findings"]} == left
