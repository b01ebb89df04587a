"""A verdict depends neither on the control flow around a call nor on any name."""

import json
import random
import string

import pytest

from support.process import tl_atomic

PARAMETERS = "float *$f, long long *$l, __half *$h, int *$n, float $x, __half2 $v"
SWAP = (
    "$old = __int_as_float(atomicCAS((int *)$f, __float_as_int($seen), "
    "__float_as_int($seen * $x)));"
)
RETRY = f"float $old = *$f, $seen; do {{ $seen = $old; {SWAP} }} while "
RAISE = "atomicMax((int *)$f, __float_as_int($w));"
DROPS = "__device__ void $helper(int *$p, {} $w) {{ {} atomicExch($p, $w); }}"

# The check that fires or None, a helper, what comes first, and the call.
CASES = [
    ("minmax-sign", "", "", "atomicMax((unsigned long long *)$l, $l[1]);"),
    (None, "", "", "atomicAdd((unsigned long long *)$l, $l[1]);"),
    ("minmax-sign", "", "float $w = $x * 2;", RAISE),
    (None, "", "float $w = fmaf($x, $x, 1);", RAISE),
    (None, "", "float $w = $x; if ($w < 0) return;", RAISE),
    (
        "minmax-sign",
        "__device__ float $helper(float $p) { return $p - 1; }",
        "float $w = $helper(fabsf($x));",
        RAISE,
    ),
    (
        None,
        "__device__ float $helper(float $p) { return $p + 1; }",
        "float $w = $helper(fabsf($x));",
        RAISE,
    ),
    ("type-pun", "", "$f[2] = $x;", "atomicAdd((int *)($f + 2), 1);"),
    (None, "", "$f[2] = $x;", "atomicAdd((int *)($f + 3), 1);"),
    ("address-space", "", "int $w = 0, *$p = &$w;", "atomicAdd($p, 1);"),
    (None, "", "__shared__ int $w; int *$p = &$w;", "atomicAdd($p, 1);"),
    ("misaligned", "", "__half *$p = $h + 1;", "atomicAdd((__half2 *)$p, $v);"),
    ("misaligned", "", "int $w = threadIdx.x;", "atomicAdd((__half2 *)&$h[$w], $v);"),
    (None, "", "int $w = 2 * threadIdx.x;", "atomicAdd((__half2 *)&$h[$w], $v);"),
    (
        None,
        "",
        "int $w = threadIdx.x; if ($w % 2) return;",
        "atomicAdd((__half2 *)&$h[$w], $v);",
    ),
    ("cas-loop", "", "", RETRY + "($old != $seen);"),
    (None, "", "", RETRY + "(__float_as_int($old) != __float_as_int($seen));"),
    ("cas-loop", "", "", "int $w = *$n; while (atomicCAS($n, $w, $w * 3) != $w) {}"),
    (None, "", "", "while (atomicCAS($n, 0, 1) != 0) {}"),
    (
        "memory-order",
        DROPS.format("cuda::memory_order", ""),
        "",
        "$helper($n, cuda::memory_order_release);",
    ),
    (
        None,
        DROPS.format("cuda::memory_order", "__threadfence();"),
        "",
        "$helper($n, cuda::memory_order_release);",
    ),
    (None, DROPS.format("int", ""), "", "$helper($n, 3);"),
    ("unsupported-dtype", "", "", "atomicAdd($l, $l[1]);"),
]

# Each can run its BODY. `@` makes names its own, and `c@` is a kernel's argument.
WRAPPERS = [
    "if (c@) { BODY }",
    "if (c@ == 7) {} else { BODY }",
    "if (c@ < 0) return; BODY",
    "if (c@ > 3 || c@ == -1) [[likely]] { BODY }",
    "for (int i@ = 0; i@ < c@; ++i@) { BODY }",
    "for (int i@ = 0; i@ < 4; ++i@) { if (c@ & 1) continue; BODY }",
    "while (c@-- > 0) { BODY }",
    "do { if (c@ == 2) break; BODY } while (0);",
    "for (;;) { { BODY } if (--c@ < 0) break; }",
    "switch (c@) { case 0: break; [[likely]] case 1: { BODY } }",
    "switch (c@) { case 0: ++c@; default: { BODY } }",
    "if (c@ == 5) goto skip@; { BODY } skip@:;",
    "again@: { BODY } if (--c@ > 0) goto again@;",
    "[&] { BODY }();",
    "auto run@ = [&](int go@) { if (go@) { BODY } }; run@(c@);",
]
DEPTH = 3

WORDS = ["raw", "pool", "scratch", "workspace", "max", "sum", "abs", "mem", "order"]
NAMES = [f"{first}_{second}" for first in WORDS for second in WORDS]
LOCALS = ["f", "l", "h", "n", "x", "v", "w", "p", "old", "seen", "helper", "kernel"]


def program(chance):
    """One line of source for each of CASES."""
    lines = []
    for number, (_, helper, first, call) in enumerate(CASES):
        body = call
        for level in range(DEPTH):
            if level == chance.randint(level, DEPTH):
                body, first = f"{first} {body}", ""
            body = (
                chance.choice(WRAPPERS).replace("@", str(level)).replace("BODY", body)
            )
        controls = ", ".join(f"int c{level}" for level in range(DEPTH))
        text = string.Template(
            f"namespace case{number} {{ {helper} __global__ void "
            f"$kernel({PARAMETERS}, {controls}) {{ {first} {body} }} }}"
        )
        names = zip(LOCALS, chance.sample(NAMES, len(LOCALS)), strict=True)
        lines.append(text.substitute(dict(names)))
    return lines


@pytest.mark.parametrize("seed", range(12))
def test_verdict_survives_control_flow_and_renaming(tmp_path, seed):
    lines = program(random.Random(seed))
    headers = ["#include <cuda/atomic>", "#include <cuda_fp16.h>"]
    source = tmp_path / "a.cu"
    source.write_text("\n".join(headers + lines) + "\n")
    # The cases are single statements, and never clear their shared memory.
    options = ["--arch=sm_80", "--format=json", "--checks=-uninitialized"]
    result = tl_atomic(*options, source, status=1)
    findings = json.loads(result.stdout)["findings"]
    for number, (line, (check, *_)) in enumerate(zip(lines, CASES, strict=True)):
        found = [
            each["check"].removeprefix("tl-atomic-")
            for each in findings
            if each["line"] == len(headers) + number + 1
        ]
        assert found == ([check] if check else []), line
