"""The tool agrees with ptxas on every form of the instructions that it reads.

Forms that one release of ptxas accepts and another rejects are left out.
"""

import itertools
import re

import pytest
from generated import Source

from support import toolchain
from support.process import run

# The 8-bit floats of multimem need the suffix.
ARCHES = ["sm_75", "sm_80", "sm_90", "sm_100a"]
REGISTERS = {
    "%h": ["b16", "u16", "f16", "bf16"],
    "%r": ["b32", "u32", "s32", "f16x2", "bf16x2", "f32", "e4m3x4"],
    "%l": ["b64", "u64", "s64", "f64"],
    "%q": ["b128"],
}
TYPES = {type: register for register, types in REGISTERS.items() for type in types}
OPERATIONS = ["add", "min", "inc", "xor", "exch", "cas"]
SIGNAL = "mbarrier::complete_tx::bytes"


def fill(template, op, type, lanes=1, extra=""):
    value = TYPES[type]
    if lanes > 1:
        value = f"{{{', '.join([value] * lanes)}}}"
        extra += f".v{lanes}"
    form = template.format(f"{'.' * bool(op)}{op}{extra}.{type}", v=value)
    return form + f", {value}" * (op == "cas" and template.startswith("atom"))


def typed_forms():
    """Each instruction with each operation and type."""
    scalar = [
        f"red.async.relaxed.cluster.shared::cluster.{SIGNAL}{{}} [%r], {{v}}, [%r]",
        "red.async.release.gpu.global{} [%l], {v}",
        "cp.reduce.async.bulk.global.shared::cta.bulk_group{} [%l], [%r], 16",
        f"cp.reduce.async.bulk.shared::cluster.shared::cta.{SIGNAL}{{}} "
        "[%r], [%r], 16, [%r]",
    ]
    vector = [
        "atom.global{} {v}, [%l], {v}",
        "red.global{} [%l], {v}",
        "multimem.red{} [%l], {v}",
        "multimem.ld_reduce{} {v}, [%l]",
    ]
    for template, op, type in itertools.product(scalar + vector, OPERATIONS, TYPES):
        is_half = "f16" in type
        has_lanes = template in vector and op in ("add", "min")
        for lanes in (1, 2, 4, 8) if has_lanes else (1,):
            yield fill(template, op, type, lanes)
            if is_half:
                yield fill(template, op, type, lanes, ".noftz")
    for op, type in itertools.product(["add", "min"], TYPES):
        for accumulator in (".acc::f16", ".acc::f32"):
            yield fill(vector[-1], op, type, extra=accumulator)
    for template, type, lanes in itertools.product(
        [
            "ld.relaxed.gpu.global{} {v}, [%l]",
            "st.release.gpu.global{} [%l], {v}",
            "multimem.st{} [%l], {v}",
        ],
        TYPES,
        (1, 2, 4, 8),
    ):
        yield fill(template, "", type, lanes)


def qualified_forms():
    """Each instruction with each order, scope and state space."""
    orders = ["", ".weak", ".relaxed", ".acquire", ".release", ".acq_rel", ".sc"]
    scopes = ["", ".cta", ".cluster", ".gpu", ".sys"]
    spaces = [".global", ".shared", ".shared::cluster", ".local", ".const"]
    for template, usual in {
        "atom{}.add.u32 %r, [%l], %r": "",
        "atom{}.add.v2.f32 {{%r, %r}}, [%l], {{%r, %r}}": "",
        "red{}.add.u32 [%l], %r": "",
        "ld{}.u32 %r, [%l]": ".acquire.gpu",
        "st{}.u32 [%l], %r": ".release.gpu",
        f"red.async{{}}.{SIGNAL}.add.u32 [%l], %r, [%l]": ".relaxed.cluster",
        "red.async{}.add.u32 [%l], %r": ".release.sys",
        "multimem.red{}.add.u32 [%l], %r": "",
        "multimem.ld_reduce{}.add.u32 %r, [%l]": "",
        "multimem.st{}.u32 [%l], %r": "",
    }.items():
        for order, scope in itertools.product(orders, scopes):
            yield template.format(order + scope)
        for space in spaces:
            yield template.format(usual + space)
    for order, scope in itertools.product(
        ["", ".relaxed", ".acq_rel", ".sc", ".seq_cst"], [*scopes, ".gl"]
    ):
        if order or scope:
            yield f"fence{order}{scope}"
            yield f"membar{order}{scope}"


def other_forms():
    return [
        "fence.proxy.alias",
        "fence.proxy.async",
        "fence.proxy.async.shared::cta",
        "fence.proxy.tensormap::generic.release.gpu",
        "fence.mbarrier_init.release.cluster",
        "fence.acquire.sync_restrict::shared::cluster.cluster",
        "membar.proxy.alias",
        "bar.sync 0",
        "barrier.cta.sync.aligned 0",
        "barrier.cluster.arrive.relaxed",
        "barrier.cluster.wait",
        "mbarrier.init.shared.b64 [%r], 1",
        "mbarrier.inval.shared::cta.b64 [%r]",
        "mbarrier.arrive.shared.b64 %l, [%r]",
        "mbarrier.arrive.shared.b64 %l, [%r], 2",
        "mbarrier.arrive.release.cta.shared.b64 %l, [%r]",
        "mbarrier.arrive.relaxed.cta.shared.b64 %l, [%r]",
        "mbarrier.arrive.release.cluster.shared.b64 %l, [%r]",
        "mbarrier.arrive.shared::cluster.b64 _, [%r]",
        "mbarrier.arrive.noComplete.shared.b64 %l, [%r], 2",
        "mbarrier.arrive.expect_tx.shared.b64 %l, [%r], 2",
        "mbarrier.arrive_drop.shared.b64 %l, [%r]",
        "mbarrier.arrive_drop.shared.b64 %l, [%r], 2",
        "mbarrier.expect_tx.shared.b64 [%r], 2",
        "mbarrier.complete_tx.shared.b64 [%r], 2",
        "mbarrier.test_wait.parity.shared.b64 %p, [%r], 1",
        "mbarrier.test_wait.acquire.cta.shared.b64 %p, [%r], %l",
        "mbarrier.try_wait.parity.shared.b64 %p, [%r], 1",
        "mbarrier.pending_count.b64 %r, %l",
        "cp.async.mbarrier.arrive.noinc.shared.b64 [%r]",
        f"st.async.weak.shared::cluster.{SIGNAL}.u32 [%r], %r, [%r]",
        "st.async.release.gpu.global.u32 [%l], %r",
        "atom.add.u32 _, [%l], %r",
        "atom.add.u32 [%l], %r",
        "atom.cas.b32 %r, [%l], %r",
        "red.add.u32 %r, [%l], %r",
        "atom.sub.u32 %r, [%l], %r",
        "atom.u32 %r, [%l], %r",
        "atom.add %r, [%l], %r",
        "atom.add.ftz.f32 %r, [%l], %r",
        "atom.add.noftz.u32 %r, [%l], %r",
        "atom.volatile.add.u32 %r, [%l], %r",
        "atom.seq_cst.gpu.add.u32 %r, [%l], %r",
        "atom.relaxed.acquire.gpu.add.u32 %r, [%l], %r",
        "atom.gpu.sys.add.u32 %r, [%l], %r",
        "red.global.add.L2::cache_hint.u32 [%l], %r, %l",
        "red.shared.add.L2::cache_hint.u32 [%l], %r, %l",
        "atom.global.cas.L2::cache_hint.b32 %r, [%l], %r, %r, %l",
        "ld.acquire .gpu .u32 %r, [%l]",
        "ld.acquire.gpu.global.nc.u32 %r, [%l]",
        "st.release.gpu.global.wt.u32 [%l], %r",
        "ld.relaxed.gpu.global.L1::no_allocate.L2::256B.u32 %r, [%l]",
        "ld.mmio.relaxed.sys.u32 %r, [%l]",
        "ld.mmio.relaxed.gpu.u32 %r, [%l]",
        "ld.volatile.global.u32 %r, [%l]",
        "ld.volatile.gpu.u32 %r, [%l]",
        "ld.volatile.global.cg.u32 %r, [%l]",
        *(
            f"cp.reduce.async.bulk.tensor.1d.global.shared::cta.{op}.bulk_group "
            "[%l, {%r}], [%r]"
            for op in ("and", "exch")
        ),
    ]


def rejected_by_ptxas(folder, forms, arch):
    head = (
        f".version 8.8\n.target {arch}\n.entry k() {{ .reg .pred %p; "
        ".reg .b16 %h; .reg .b32 %r; .reg .b64 %l; .reg .b128 %q;\n"
    )
    module = folder / "forms.ptx"
    module.write_text(head + "".join(f"{form};\n" for form in forms) + "}\n")
    errors = run(
        toolchain.nvcc().with_name("ptxas"),
        f"-arch={arch}",
        module,
        "-o",
        folder / "out",
        status=None,
    ).stderr
    assert "Parsing error" not in errors
    return {forms[int(line) - 4] for line in re.findall(r"line (\d+); error", errors)}


@pytest.mark.parametrize("make_forms", [typed_forms, qualified_forms, other_forms])
def test_ptx(tmp_path, make_forms):
    # A load or store with no order and no scope is no atomic.
    forms = [f for f in make_forms() if not re.match(r"(ld|st)(\.weak)?\.u32", f)]
    cases = {
        form: f"__global__ void k{number}() "
        f'{{ asm volatile("{form.replace("%", "%%")};" :::); }}'
        for number, form in enumerate(forms)
    }
    findings = Source(tmp_path, cases, prelude="").lint(ARCHES)
    for arch in ARCHES:
        flagged = {
            form
            for form, found in findings.items()
            if any(arch in f["targets"] for f in found)
        }
        assert flagged == rejected_by_ptxas(tmp_path, forms, arch), arch
