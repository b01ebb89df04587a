"""Runs programs for pytest, and shows their output when the status is wrong."""

import os
import shlex
import subprocess

from support import toolchain


def run(*command, status=0, env=None, **options):
    """Runs a command, and asserts its exit status unless `status` is None.

    `env` adds to the environment; a value of None removes the variable.
    """
    words = [str(word) for word in command]
    merged = {**os.environ, **(env or {})}
    result = subprocess.run(
        words,
        env={name: str(value) for name, value in merged.items() if value is not None},
        capture_output=True,
        encoding="utf-8",
        errors="surrogateescape",
        check=False,
        **options,
    )
    assert status in (None, result.returncode), (
        f"{shlex.join(words)}\nexit status {result.returncode}, expected {status}\n"
        f"{result.stdout}{result.stderr}"
    )
    return result


def tl_atomic(*arguments, **options):
    """Runs the command that was built."""
    return run(toolchain.COMMAND, *arguments, **options)


def nvcc(*arguments, **options):
    """Runs nvcc with the runtime on the include path."""
    return run(
        toolchain.nvcc(), f"-I{toolchain.RUNTIME_INCLUDE}", *arguments, **options
    )
