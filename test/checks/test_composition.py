"""Seeded random programs get the expected verdict, however they are wrapped."""

import random

import pytest
from generated import Source

# What CUDA has, written apart from the tool's own table.
NATIVE = {
    "Add": {"int", "unsigned", "unsigned long long", "float", "double", "__half"},
    "Sub": {"int", "unsigned"},
    "Max": {"int", "unsigned", "long long", "unsigned long long"},
    "Min": {"int", "unsigned", "long long", "unsigned long long"},
    "Exch": {"int", "unsigned", "unsigned long long", "float"},
}
TYPES = [
    *sorted(set.union(*NATIVE.values())),
    "int8_t",
    "uint16_t",
    "int64_t",
    "size_t",
]
# The object's type, the type it is updated as, and the faults of add and of min or max.
CASTS = [
    ("int64_t", "unsigned long long", None, "minmax-sign"),
    ("uint64_t", "unsigned long long", None, None),
    ("unsigned", "int", None, "minmax-sign"),
    ("int", "unsigned", None, "minmax-sign"),
    ("int16_t", "int", "type-pun", "type-pun"),
]


def compose(rng, name):
    """A line of code, and the check that must report it."""
    parts = []
    op = rng.choice(list(NATIVE))
    if rng.random() < 0.6:
        type, seen_as = rng.choice(TYPES), None
        verdict = None if type in NATIVE[op] else "unsupported-dtype"
    else:
        op = rng.choice(["Add", "Min", "Max"])
        type, seen_as, *verdicts = rng.choice(CASTS)
        verdict = verdicts[op != "Add"]
    if rng.random() < 0.5:
        parts.append(
            rng.choice([f"using {name}_t = {type};", f"typedef {type} {name}_t;"])
        )
        type = f"{name}_t"

    pointer, value = "p", "v"
    if seen_as:
        pointer = rng.choice([f"({seen_as} *)p", f"reinterpret_cast<{seen_as} *>(p)"])
        value = rng.choice([f"({seen_as})v", f"static_cast<{seen_as}>(v)"])
    call = f"atomic{op}({pointer}, {value})"
    if rng.random() < 0.3:
        call = f"SAME({call})"
    returns = rng.random() < 0.5

    for depth in range(rng.randrange(5)):
        function = f"{name}_{depth}"
        head, own = rng.choice([("", type), ("template <class T> ", "T")])
        body = f"return {call};" if returns else f"{call};"
        result = rng.choice(["auto", own]) if returns else "void"
        shape = rng.choice(["function", "method", "lambda", "reference"])
        if shape == "method":
            parts.append(
                f"{head}struct {function} {{ {own} *p; "
                f"__device__ {result} run({own} v) {{ {body} }} }};"
            )
            call = f"{function}{'<Bare<decltype(v)>>' * bool(head)}{{p}}.run(v)"
        elif shape == "reference":
            parts.append(
                f"{head}__device__ {result} {function}({own} &cell, {own} v) "
                f"{{ {own} *p = &cell; {body} }}"
            )
            call = f"{function}(*p, v)"
        else:
            if shape == "lambda":
                body = f"auto step = [&] {{ {body} }}; return step();"
            parts.append(
                f"{head}__device__ {result} {function}({own} *p, {own} v) {{ {body} }}"
            )
            call = f"{function}(p, v)"
    parts.append(
        f"__global__ void {name}({type} *p, {type} v) "
        f"{{ {'p[1] = ' * returns}{call}; }}"
    )
    return " ".join(parts), verdict


PRELUDE = """\
#include <cstdint>
#include <cuda_fp16.h>
#include <type_traits>
#define SAME(...) __VA_ARGS__
template <class T> using Bare = std::decay_t<T>;
"""


@pytest.mark.parametrize("seed", range(3))
def test_verdict_fix_and_convergence(tmp_path, seed):
    rng = random.Random(seed)
    programs = [compose(rng, f"k{number}") for number in range(80)]
    source = Source(tmp_path, {program: program[0] for program in programs}, PRELUDE)
    for (code, verdict), found in source.lint(["sm_80"]).items():
        assert [f["check"] for f in found] == (
            [f"tl-atomic-{verdict}"] if verdict else []
        ), code
    source.fix(["sm_80"], "--unsafe-fixes")
    source.compile("sm_80")
