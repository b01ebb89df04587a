"""Each silent fault goes wrong on a GPU, and its fix makes it right.

On a GPU machine without LLVM, set TL_ATOMIC_FIXED_FAULTS to a copy of
Inputs/faults.cu that `tl-atomic --arch=sm_90 --fix --unsafe-fixes` has mended.
"""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support import toolchain
from support.process import nvcc, run, tl_atomic

SOURCE = Path(__file__).parent / "Inputs/faults.cu"
# Each kernel's check, and how it goes wrong.
FAULTS = {
    "signed_as_unsigned": ("minmax-sign", "wrong"),
    "signed_in_ptx": ("minmax-sign", "wrong"),
    "float_as_int": ("minmax-sign", "wrong"),
    "negative_zero": ("minmax-sign", "wrong"),
    "reinterpreted": ("missing-cast", "wrong"),
    "truncated": ("missing-cast", "wrong"),
    "other_arithmetic": ("type-pun", "wrong"),
    "too_wide": ("type-pun", "wrong"),
    "too_narrow": ("type-pun", "wrong"),
    "odd_offset": ("misaligned", "cudaErrorMisalignedAddress"),
    "vector_on_shared": ("address-space", "wrong|cudaError.*"),
    "local_copy": ("address-space", "wrong|cudaError.*"),
    "nan_spin": ("cas-loop", "hangs"),
    "sign_spill": ("cas-loop", "wrong"),
    "carry_spill": ("cas-loop", "wrong"),
    "tensor_type": ("tma-dtype", "cudaErrorIllegalInstruction"),
    "bulk_offset": ("misaligned", "cudaErrorMisalignedAddress"),
}


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    if prepared := os.environ.get("TL_ATOMIC_FIXED_FAULTS"):
        return Path(prepared)
    copy = Path(shutil.copy(SOURCE, tmp_path_factory.mktemp("fixed")))
    tl_atomic("--arch=sm_90", "--fix", "--unsafe-fixes", copy, "--", "-DBY_HAND")
    return copy


@pytest.fixture(scope="module")
def programs(gpu_arch, fixed):
    if int(gpu_arch[3:]) < 90:
        pytest.skip("needs a GPU from sm_90")
    faulty, mended = fixed.with_name("faulty"), fixed.with_name("mended")
    nvcc(f"-arch={gpu_arch}", "-w", SOURCE, "-o", faulty)
    nvcc(f"-arch={gpu_arch}", "-DBY_HAND", fixed, "-o", mended)
    return faulty, mended


@pytest.mark.parametrize("kernel", FAULTS)
def test_goes_wrong_until_it_is_fixed(programs, kernel):
    before, after = (
        run(program, kernel, timeout=60).stdout.strip() for program in programs
    )
    assert re.fullmatch(FAULTS[kernel][1], before)
    assert after == "right"


def test_each_kernel_has_its_finding(tmp_path, fixed):
    copy = Path(shutil.copy(SOURCE, tmp_path))
    report = json.loads(
        tl_atomic("--arch=sm_90", "--format=json", copy, status=1).stdout
    )
    found = [
        (
            re.findall(r"__global__ void (\w+)", copy.read_text()[: finding["offset"]])[
                -1
            ],
            finding["check"],
        )
        for finding in report["findings"]
    ]
    assert found == [
        (kernel, f"tl-atomic-{check}") for kernel, (check, _) in FAULTS.items()
    ]
    nvcc("-arch=sm_90", "-DBY_HAND", "-c", fixed, "-o", tmp_path / "fixed.o")


def test_memory_order_shows_in_the_ptx(tmp_path):
    source = tmp_path / "orders.cu"
    source.write_text(
        "#include <tl_templates/cuda/atomic.h>\n"
        'extern "C" __global__ void dropped(int *p) { AtomicAdd(p, 1, 3); }\n'
        'extern "C" __global__ void weakened(half_t *p) { AtomicAddx2(p, p + 2, 5); }\n'
    )
    flags = toolchain.tilelang_flags("0.1.13")

    def kernels():
        nvcc("-arch=sm_90", "-ptx", *flags, source, "-o", tmp_path / "orders.ptx")
        return (tmp_path / "orders.ptx").read_text().split(".entry")[1:]

    dropped, weakened = kernels()
    assert not re.search("release|fence|membar", dropped)
    assert not re.search("fence|membar", weakened)
    tl_atomic("--arch=sm_90", "--fix", source, "--", *flags)
    dropped, weakened = kernels()
    assert re.search(r"red\S*\.release", dropped)
    assert "fence.sc" in weakened
