"""What the command adds to the checks of races: launches, SARIF and limits."""

import json

import pytest
from samples import lint, report, write

from support import toolchain

CLEARS = """\
__global__ void sum(float *total) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *total = 0;
  __syncthreads();
  atomicAdd(total, 1.f);
}
"""


@pytest.mark.parametrize(
    ("launch", "count"),
    [("sum=1/256", 0), ("sum=2/256", 1), ("sum=?x1/32x4", 1), ("other=1/256", 1)],
)
def test_launch_option(launch, count):
    write({"a.cu": CLEARS})
    found = report("--arch=sm_80", f"--launch={launch}", "a.cu", status=count)
    assert len(found["findings"]) == count


@pytest.mark.parametrize("launch", ["sum", "sum=2", "sum=0/32", "sum=1x1x1x1/32"])
def test_bad_launch_is_refused(launch):
    write({"a.cu": CLEARS})
    result = lint("--arch=sm_80", f"--launch={launch}", "a.cu", status=2)
    assert f"'{launch}'" in result.stdout + result.stderr


def test_sarif_has_a_flow_for_each_thread():
    write({"a.cu": CLEARS})
    log = json.loads(lint("--arch=sm_80", "--format=sarif", "a.cu", status=1).stdout)
    (flow,) = log["runs"][0]["results"][0]["codeFlows"]
    assert {
        thread["id"]: [
            step["location"]["physicalLocation"]["region"]["startLine"]
            for step in thread["locations"]
        ]
        for thread in flow["threadFlows"]
    } == {"thread 0 of block 0": [3], "thread 0 of block 1": [5]}


def test_strict_forms_are_quiet_by_default():
    write({"a.cu": (toolchain.ROOT / "test/checks/sync/strict.cu").read_text()})
    assert report("--arch=sm_80", "a.cu", status=0)["findings"] == []


def test_kernel_past_the_limit_is_not_judged():
    levels = "".join(
        f"__device__ void f{n}(int *p) {{ f{n - 1}(p); f{n - 1}(p); }}\n"
        for n in range(1, 18)
    )
    write(
        {
            "a.cu": "__device__ void f0(int *p) { *p += 1; __syncthreads(); }\n"
            f"{levels}__global__ void k(int *p) {{ f17(p); }}\n"
        }
    )
    (site,) = report("--arch=sm_80", "a.cu", status=0)["unjudged"]
    assert (site["line"], site["reason"]) == (19, "kernel-size")
    lint("--arch=sm_80", "--fail-on-unjudged", "a.cu", status=2)
