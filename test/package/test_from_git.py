"""pip and pre-commit, each given a git URL."""

import os
import re
import sys

import pytest
import yaml
from main_job import lint_fix_compile

from support import manual, sample, toolchain
from support.process import run


@pytest.fixture
def cached_build(tmp_path):
    """An environment in which a build under tmp_path hits tools/dev's ccache."""
    settings = re.findall(
        r"^(LLVM_DIR|CMAKE_C(?:XX)?_COMPILER(?:_LAUNCHER)?):\w+=(.*)",
        (toolchain.BUILD / "CMakeCache.txt").read_text(),
        re.MULTILINE,
    )
    return {
        "SKBUILD_CMAKE_DEFINE": ";".join(map("=".join, settings)),
        "TMPDIR": tmp_path,
        "SKBUILD_BUILD_DIR": "build",
        "CCACHE_BASEDIR": tmp_path,
        "CCACHE_READONLY": "1",
    }


def test_pip_gives_the_command_and_the_package(repository, cached_build, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", venv)
    run(venv / "bin/pip", "install", f"git+{repository.as_uri()}", env=cached_build)
    include = lint_fix_compile(venv, tmp_path / "work")

    script = (
        "import tl_atomic; tl_atomic.tilelang.enable; print(tl_atomic.include_dir())"
    )
    assert run(venv / "bin/python", "-c", script).stdout.strip() == str(include)
    assert list(venv.glob("lib/*/site-packages/tl_atomic/py.typed"))


@pytest.mark.parametrize("hook", ["tl-atomic", "tl-atomic-system"])
def test_pre_commit(hook, repository, cached_build, tmp_path):
    project = sample.copy(tmp_path / "project").parent
    env = {**cached_build, "PRE_COMMIT_HOME": tmp_path / "hooks"}
    if hook == "tl-atomic-system":
        env["PATH"] = f"{toolchain.COMMAND.parent}{os.pathsep}{os.environ['PATH']}"

    [example] = manual.blocks(toolchain.ROOT / "docs/install.md", "yaml")

    def pre_commit(*arguments, status):
        config = yaml.safe_load(example)
        config["repos"][0].update(repo=str(repository), rev="v0")
        config["repos"][0]["hooks"][0]["id"] = hook
        config["repos"][0]["hooks"][0]["args"] += arguments
        (project / ".pre-commit-config.yaml").write_text(yaml.safe_dump(config))
        run("git", "add", ".", cwd=project)
        command = [sys.executable, "-m", "pre_commit", "run"]
        return run(*command, cwd=project, env=env, status=status).stdout

    run("git", "init", cwd=project)
    assert sample.CHECKS[0] in pre_commit(status=1)
    assert "files were modified" in pre_commit(*sample.FIX, status=1)
    assert "Passed" in pre_commit(status=0)
