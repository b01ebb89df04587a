"""Times the command beside nvcc on units of a real build, by CPU time.

    PYTHONPATH=test tools/dev run python test/benchmarks/command/real_units.py BUILD

nvcc runs each unit's own command. The command runs with an empty cache, then again.
"""

import argparse
import json
import os
import random
import shlex
import statistics
import tempfile
from pathlib import Path

from speed import command, measure


def compile_with_nvcc(entry):
    words = entry.get("arguments") or shlex.split(entry["command"])
    if "-o" in words:
        del words[words.index("-o") : words.index("-o") + 2]
    output = Path("unit.o").absolute()
    return measure("env", "-C", entry["directory"], *words, "-o", output)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("--units", type=int, default=10, help="how many to draw")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    build = options.build.resolve()
    entries = json.loads((build / "compile_commands.json").read_text())
    drawn = random.Random(options.seed).sample(entries, options.units)
    print("| Unit | nvcc | First run | Ratio | Cached | Ratio | Memory |")
    print("| --- " * 7 + "|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for entry in drawn:
            file = Path(entry["directory"], entry["file"])
            peer = compile_with_nvcc(entry).cpu
            first = command("-p", build, file, cold=True)
            again = command("-p", build, file)
            ratios.append((peer / first.cpu, peer / again.cpu))
            print(
                f"| {file.name} | {peer:.1f} s | {first.cpu:.1f} s "
                f"| {ratios[-1][0]:.1f} | {again.cpu:.1f} s | {ratios[-1][1]:.1f} "
                f"| {first.megabytes:.0f} MB |",
                flush=True,
            )
    first, again = map(statistics.geometric_mean, zip(*ratios, strict=True))
    print(f"| Geometric mean | | | {first:.1f} | | {again:.1f} | |")


if __name__ == "__main__":
    main()
