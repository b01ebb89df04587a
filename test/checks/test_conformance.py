"""The tool agrees with nvcc and ptxas on every operation, type and target."""

import itertools
import re

import pytest
from generated import PRELUDE, Source

from support import toolchain
from support.process import run

ARCHES = ["sm_75", "sm_80", "sm_90", "sm_100"]
INTEGERS = [
    *("bool", "char", "int8_t", "uint8_t", "int16_t", "uint16_t", "int", "unsigned"),
    *("int64_t", "uint64_t", "long long", "unsigned long long"),
]
FLOATS = [
    "__nv_fp8_e4m3",
    "__nv_fp8_e5m2",
    "__half",
    "__nv_bfloat16",
    "float",
    "double",
]
OTHERS = [
    "__half2",
    "__nv_bfloat162",
    "float2",
    "float4",
    "double2",
    "int2",
    "__int128",
]
BITWISE = ["And", "Or", "Xor", "Inc", "Dec"]
OPERATIONS = ["Add", "Sub", "Min", "Max", "Exch", "CAS", *BITWISE]


def kernels(calls):
    """`calls` maps (operation, ..., type) to a call on the pointer p."""
    return {
        key: f"__global__ void k{number}({key[-1]} *p) {{ {call}; }}"
        for number, (key, call) in enumerate(calls.items())
    }


def flagged(findings, arch):
    return {
        key
        for key, found in findings.items()
        if any(arch in f["targets"] for f in found)
    }


def check_fixes(folder, cases, findings, arches, **options):
    """Compiles the cases that have a fix, and returns those that have none."""
    fixable = {
        key
        for key, found in findings.items()
        if found and all(f.get("fix") for f in found)
    }
    source = Source(
        folder, {key: cases[key] for key in cases if key in fixable}, **options
    )
    source.fix(arches, "--unsafe-fixes")
    for arch in arches:
        source.compile(arch)
    return {key for key, found in findings.items() if found} - fixable


def test_builtins(tmp_path):
    cases = kernels(
        {
            (
                op,
                scope,
                type,
            ): f"{'p[3] = ' * (scope != '_block')}atomic{op}{scope}"
            f"(p, p[1]{', p[2]' * (op == 'CAS')})"
            for op, scope, type in itertools.product(
                OPERATIONS, ["", "_block", "_system"], INTEGERS + FLOATS + OTHERS
            )
        }
    )
    source = Source(tmp_path, cases)
    findings = source.lint(ARCHES)
    rejected = {arch: source.rejected(arch) for arch in ARCHES}
    for arch in ARCHES:
        assert flagged(findings, arch) == rejected[arch], arch
    for key, found in findings.items():
        kind = "dtype" if key in rejected[ARCHES[-1]] else "arch"
        assert {f["check"] for f in found} <= {f"tl-atomic-unsupported-{kind}"}, key

    unfixed = check_fixes(tmp_path, cases, findings, ARCHES)
    assert not [
        (op, type)
        for op, _, type in unfixed
        if (type in INTEGERS and (type != "bool" or op not in ("Inc", "Dec")))
        or (type in FLOATS and op not in BITWISE)
    ]


def test_atomic_ref(tmp_path):
    members = [
        "fetch_add",
        "fetch_sub",
        "fetch_min",
        "fetch_max",
        "fetch_or",
        "exchange",
        "store",
    ]
    cases = kernels(
        {
            (member, type): f"cuda::atomic_ref<{type}>(*p).{member}(p[1])"
            for member, type in itertools.product(members, INTEGERS + FLOATS)
        }
    )
    prelude = PRELUDE + "#include <cuda/atomic>\n"
    source = Source(tmp_path, cases, prelude)
    findings = source.lint(["sm_80"])
    assert flagged(findings, "sm_80") == source.rejected("sm_80")
    unfixed = check_fixes(tmp_path, cases, findings, ["sm_80"], prelude=prelude)
    assert {member for member, _ in unfixed} <= {"fetch_or"}


@pytest.mark.parametrize(("release", "arch"), [("0.1.8", "sm_80"), ("0.1.13", "sm_90")])
def test_tilelang(tmp_path, release, arch):
    types = [
        "int8_t",
        "int16_t",
        "int",
        "unsigned",
        "int64_t",
        "uint64_t",
        "half_t",
        "bfloat16_t",
        "float",
        "double",
    ]
    calls = {
        **dict.fromkeys(("Add", "AddRet", "Max", "MinRet"), "p[1]"),
        **dict.fromkeys(("Addx2", "Addx2Ret", "Addx4"), "p + 4"),
        **{"Load": "0", "Store": "p[1], 0"},
    }
    cases = kernels(
        {
            (name, type): f"Atomic{name}(p, {rest})"
            for name, rest in calls.items()
            for type in types
        }
    )
    options = {
        "prelude": "#include <tl_templates/cuda/common.h>\n"
        "#include <tl_templates/cuda/atomic.h>\n",
        "flags": toolchain.tilelang_flags(release),
    }
    source = Source(tmp_path, cases, **options)
    findings = source.lint([arch])
    rejected = source.rejected(arch)
    assert rejected <= flagged(findings, arch)
    unsupported = {
        key
        for key, found in findings.items()
        if any("unsupported" in f["check"] for f in found)
    }
    assert unsupported - rejected == {("AddRet", "int16_t")}
    assert not check_fixes(tmp_path, cases, findings, [arch], **options)


def instructions():
    """Arithmetic forms of atom, red and the bulk reduction, legal or not."""
    registers = {"16": "h", "32": "r", "64": "l"}
    types = [
        "u16",
        "u32",
        "s32",
        "u64",
        "s64",
        "f16",
        "f16x2",
        "bf16",
        "bf16x2",
        "f32",
        "f64",
    ]
    for op, type in itertools.product(["add", "min", "max", "inc"], types):
        register = "%" + ("r" if "x2" in type else registers[type[-2:]])
        noftz = ".noftz" * ("f16" in type)
        for lanes in (1, 2, 4, 8):
            vector, value = (
                (f".v{lanes}", f"{{{', '.join([register] * lanes)}}}")
                if lanes > 1
                else ("", register)
            )
            yield f"red.global.{op}{noftz}{vector}.{type} [%l], {value}"
            yield f"atom.global.{op}{noftz}{vector}.{type} {value}, [%l], {value}"
        if "x2" not in type:
            bulk = "cp.reduce.async.bulk.global.shared::cta.bulk_group"
            yield f"{bulk}.{op}{noftz * (op == 'add')}.{type} [%l], [%r], 16"
    for order, scope in itertools.product(
        ["relaxed", "acquire", "release", "acq_rel"], ["cta", "cluster", "gpu", "sys"]
    ):
        yield f"red.{order}.{scope}.add.u32 [%l], %r"
        yield f"atom.{order}.{scope}.exch.b64 %l, [%l], %l"
    yield "red.add.f16 [%l], %h"
    yield "atom.cas.b16 %h, [%l], %h, %h"
    yield "red.shared::cluster.add.u32 [%r], %r"
    yield "red.global.add.L2::cache_hint.u32 [%l], %r, %l"


def test_ptx(tmp_path):
    forms = list(instructions())
    cases = {
        form: f"__global__ void k{number}() "
        f'{{ asm volatile("{form.replace("%", "%%")};" :::); }}'
        for number, form in enumerate(forms)
    }
    findings = Source(tmp_path, cases).lint(ARCHES)
    for arch in ARCHES:
        head = (
            f".version 8.8\n.target {arch}\n"
            ".entry k() { .reg .b16 %h; .reg .b32 %r; .reg .b64 %l;\n"
        )
        module = tmp_path / "forms.ptx"
        module.write_text(head + "".join(f"{form};\n" for form in forms) + "}\n")
        errors = run(
            toolchain.nvcc().with_name("ptxas"),
            f"-arch={arch}",
            module,
            "-o",
            tmp_path / "out",
            status=None,
        ).stderr
        rejected = {
            forms[int(line) - 4] for line in re.findall(r"line (\d+); error", errors)
        }
        assert flagged(findings, arch) == rejected, arch
