"""Each check's race goes wrong on a GPU, and its fix makes it right.

On a GPU machine without LLVM, set TL_ATOMIC_FIXED_RACES to a copy of
Inputs/races.cu that `tl-atomic --arch=sm_90 --fix --unsafe-fixes` has mended.
"""

import json
import os
import re
import shutil
from pathlib import Path

import pytest

from support.process import nvcc, run, tl_atomic

SOURCE = Path(__file__).parent / "Inputs/races.cu"
KERNELS = re.findall(r"__global__ void (\w+)", SOURCE.read_text())


@pytest.fixture(scope="module")
def fixed(tmp_path_factory):
    if prepared := os.environ.get("TL_ATOMIC_FIXED_RACES"):
        return Path(prepared)
    copy = Path(shutil.copy(SOURCE, tmp_path_factory.mktemp("fixed")))
    tl_atomic("--arch=sm_90", "--fix", "--unsafe-fixes", copy, "--", "-DBY_HAND")
    return copy


@pytest.fixture(scope="module")
def programs(gpu_arch, fixed):
    faulty, mended = fixed.with_name("racy"), fixed.with_name("ordered")
    nvcc(f"-arch={gpu_arch}", SOURCE, "-o", faulty)
    nvcc(f"-arch={gpu_arch}", "-DBY_HAND", fixed, "-o", mended)
    return faulty, mended


@pytest.mark.parametrize("kernel", KERNELS)
def test_goes_wrong_until_it_is_fixed(programs, kernel):
    before, after = (
        run(program, kernel, timeout=60).stdout.strip() for program in programs
    )
    assert before in ("wrong", "hangs")
    assert after == "right"


def test_each_kernel_has_the_finding_of_its_name(tmp_path, fixed):
    copy = Path(shutil.copy(SOURCE, tmp_path))
    report = json.loads(
        tl_atomic("--arch=sm_90", "--format=json", copy, status=1).stdout
    )
    text = copy.read_text()
    found = [
        (
            re.findall(r"__global__ void (\w+)", text[: each["offset"]])[-1],
            each["check"],
        )
        for each in report["findings"]
    ]
    assert found == [(name, "tl-atomic-" + name.replace("_", "-")) for name in KERNELS]
    nvcc("-arch=sm_90", "-DBY_HAND", "-c", fixed, "-o", tmp_path / "fixed.o")
