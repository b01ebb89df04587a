"""Advice is given on request, and keeps to the rules of all fixes."""

import importlib.util
import json
from pathlib import Path

import pytest
from samples import write

from support import toolchain
from support.process import tl_atomic

PAIR = """__global__ void pair(float *out, const int *at) {
  atomicAdd(out + 2 * at[threadIdx.x], 1);
  atomicAdd(out + 2 * at[threadIdx.x] + 1, 2);
}
"""


def findings(*options, status=1):
    result = tl_atomic("--format=json", "--arch=sm_90", *options, status=status)
    return json.loads(result.stdout)["findings"]


def test_needs_the_flag_or_the_option():
    write({"pair.cu": PAIR, ".clang-tidy": "Checks: 'tl-atomic-*'\n"})
    assert findings("--strict", "pair.cu", status=0) == []
    asked = findings("--advice", "pair.cu")
    assert [each["check"] for each in asked] == ["tl-atomic-slow-adjacent"]
    write({".clang-tidy": "CheckOptions: {tl-atomic.Advice: true}\n"})
    assert findings("pair.cu") == asked


@pytest.mark.parametrize("options", [["--no-runtime"], ["--", "-std=c++14"]])
def test_no_fix_without_the_runtime(options):
    write({"pair.cu": PAIR})
    [finding] = findings("--advice", "pair.cu", *options)
    assert not finding["fix"]
    assert any("runtime" in note["message"] for note in finding["notes"])


def test_fix_for_one_target_suits_the_other():
    write({"pair.cu": PAIR})
    tl_atomic("--advice", "--fix", "--arch=sm_80,sm_90", "pair.cu")
    assert "store_add<2>(out + 2 * at[threadIdx.x], {1, 2});" in (
        Path("pair.cu").read_text()
    )


def test_line_ends_are_kept():
    text = PAIR.replace(", 1)", ", 1.0000000000000000000000000000000000000000000000f)")
    write({"unix.cu": text})
    Path("dos.cu").write_bytes(text.replace("\n", "\r\n").encode())
    tl_atomic("--advice", "--fix", "--arch=sm_90", "unix.cu", "dos.cu")
    fixed = Path("unix.cu").read_bytes()
    assert b"{\n      1.0" in fixed
    assert Path("dos.cu").read_bytes() == fixed.replace(b"\n", b"\r\n")


def test_every_sample_of_the_benchmark_is_rewritten(tmp_path):
    path = toolchain.ROOT / "test/benchmarks/advice/run.py"
    spec = importlib.util.spec_from_file_location("advice_benchmark", path)
    benchmark = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(benchmark)
    assert benchmark.stated_gains().keys() == benchmark.SAMPLES.keys()
    benchmark.fix(tmp_path, "sm_90")
    fixed = (tmp_path / "samples.fixed.cuh").read_text()
    assert " atomicAdd(" not in fixed
    assert "  retry<" not in fixed
