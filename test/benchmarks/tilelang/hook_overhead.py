"""Measures what the hook adds to TileLang's own compile time.

    tools/dev run python test/benchmarks/tilelang/hook_overhead.py [RELEASE...]

The time inside the hook is set against the rest of the same compilation, so
the noise of nvcc does not swamp it. TileLang's cache is off. Each kernel's first
compilation starts with an empty header cache, and is reported apart.
"""

import argparse
import logging
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

REPEATS = 3


def measure(mode, program, target):
    """For each compilation, the seconds in the hook and those outside it."""
    import tilelang

    import tl_atomic
    from tl_atomic.tilelang import _callbacks

    check = _callbacks._check
    inside, outside = [], []

    def timed_check(*arguments):
        start = time.perf_counter()
        source = check(*arguments)
        inside.append(time.perf_counter() - start)
        return source

    with (
        tempfile.TemporaryDirectory() as cache,
        mock.patch.dict(os.environ, XDG_CACHE_HOME=cache),
        tl_atomic.tilelang.enable(mode),
        mock.patch.object(_callbacks, "_check", timed_check),
    ):
        for _ in range(1 + REPEATS):
            start = time.perf_counter()
            tilelang.compile(program, target=target)
            outside.append(time.perf_counter() - start - inside[-1])
    return inside, outside


def report():
    import programs
    import tilelang

    from support import kernels

    logging.disable(logging.WARNING)
    tilelang.disable_cache()
    for name, mode, program, arch in (
        ("copy", "error", kernels.copy(), "sm_90a"),
        ("matmul", "error", programs.matmul(), "sm_80"),
        ("attention", "error", programs.attention(), "sm_90a"),
        ("vector add", "error", kernels.fragment_add("float32", "float32"), "sm_90a"),
        ("int16 add", "fix", kernels.scalar("add", "int16"), "sm_90a"),
    ):
        inside, outside = measure(mode, program, kernels.target(arch))
        hook, own = statistics.median(inside[1:]), statistics.median(outside[1:])
        print(
            f"{tilelang.__version__}, {name}, {arch}, {mode}: {hook:.2f} s added to "
            f"{own:.2f} s, {hook / own:.1%}; the first time {inside[0] / own:.0%}",
            flush=True,
        )


def main():
    sys.path.insert(0, str(Path(__file__).parents[2]))
    from support import tilelang_worker, toolchain

    parser = argparse.ArgumentParser()
    parser.add_argument("release", nargs="*", default=toolchain.TILELANG_RELEASES[-1:])
    for release in parser.parse_args().release:
        with tempfile.TemporaryDirectory() as cache:
            subprocess.run(
                [sys.executable, "-c", "import hook_overhead; hook_overhead.report()"],
                cwd=Path(__file__).parent,
                env={
                    **os.environ,
                    **tilelang_worker.environment(release),
                    "TILELANG_CACHE_DIR": cache,
                },
                check=True,
            )


if __name__ == "__main__":
    main()
