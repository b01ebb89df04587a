"""What every installation must be able to do."""

from pathlib import Path

from support import sample, toolchain
from support.process import run


def lint_fix_compile(prefix, folder):
    """Runs the prefix's command in the folder; returns its include folder."""
    command = prefix / "bin/tl-atomic"
    source = sample.copy(folder)
    report = run(command, "--arch=sm_80", source.name, cwd=folder, status=1).stdout
    assert all(f"[{check}]" in report for check in sample.CHECKS), report
    run(command, "--arch=sm_80", *sample.FIX, source.name, cwd=folder)
    run(command, "--arch=sm_80", source.name, cwd=folder)

    include = Path(run(command, "--print-include-dir").stdout.strip())
    assert include.resolve().is_relative_to(prefix.resolve())
    run(toolchain.nvcc(), "-arch=sm_80", f"-I{include}", "-c", source, cwd=folder)
    assert "int16" in run(command, "--explain", sample.CHECKS[0]).stdout
    return include
