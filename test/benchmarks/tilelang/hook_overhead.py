"""Measures what the hook adds to TileLang's own compile time.

    tools/dev run python test/benchmarks/tilelang/hook_overhead.py

The time inside the hook is set against the rest of the same compilation, so
the noise of nvcc does not swamp it. For these kernels with atomics TileLang's
cache is off, and the header cache of tl-atomic is warm.
"""

import logging
import os
import statistics
import subprocess
import sys
import tempfile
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


def measure_without_atomics():
    """Median CPU seconds that the hook adds to code generation plus a cache look-up."""
    import tilelang

    import tl_atomic
    from support import kernels

    program = kernels.copy()

    def seconds():
        start = time.process_time()
        kernels.generate(program)
        tilelang.compile(program, target=kernels.target())
        return time.process_time() - start

    added = []
    for _ in range(50):
        plain = seconds()
        with tl_atomic.tilelang.enable():
            added.append(seconds() - plain)
    return statistics.median(added)


def report(release):
    import tilelang

    from support import kernels

    logging.disable(logging.WARNING)
    print(f"{release}, no atomics: {measure_without_atomics() * 1e3:.2f} ms added")
    tilelang.disable_cache()
    for name, mode, program in (
        (
            "correct float32 vector add",
            "error",
            kernels.fragment_add("float32", "float32"),
        ),
        ("int16 add", "fix", kernels.scalar("add", "int16")),
    ):
        hook, own = measure(mode, program)
        print(
            f"{release}, {name}, {mode}: "
            f"{hook:.2f} s added to {own:.2f} s, {hook / own:.1%}"
        )


if __name__ == "__main__":
    if len(sys.argv) > 1:
        report(sys.argv[1])
        sys.exit()
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from support.tilelang_worker import environment

    for release in RELEASES:
        with tempfile.TemporaryDirectory() as cache:
            env = {**os.environ, **environment(release), "TILELANG_CACHE_DIR": cache}
            subprocess.run([sys.executable, __file__, release], env=env, check=True)
