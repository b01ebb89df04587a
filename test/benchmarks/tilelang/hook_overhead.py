"""Measures what the hook adds to TileLang's own compile time.

    tools/dev run python test/benchmarks/tilelang/hook_overhead.py

The time inside the hook is set against the rest of the same compilation, so
the noise of nvcc does not swamp it. TileLang's cache is off; the header cache
of tl-atomic is warm.
"""

import logging
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from unittest import mock

RELEASES = ("0.1.13", "0.1.16")
REPEATS = 5


def measure(mode, program):
    """Median seconds in the hook, and in the rest of tilelang.compile."""
    import tilelang

    import tl_atomic
    from support import kernels
    from tl_atomic.tilelang._check import Checker

    check = Checker.check
    inside, outside = [], []

    def timed_check(*arguments):
        start = time.perf_counter()
        source = check(*arguments)
        inside.append(time.perf_counter() - start)
        return source

    with (
        tl_atomic.tilelang.enable(mode),
        mock.patch.object(Checker, "check", timed_check),
    ):
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            tilelang.compile(program, target=kernels.target())
            outside.append(time.perf_counter() - start - inside[-1])
    return statistics.median(inside[1:]), statistics.median(outside[1:])


def report(release):
    from support import kernels

    logging.getLogger("tilelang").setLevel(logging.WARNING)
    for kernel, mode, program in (
        ("no atomics", "error", kernels.copy()),
        (
            "float32 vector add, correct",
            "error",
            kernels.fragment_add("float32", "float32"),
        ),
        ("int16 add, fixed", "fix", kernels.scalar("add", "int16")),
    ):
        hook, own = measure(mode, program)
        print(
            f"| {release} | {kernel} | {mode} | {own:.2f} s | {hook * 1e3:.2f} ms "
            f"| {hook / own:.1%} |",
            flush=True,
        )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        report(sys.argv[1])
        sys.exit()
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from support.tilelang_worker import environment

    print("| TileLang | Kernel | Mode | TileLang's time | Hook | Added |", flush=True)
    for release in RELEASES:
        env = {**os.environ, **environment(release), "TILELANG_DISABLE_CACHE": "1"}
        subprocess.run([sys.executable, __file__, release], env=env, check=True)
