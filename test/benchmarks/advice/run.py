"""Takes samples through `--advice --fix --unsafe-fixes`, and times both versions.

Needs a GPU of sm_90 or later. The exit status is 1 if a result is wrong, a rewrite
loses more than 5%, or a range in checks/model/Gains.def is more than a quarter off.
"""

import argparse
import csv
import re
import shutil
import subprocess
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[1]))
from support import gpu, toolchain  # noqa: E402

# The samples behind each row of the table. The others only must not lose.
SAMPLES = {
    "TwoFloats": ["2 floats"],
    "OddFloats": ["3 floats"],
    "FourFloats": ["4 floats", "8 floats"],
    "EvenHalves": ["2 halves", "4 halves", "8 halves", "8 bf16"],
    "OddHalves": ["3 halves"],
    "Instruction": ["double add", "float add", "int32 add", "int32 max"],
    "FloatExtreme": ["float max", "double max"],
    "NarrowLoop": ["int16 max", "half max"],
    "WarpSum": ["float by warp", "double by warp", "int32 by warp"],
}
AIMS = {
    "4 floats": (3, 3, 3),
    "3 floats": (1.3, 1.3, 1.3),
    "8 halves": (7, 20, 300),
    "double add": (1.7, 10, 150),
    "float by warp": (3, 20, 25),
}
LEAST = 0.95
LEEWAY = 1.25


def fix(folder, architecture):
    """Leaves the fixed samples in `folder`, and returns the flags to find them."""
    for name in ("benchmark.cu", "Inputs/samples.cuh"):
        (folder / name).parent.mkdir(exist_ok=True)
        shutil.copy(HERE / name, folder / name)
    flags = ["-std=c++17", f"-I{toolchain.RUNTIME_INCLUDE}", f"-I{HERE.parents[1]}"]
    command = [toolchain.COMMAND, f"--arch={architecture}", "--advice", "--fix"]
    command += ["--unsafe-fixes", "--checks=-*,slow-*", folder / "benchmark.cu"]
    subprocess.run([*command, "--", *flags], check=True, stdout=sys.stderr)
    (folder / "Inputs/samples.cuh").rename(folder / "samples.fixed.cuh")
    return [*flags, f"-I{folder}"]


def build(folder, architecture):
    nvcc = [toolchain.nvcc(), f"-arch={architecture}", "-O2"]
    nvcc += [*fix(folder, architecture), HERE / "benchmark.cu"]
    subprocess.run([*nvcc, "-o", folder / "benchmark"], check=True)
    return folder / "benchmark"


def measure():
    architecture = gpu.architecture() or ""
    if int(architecture.removeprefix("sm_") or 0) < 90:
        sys.exit("error: the benchmark needs a GPU of sm_90 or later")
    with tempfile.TemporaryDirectory() as folder:
        return subprocess.check_output([build(Path(folder), architecture)], text=True)


def stated_gains():
    table = (toolchain.ROOT / "checks/model/Gains.def").read_text()
    rows = re.findall(r"^GAIN\((\w+), ([\d.]+), ([\d.]+)\)", table, re.M)
    return {name: (float(least), float(most)) for name, least, most in rows}


def judge(text):
    """The speed-ups of each sample, from low contention to high, and the problems."""
    times = defaultdict(lambda: defaultdict(list))
    problems = []
    for sample, version, slots, ms, verdict in csv.reader(text.splitlines()):
        times[sample][version].append(float(ms))
        if verdict != "right":
            problems.append(f"wrong result: {sample}, {version}, {slots} slots")
    gains = {
        sample: [a / b for a, b in zip(each["before"], each["after"], strict=True)]
        for sample, each in times.items()
    }
    problems += [f"loses: {name}" for name, row in gains.items() if min(row) < LEAST]
    for name, stated in stated_gains().items():
        seen = [gain for sample in SAMPLES[name] for gain in gains[sample]]
        if any(
            not 1 / LEEWAY <= ours / theirs <= LEEWAY
            for ours, theirs in zip((min(seen), max(seen)), stated, strict=True)
        ):
            problems.append(f"{name} is {min(seen):.2f} to {max(seen):.2f}")
    return gains, problems


def cell(gain, aim):
    text = f"{gain:.2f}x" if gain < 10 else f"{gain:.0f}x"
    return text if gain >= aim else f"**{text}, aim {aim}x**"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--csv", type=Path, help="save the times here")
    parser.add_argument("--replay", type=Path, help="read saved times, without a GPU")
    options = parser.parse_args()

    text = options.replay.read_text() if options.replay else measure()
    if options.csv:
        options.csv.write_text(text)
    gains, problems = judge(text)
    print("| Sample | Low | Medium | High |\n| --- | --- | --- | --- |")
    for sample, row in gains.items():
        cells = map(cell, row, AIMS.get(sample, [LEAST] * 3))
        print(f"| {sample} | {' | '.join(cells)} |")
    print(*problems, sep="\n")
    return bool(problems)


if __name__ == "__main__":
    sys.exit(main())
