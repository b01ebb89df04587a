"""Times the command beside stock clang-tidy and nvcc.

    PYTHONPATH=test tools/dev run python test/benchmarks/command/speed.py --help

The peers take turns, so a busy machine slows all alike. Each figure is a median.
"""

import argparse
import itertools
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from support import tilelang_worker, toolchain

ONE_CHECK = "-checks=-*,misc-redundant-expression"
ARCH = "sm_90a"
SMALL_KERNEL = """\
#include <cuda_fp16.h>

__global__ void histogram(int *bins, __half *sums, const int *keys, int count) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count)
    return;
  atomicAdd(&bins[keys[index]], 1);
  atomicAdd(&sums[keys[index]], __float2half(1));
}
"""
GENERATE = (
    "import sys; from pathlib import Path; from support import kernels;"
    "program = kernels.fragment_add('float32', 'float32');"
    "Path(sys.argv[1]).write_text(kernels.generate(program))"
)


class Cost(NamedTuple):
    wall: float
    cpu: float
    megabytes: float


def measure(*command):
    """Runs a command. The memory is that of its largest process."""
    start = time.perf_counter()
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(list(map(str, command)), stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        log.seek(0)
        if process.returncode not in (0, command[0] == toolchain.COMMAND):
            sys.exit(f"{command} failed:\n{log.read().decode()[-2000:]}")
    return Cost(wall, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def in_turns(repeats, *runs):
    rounds = [[run() for run in runs] for _ in range(repeats)]
    return [
        Cost(*map(statistics.median, zip(*costs, strict=True)))
        for costs in zip(*rounds, strict=True)
    ]


def row(work, ours, peer_name, peer):
    print(
        f"| {work} | {ours.wall:.2f} s | {peer_name} | {peer.wall:.2f} s "
        f"| {peer.wall / ours.wall:.2f} | {peer.cpu / ours.cpu:.2f} "
        f"| {ours.megabytes:.0f} MB |",
        flush=True,
    )


def command(*arguments, cold=False):
    if cold:
        shutil.rmtree("cache", ignore_errors=True)
    return measure(toolchain.COMMAND, "--cache-dir=cache", *arguments)


def one_file(name, text, flags, repeats):
    Path("first.cu").write_text(text)
    options = [f"--arch={ARCH}", "--", *flags]
    command("--export-compile-commands=exported", "first.cu", *options)
    numbers = itertools.count()

    def new_file():
        path = Path(f"new{next(numbers)}.cu")
        path.write_text(f"{text}\n__global__ void {path.stem}() {{}}\n")
        return command(path, *options)

    tidy = toolchain.llvm_tool("clang-tidy")
    cold, warm, stock, nvcc = in_turns(
        repeats,
        lambda: command("first.cu", *options, cold=True),
        new_file,
        lambda: measure(tidy, "-p", "exported", ONE_CHECK, "first.cu"),
        lambda: measure(
            toolchain.nvcc(), "-cubin", f"-arch={ARCH}", *flags, "first.cu"
        ),
    )
    row(f"{name}, headers seen before", warm, "clang-tidy", stock)
    row(f"{name}, headers seen before", warm, "nvcc -cubin", nvcc)
    row(f"{name}, nothing cached", cold, "clang-tidy", stock)


def tilelang_kernel(release, repeats):
    subprocess.run(
        [sys.executable, "-c", GENERATE, "generated.cu"],
        env={**os.environ, **tilelang_worker.environment(release)},
        capture_output=True,
        check=True,
    )
    text = Path("generated.cu").read_text()
    one_file(
        f"TileLang {release} kernel", text, toolchain.tilelang_flags(release), repeats
    )


def kernels(count, calls):
    """Half of the calls are faulty."""
    body = "".join(
        f"  atomicAdd({'bad' if n % 2 else 'good'} + {n}, 1);\n" for n in range(calls)
    )
    return "".join(
        f"__global__ void kernel{n}(int *good, short *bad) {{\n{body}}}\n"
        for n in range(count)
    )


def scaling(repeats):
    for size in (1, 10):
        Path(f"kernels{size}.cu").write_text(kernels(100 * size, 10))
        Path(f"calls{size}.cu").write_text(kernels(1, 1000 * size))
        Path(f"files{size}").mkdir()
        for n in range(20 * size):
            Path(f"files{size}/{n}.cu").write_text(kernels(1, 10))
    command(f"--arch={ARCH}", "files1")
    for work, small, large in (
        ("10,000 calls in 1,000 kernels", "kernels1.cu", "kernels10.cu"),
        ("10,000 calls in one kernel", "calls1.cu", "calls10.cu"),
        ("200 files", "files1", "files10"),
    ):
        few, many = in_turns(
            repeats,
            *(
                lambda path=path: command(f"--arch={ARCH}", path)
                for path in (small, large)
            ),
        )
        row(work, many, "a tenth of that", few)


def project(build, step):
    """run-clang-tidy gets every step-th file, and its cost is scaled to all."""
    ours = command("-p", build, cold=True)
    command("-p", build, "--export-compile-commands=exported")
    database = Path("exported/compile_commands.json")
    entries = [
        each
        for each in json.loads(database.read_text())
        if "-xcuda" in each["arguments"]
    ]
    files = sorted({each["file"] for each in entries})
    sample = files[::step]
    database.write_text(
        json.dumps([each for each in entries if each["file"] in sample])
    )
    peer = measure(
        toolchain.llvm_tool("run-clang-tidy"),
        f"-clang-tidy-binary={toolchain.llvm_tool('clang-tidy')}",
        "-p=exported",
        "-config={}",
        ONE_CHECK,
    )
    scale = len(files) / len(sample)
    scaled = Cost(peer.wall * scale, peer.cpu * scale, peer.megabytes)
    name = f"run-clang-tidy on {len(sample)} files"
    row(f"{len(files)} files, nothing cached", ours, f"{name}, scaled", scaled)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--project", type=Path, help="a build folder to time as well")
    parser.add_argument(
        "--sample", type=int, default=1, help="give run-clang-tidy every Nth file"
    )
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--tilelang", nargs="*", default=["0.1.8", "0.1.13"])
    options = parser.parse_args()
    build = options.project and options.project.resolve()
    print("| Work | tl-atomic | Peer | Its time | Wall ratio | CPU ratio | Memory |")
    print("| --- " * 7 + "|")
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for release in options.tilelang:
            tilelang_kernel(release, options.repeats)
        one_file("Small kernel", SMALL_KERNEL, [], options.repeats)
        scaling(options.repeats)
        if build:
            project(build, options.sample)


if __name__ == "__main__":
    main()
