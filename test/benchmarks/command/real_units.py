"""Times the command beside nvcc on units of a real build, by CPU time.

    PYTHONPATH=test tools/dev run python test/benchmarks/command/real_units.py BUILD

nvcc runs each unit's own command. The command runs with an empty cache, and again.
"""

import argparse
import json
import os
import random
import re
import shlex
import statistics
import tempfile
from pathlib import Path

from races import WITHOUT
from speed import command, measure

from support import toolchain
from support.process import tl_atomic

COLUMNS = "Unit|nvcc|First run|Ratio|Cached|Ratio|Memory|Checks|Races|Stand-in"


def build_with(compiler, entry, *variables):
    words = entry.get("arguments") or shlex.split(entry["command"])
    if "-o" in words:
        words = words[: words.index("-o")] + words[words.index("-o") + 2 :]
    output = Path("unit.o").absolute()
    start = ["env", "-C", entry["directory"], *variables, compiler or words[0]]
    return measure(*start, *words[1:], "-o", output).cpu


def stand_in_alone(entry):
    """With nothing in nvcc's place, and a cache that the units share."""
    return build_with(
        toolchain.STAND_IN,
        entry,
        "TL_ATOMIC_NVCC=true",
        "TL_ATOMIC_MODE=warn",
        f"TL_ATOMIC_OPTIONS=--cache-dir={Path('shared').absolute()}",
    )


def parse_and_checks(*arguments):
    said = tl_atomic("--timing", "--no-cache", *arguments, status=None).stderr
    total, checks = re.search(r"(\S+) s of CPU time, of which (\S+)", said).groups()
    return float(total) - float(checks), float(checks)


def time_unit(build, entry):
    unit = ["-p", build, Path(entry["directory"], entry["file"])]
    peer = build_with(None, entry)
    first = command(*unit, cold=True)
    again = command(*unit).cpu
    parse, checks = parse_and_checks(*unit)
    races = max(checks - parse_and_checks(WITHOUT, *unit)[1], 0)
    stand_in = stand_in_alone(entry)
    shares = [checks / parse, races / (first.cpu - races), stand_in / peer]
    print(
        f"| {unit[-1].name} | {peer:.1f} s | {first.cpu:.1f} s "
        f"| {peer / first.cpu:.1f} | {again:.1f} s | {peer / again:.1f} "
        f"| {first.megabytes:.0f} MB |",
        *(f"{share:.0%} |" for share in shares),
        flush=True,
    )
    return peer, first.cpu, again, parse, checks, races, stand_in


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("--units", type=int, default=10, help="how many to draw")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    build = options.build.resolve()
    entries = json.loads((build / "compile_commands.json").read_text())
    drawn = random.Random(options.seed).sample(entries, options.units)
    print("|", COLUMNS.replace("|", " | "), "|\n" + "| --- " * 10 + "|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        rows = [time_unit(build, entry) for entry in drawn]

    means = [
        statistics.geometric_mean(row[0] / row[column] for row in rows)
        for column in (1, 2)
    ]
    peer, first, _, parse, checks, races, stand_in = map(sum, zip(*rows, strict=True))
    print(f"| Geometric mean | | | {means[0]:.1f} | | {means[1]:.1f} | | | | |")
    print(
        f"| Of the sums | | | | | | | {checks / parse:.0%} "
        f"| {races / (first - races):.0%} | {stand_in / peer:.0%} |"
    )


if __name__ == "__main__":
    main()
