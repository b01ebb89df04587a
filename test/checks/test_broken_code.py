"""Half-written and extreme code never crashes the checks, or passes for clean."""

import json
import random
import re
from pathlib import Path

import pytest

from support.process import tl_atomic

HERE = Path(__file__).parent
# Those that need no heavy header.
SAMPLES = [
    "analysis/lost-calls.cu",
    "analysis/wrappers.cu",
    "fixes/macros.cu",
    "rules/cas-loop.cu",
    "rules/minmax-sign.cu",
    "rules/polyfill.cu",
]


def mutate(rng, text):
    start = text.index("\n", text.rindex("#include"))
    tokens = re.findall(r"\w+|\s+|.", re.sub(r"//.*", "", text[start:]))
    words = [at for at, token in enumerate(tokens) if token.strip()]
    for at in rng.sample(words, 12):
        tokens[at] = rng.choice(["", tokens[rng.choice(words)]])
    return text[:start] + "".join(tokens[: rng.choice([None, rng.choice(words)])])


def test_mutated_sources(tmp_path):
    rng = random.Random(0)
    for number in range(48):
        (tmp_path / f"{number}.cu").write_text(
            mutate(rng, (HERE / rng.choice(SAMPLES)).read_text())
        )
    result = tl_atomic("--arch=sm_80", "--format=json", tmp_path, status=2)
    report = json.loads(result.stdout)
    assert report["findings"]
    assert not re.search(
        "crash|signal|timed out", json.dumps(report["errors"]) + result.stderr
    )


@pytest.mark.parametrize(
    ("call", "error"),
    [
        ("atomicAdd(cp, 1)", "no matching function"),
        ("atomicAdd(*p, 1)", "no matching function"),
        ("atomicAdd(s)", "no matching function"),
        ("atomicAdd(p, p)", "no matching function"),
        ("atomicAdd(s, typo)", "undeclared identifier"),
        ("atomicAd(s, 1)", "undeclared identifier"),
        ("} void host(int *p) { atomicAdd(p, 1)", "no matching function"),
    ],
)
def test_other_slips_are_errors_and_not_findings(tmp_path, call, error):
    source = tmp_path / "slip.cu"
    source.write_text(
        f"__global__ void k(int *p, const int *cp, short *s) {{ {call}; }}\n"
    )
    result = tl_atomic("--arch=sm_80", source, status=2)
    assert error in result.stdout + result.stderr
    assert "[tl-atomic-" not in result.stdout


@pytest.mark.parametrize(
    "code",
    [
        "int x = " + " + ".join(["n"] * 3000) + ";",
        "if (" + " && ".join(["n"] * 1500) + ") n = 1;",
        "for (int i = 0; i < n; ++i) " * 40 + "n += i;",
        "if (n == 0) n = 1; " + "else if (n == 1) n = 2; " * 300,
        "again: switch (n) { case 0: do { n--; case 1: n--; } while (n > 4); "
        "default: if (n) goto again; }",
    ],
    ids=["sum", "conjunction", "loops", "chain", "jumps"],
)
def test_extreme_code_is_still_analysed(tmp_path, code):
    source = tmp_path / "extreme.cu"
    source.write_text(
        f"__global__ void k(int *p, int n) {{ {code} atomicMax((unsigned *)p, 1); }}\n"
    )
    assert (
        "[tl-atomic-minmax-sign]" in tl_atomic("--arch=sm_80", source, status=1).stdout
    )
