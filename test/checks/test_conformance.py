"""The tool agrees with nvcc on every operation, type and target."""

import itertools

import pytest
from generated import PRELUDE, Source

from support import toolchain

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


def test_nv_atomics(tmp_path):
    by_value = ["add", "fetch_sub", "min", "fetch_max", "xor", "exchange_n", "store_n"]
    arguments = {
        **dict.fromkeys(by_value, "p[1], "),
        **dict.fromkeys(["load", "store"], "p + 1, "),
        "load_n": "",
        "exchange": "p + 1, p + 2, ",
        "compare_exchange": "p + 1, p + 2, false, __NV_ATOMIC_RELAXED, ",
        "compare_exchange_n": "p + 1, p[2], false, __NV_ATOMIC_RELAXED, ",
    }
    others = ["__half2", "float4", "__int128", "int3", "int *", "volatile int", "Tag"]
    cases = kernels(
        {
            (name, type): f"__nv_atomic_{name}(p, {rest}"
            "__NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE)"
            for name, rest in arguments.items()
            for type in INTEGERS + FLOATS + others
            if type != "volatile int" or "p + " not in rest
        }
    )
    prelude = PRELUDE + "enum class Tag { one };\n"
    arches = ["sm_80", "sm_90"]
    source = Source(tmp_path, cases, prelude)
    findings = source.lint(arches)
    for arch in arches:
        assert flagged(findings, arch) == source.rejected(arch), arch
    unfixed = check_fixes(tmp_path, cases, findings, ["sm_80"], prelude=prelude)
    assert not [key for key in unfixed if key[0] in by_value and key[1] in INTEGERS]


def test_nv_atomic_orders(tmp_path):
    constants = [*map(str, range(7)), "*p", "local", "global", "1 + 1"]
    calls = ["load_n(p, {})", "store_n(p, 1, {})", "add(p, 1, {})", "or(p, 1, 0, {})"]
    cases = kernels(
        {
            (call, constant, "int"): "constexpr int local = 0; "
            f"__nv_atomic_{call.format(constant)}"
            for call, constant in itertools.product(calls, constants)
        }
    )
    source = Source(tmp_path, cases, "constexpr int global = 0;\n")
    findings = source.lint(["sm_80"])
    assert flagged(findings, "sm_80") == source.rejected("sm_80")
    assert {f["check"] for found in findings.values() for f in found} == {
        "tl-atomic-memory-order"
    }


def test_cuda_ptx(tmp_path):
    calls = [
        "cp_reduce_async_bulk(space_global, space_shared, {}, p, tile, 16)",
        "cp_reduce_async_bulk(space_cluster, space_shared, {}, tile, tile, 16, &bar)",
        "red_async({}, tile, p[0], &bar)",
        "multimem_red(sem_relaxed, scope_sys, {}, p, p[1])",
        "multimem_ld_reduce(sem_weak, {}, p)",
    ]
    types = ["short", "int", "unsigned", "uint64_t", "long long", "__half", "float"]
    cases = kernels(
        {
            (call, op, type): f"__shared__ {type} tile[8]; __shared__ uint64_t bar; "
            + call.format(op)
            for call, op, type in itertools.product(
                calls, ["op_add", "op_max", "op_inc", "op_or_op"], types
            )
        }
    )
    prelude = PRELUDE + "#include <cuda/ptx>\nusing namespace cuda::ptx;\n"
    source = Source(tmp_path, cases, prelude)
    assert flagged(source.lint(["sm_90"]), "sm_90") == source.rejected("sm_90")
