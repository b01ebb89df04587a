"""Faults to plant in a copy of the runtime, to show that the GPU tests see them."""

from typing import NamedTuple


class Fault(NamedTuple):
    header: str
    right: str
    wrong: str
    program: str
    symptom: str


FAULTS = {
    "sum carries into the neighbour": Fault(
        "detail/scalar.cuh",
        "cell.shift == 32 - 8 * sizeof(Type)",
        "true",
        "narrow_integers",
        "neighbour",
    ),
    "failed swap is not retried": Fault(
        "detail/cas_loop.cuh",
        "if (found == seen)",
        "if (true)",
        "narrow_integers",
        "result",
    ),
    "threads that share a swap get one result": Fault(
        "detail/cas_loop.cuh", "before = next;", "before = seen;", "floats", "history"
    ),
    "negative floats compare as signed integers": Fault(
        "detail/scalar.cuh",
        "old = detail::has_sign(value)",
        "old = false",
        "floats",
        "edge",
    ),
    "NaN stays in the cell": Fault(
        "detail/scalar.cuh",
        "detail::has_sign(old) == is_max",
        "true",
        "floats",
        "edge",
    ),
    "accumulator ignores its extent": Fault(
        "detail/cas_loop.cuh",
        "return index >= position &&",
        "return true ||",
        "accumulate",
        "neighbour",
    ),
    "carry is not repaired": Fault(
        "accumulate.cuh", "& lane_starts;", "& 0 * lane_starts;", "accumulate", "result"
    ),
    "add is not atomic": Fault(
        "accumulate.cuh",
        "add::run<true>(cell.word, step, order, scope)",
        "(*static_cast<uint32_t *>(cell.word) += step) - step",
        "accumulate",
        "result",
    ),
    "warp sums what goes to different cells": Fault(
        "detail/warp.cuh", "return is_same;", "return true;", "warp", "result"
    ),
    "a lane with no partner takes its own value": Fault(
        "detail/warp.cuh", "if (exists)", "if (true)", "warp", "result"
    ),
    "acquire is dropped": Fault(
        "detail/order.cuh",
        "return !is_relaxed(order) &&",
        "return false &&",
        "ordering",
        "message",
    ),
    "double is rounded twice": Fault(
        "detail/convert.cuh",
        "__double2half(x)",
        "__float2half_rn(float(x))",
        "conversions",
        "conversion",
    ),
    "bulk max is unsigned": Fault(
        "bulk.cuh",
        "!is_extremum<typename element_op<Op>::type>",
        "true",
        "bulk",
        "bulk",
    ),
}
