"""Shows how the CPU time of the checks of races grows with a kernel.

PYTHONPATH=test tools/dev run python test/benchmarks/command/races.py
"""

import os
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


def main():
    print("| Accesses | Without | With |\n" + "| --- " * 3 + "|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for steps in (100, 1000, 10000):
            Path("k.cu").write_text(kernel(steps))
            command("--arch=sm_90", "k.cu")
            full, rest = in_turns(
                3,
                lambda: command("--arch=sm_90", "k.cu"),
                lambda: command("--arch=sm_90", WITHOUT, "k.cu"),
            )
            print(f"| {4 * steps} | {rest.cpu:.2f} s | {full.cpu:.2f} s |")


if __name__ == "__main__":
    main()
