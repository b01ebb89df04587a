"""Times the checks of races beside the other checks alone, by CPU time.

    PYTHONPATH=test tools/dev run python test/benchmarks/command/races.py BUILD

Each unit is linted with an empty cache, once with those checks and once without.
"""

import argparse
import json
import os
import random
import statistics
import tempfile
from pathlib import Path

from speed import command, in_turns

RACES = "scope fence barrier lost-update repeated-update uninitialized lock spin-wait"
WITHOUT = "--checks=" + ",".join(f"-{check}" for check in RACES.split())


def kernel(steps):
    """Each step has four accesses, and a barrier after every tenth."""
    body = "".join(
        f"  tile[{step % 20}][threadIdx.x] = tile[{(step + 10) % 20}][threadIdx.x ^ 1]"
        f" + in[i + {step}];\n  atomicAdd(&out[{step % 7}], 1.f);\n"
        + "  __syncthreads();\n"
        * (step % 10 == 9)
        for step in range(steps)
    )
    return (
        "__global__ void k(const float *in, float *out) {\n"
        "  __shared__ float tile[20][256];\n"
        f"  const int i = blockIdx.x * blockDim.x + threadIdx.x;\n{body}}}\n"
    )


def growth():
    for steps in (100, 1000, 10000):
        Path("k.cu").write_text(kernel(steps))
        command("--arch=sm_90", "k.cu")
        full, rest = in_turns(
            3,
            lambda: command("--arch=sm_90", "k.cu"),
            lambda: command("--arch=sm_90", WITHOUT, "k.cu"),
        )
        print(f"| {4 * steps} accesses | {rest.cpu:.2f} s | {full.cpu:.2f} s | |")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("build", type=Path, help="a folder with compile_commands.json")
    parser.add_argument("--units", type=int, default=10, help="how many to draw")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    build = options.build.resolve()
    entries = json.loads((build / "compile_commands.json").read_text())
    print("| Unit | Without | With | Ratio |\n" + "| --- " * 4 + "|")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        growth()
        for entry in random.Random(options.seed).sample(entries, options.units):
            file = Path(entry["directory"], entry["file"])
            rest = command("-p", build, WITHOUT, file, cold=True).cpu
            full = command("-p", build, file, cold=True).cpu
            ratios.append(full / rest)
            print(
                f"| {file.name} | {rest:.1f} s | {full:.1f} s | {ratios[-1]:.2f} |",
                flush=True,
            )
    print(f"| Geometric mean | | | {statistics.geometric_mean(ratios):.2f} |")


if __name__ == "__main__":
    main()
