"""What every installation must be able to do."""

import sys
from pathlib import Path

import yaml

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


def gate_commits(config, folder, env):
    """Has pre-commit, with that configuration, reject, fix and pass the sample."""
    project = sample.copy(folder / "project").parent
    env = {**env, "PRE_COMMIT_HOME": folder / "hooks"}
    hook = config["repos"][0]["hooks"][0]
    usual = hook["args"]

    def pre_commit(*arguments, status):
        hook["args"] = [*usual, *arguments]
        (project / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
        run("git", "add", ".", cwd=project)
        command = [sys.executable, "-m", "pre_commit", "run"]
        return run(*command, cwd=project, env=env, status=status).stdout

    run("git", "init", cwd=project)
    assert sample.CHECKS[0] in pre_commit(status=1)
    assert "files were modified" in pre_commit(*sample.FIX, status=1)
    assert "Passed" in pre_commit(status=0)
