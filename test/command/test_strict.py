"""--strict adds the findings that have no witness, for the checks that it names."""

import pytest
from samples import lint, report, write

SIGN, PUN, SPACE = "minmax-sign", "type-pun", "address-space"
SOURCE = """\
__device__ void lift(float *p, float v) { atomicMax((int *)p, __float_as_int(v)); }
__global__ void count(float *totals) { atomicAdd((int *)&totals[threadIdx.x], 1); }
__global__ void certain() { int mine = 0; atomicAdd(&mine, 1); }
"""


@pytest.mark.parametrize(
    ("options", "configured", "checks"),
    [
        ([], None, [SPACE]),
        (["--strict"], None, [SIGN, PUN, SPACE]),
        (["--strict=type-pun"], None, [PUN, SPACE]),
        (["--strict=tl-atomic-min*"], None, [SIGN, SPACE]),
        (["--strict=-type-pun"], None, [SIGN, SPACE]),
        (["--strict", "--checks=-minmax-sign"], None, [PUN, SPACE]),
        ([], "true", [SIGN, PUN, SPACE]),
        ([], "false", [SPACE]),
        ([], "'minmax-sign,type-pun'", [SIGN, PUN, SPACE]),
        ([], "'*,-type-pun'", [SIGN, SPACE]),
        ([], "'tl-atomic-*,-tl-atomic-type-pun'", [SIGN, SPACE]),
        (["--strict=type-pun"], "true", [PUN, SPACE]),
        (["--strict=-*"], "true", [SPACE]),
    ],
)
def test_choice_of_checks(options, configured, checks):
    write({"a.cu": SOURCE})
    if configured:
        write({".clang-tidy": f"CheckOptions: {{tl-atomic.Strict: {configured}}}\n"})
    findings = report("--arch=sm_80", *options, "a.cu")["findings"]
    assert [
        (each["check"], each["message"].endswith(" (strict)")) for each in findings
    ] == [(f"tl-atomic-{check}", check != SPACE) for check in checks]


def test_an_unknown_check_is_an_error():
    write({"a.cu": SOURCE})
    assert "'typo'" in lint("--strict=typo", "a.cu", status=2).stderr


def test_a_witness_makes_one_default_finding():
    caller = "__global__ void peak(float *top, float v) { lift(top, v); }\n"
    write({"a.cu": SOURCE + caller})
    options = ["--arch=sm_80", "--checks=minmax-sign", "a.cu"]
    (finding,) = report("--strict", *options)["findings"]
    assert [finding] == report(*options)["findings"]
    assert finding["line"] == 4
