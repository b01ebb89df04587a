"""Builds and runs the runtime's benchmark, and holds it against its targets.

Needs a GPU of sm_90 or later. PyTorch and TileLang take part if installed.
The exit status is 1 if the runtime gave a wrong result. Speed never fails it.
"""

import argparse
import csv
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))
from support import gpu, toolchain  # noqa: E402

SLOTS = {1 << 22: "4M", 4096: "4096", 64: "64"}
OURS = ("tl_atomic", "accumulator", "extrema", "bulk_reduce")
FASTEST = "fastest peer"
# fastAtomicAdd touches a neighbour, so it is a peer of the accumulator alone.
PEERS = ("built-in", "atomic_ref", "gpuAtomic", "TileLang", "before --fix")
PEERS += ("early exit", "sign bit")


@dataclass(frozen=True)
class Goal:
    """The least speed-up over `peer`, for each number of slots."""

    case: str
    peer: str
    least: tuple[float, float, float]
    ours: str = "tl_atomic"


def goals_for(cases, peer, least, ours="tl_atomic"):
    return [Goal(case, peer, least, ours) for case in cases.split(", ")]


EXTREMES = "float max, float min, double max, double min, half max, half min"
GOALS = [
    *goals_for(
        "int32 add, int64 add, float add, double add, int32 fetch_add, int32 max, "
        "int64 min, int32 or, int32 inc, int32 exchange, int32 compare_and_swap, "
        "half x2 add, bf16 x2 add, float x4 add, complex add, shared int32 add",
        "built-in",
        (1 / 1.03,) * 3,
    ),
    *goals_for(EXTREMES, FASTEST, (0.97,) * 3, "extrema"),
    # These also hold where a cell is lowered or is NaN, which the fastest do not.
    *goals_for(EXTREMES, FASTEST, (0,) * 3),
    *goals_for(
        "float max, float min, double max, double min", "atomic_ref", (1.7, 2.5, 10)
    ),
    *goals_for("int8 add, int16 add", FASTEST, (1, 3, 30)),
    *goals_for("half add, bf16 add, half add of +-1", "built-in", (1, 1.5, 10)),
    *goals_for("half add of +-1", "built-in", (0,) * 3, "accumulator"),
    *goals_for("half add, bf16 add", "built-in", (1.8, 40, 1000), "accumulator"),
    *goals_for("int16 add", "atomic_ref", (1.8, 40, 1000), "accumulator"),
    *goals_for("half add", "fastAtomicAdd", (1, 1, 1), "accumulator"),
    *goals_for("half x8 add", "built-in", (1.8, 4, 3.5)),
]
OTHERWISE = (1 / 1.05,) * 3


def build(folder, architecture):
    """Compiles the benchmark in `folder`, and returns its path."""
    flags = [
        f"-I{path}" for path in (toolchain.RUNTIME_INCLUDE, HERE.parents[1], folder)
    ]
    newest = toolchain.TILELANG_RELEASES[-1]
    for find in (toolchain.torch_flags, lambda: toolchain.tilelang_flags(newest)):
        try:
            flags += [f"-isystem={flag[2:]}" for flag in find() if flag[:2] == "-I"]
        except FileNotFoundError as error:
            print(f"left out: {error}", file=sys.stderr)

    if toolchain.COMMAND.exists():
        fixed = shutil.copy(HERE / "Inputs/scatter.cuh", folder / "scatter.fixed.cuh")
        fix = [toolchain.COMMAND, f"--arch={architecture}", "--fix", "--unsafe-fixes"]
        subprocess.run([*fix, fixed], check=True, stdout=sys.stderr)
    else:
        print("left out: --fix, until 'tools/dev build' is run", file=sys.stderr)

    program = folder / "benchmark"
    flags += ["-std=c++20", "-O2", "--extended-lambda", "--expt-relaxed-constexpr"]
    nvcc = [toolchain.nvcc(), f"-arch={architecture}", *flags]
    subprocess.run([*nvcc, HERE / "benchmark.cu", "-o", program], check=True)
    return program


def measure(case_filter):
    """The CSV that the benchmark prints."""
    architecture = gpu.architecture() or ""
    if int(architecture.removeprefix("sm_") or 0) < 90:
        sys.exit("error: the benchmark needs a GPU of sm_90 or later")
    with tempfile.TemporaryDirectory() as folder:
        program = build(Path(folder), architecture)
        return subprocess.check_output([program, case_filter], text=True)


def speedups(goal, times):
    """{slots: (our milliseconds, speed-up)} where the peer took part."""
    result = {}
    for slots, ours in times[goal.case].get(goal.ours, {}).items():
        names = PEERS if goal.peer == FASTEST else [goal.peer]
        peers = [times[goal.case].get(name, {}).get(slots) for name in names]
        if any(peers):
            result[slots] = ours, min(filter(None, peers)) / ours
    return result


def print_table(goals, times):
    print("| Case | Against | " + " | ".join(SLOTS.values()) + " |")
    print("| --- " * (2 + len(SLOTS)) + "|")
    for goal in goals:
        results = speedups(goal, times)
        cells = dict.fromkeys(SLOTS, "")
        for slots, least in zip(SLOTS, goal.least, strict=True):
            if slots in results:
                ms, ratio = results[slots]
                text = f"{ratio:.2f}x" if ratio < 10 else f"{ratio:.0f}x"
                # A ratio is judged as it is printed.
                if round(ratio, 2) < round(least, 2):
                    text = f"**{text}, aim {least:.2f}x**"
                cells[slots] = f"{ms:.3g} ms, {text}"
        if results:
            print(f"| {label(goal)} | {goal.peer} | {' | '.join(cells.values())} |")


def label(goal):
    return goal.case if goal.ours == "tl_atomic" else f"{goal.case}, {goal.ours}"


def plot(times, path):
    from matplotlib import pyplot

    goals = [
        goal
        for goal in GOALS
        if goal.case in times
        and "min" not in goal.case
        and (goal.least[-1] > 1 or goal.case in EXTREMES)
    ]
    figure, axes = pyplot.subplots(figsize=(8, 6), layout="constrained")
    for offset, (slots, name) in enumerate(SLOTS.items()):
        bars = axes.barh(
            [row + (offset - 1) * 0.28 for row in range(len(goals))],
            [speedups(goal, times)[slots][1] for goal in goals],
            height=0.28,
            label=f"{name} slots",
        )
        axes.bar_label(bars, fmt="%.1f", padding=2, fontsize=7)
    labels = [f"{label(goal)}\nagainst {goal.peer}" for goal in goals]
    axes.set_yticks(range(len(goals)), labels, fontsize=8)
    axes.set(xscale="log", xlim=(0.2, 1e4), xlabel="Speed-up over the peer")
    axes.axvline(1, color="black", linewidth=0.8)
    axes.invert_yaxis()
    axes.legend()
    figure.savefig(path, dpi=100)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "filter", nargs="?", default="", help="a pattern for cases' names"
    )
    parser.add_argument("--csv", type=Path, help="save every contender's times here")
    parser.add_argument("--replay", type=Path, help="read saved times, without a GPU")
    parser.add_argument("--plot", type=Path, help="draw a chart (needs matplotlib)")
    options = parser.parse_args()

    text = options.replay.read_text() if options.replay else measure(options.filter)
    if options.csv:
        options.csv.write_text(text)
    times = defaultdict(dict)
    wrong = set()
    for case, contender, slots, ms, verdict in csv.reader(text.splitlines()):
        times[case].setdefault(contender, {})[int(slots)] = float(ms)
        if verdict != "right":
            wrong.add((case, contender))

    judged = {(goal.case, goal.ours) for goal in GOALS}
    others = [
        Goal(case, FASTEST, OTHERWISE, ours)
        for case in times
        for ours in OURS
        if (case, ours) not in judged
    ]
    print_table([goal for goal in GOALS if goal.case in times] + others, times)
    for case, contender in sorted(wrong):
        print(f"wrong result: {case}, {contender}")
    if options.plot:
        plot(times, options.plot)
    return any(contender in OURS for _, contender in wrong)


if __name__ == "__main__":
    sys.exit(main())
