"""The pre-commit hooks of this repository."""

import os

import pytest
import yaml
from main_job import gate_commits

from support import manual, toolchain


@pytest.mark.parametrize("hook", ["tl-atomic", "tl-atomic-system"])
def test_pre_commit(hook, repository, cached_build, tmp_path):
    env = dict(cached_build)
    if hook == "tl-atomic-system":
        env["PATH"] = f"{toolchain.COMMAND.parent}{os.pathsep}{os.environ['PATH']}"
    config = yaml.safe_load(
        manual.blocks(toolchain.ROOT / "docs/install.md", "yaml")[1]
    )
    config["repos"][0].update(repo=str(repository), rev="v0")
    config["repos"][0]["hooks"][0]["id"] = hook
    gate_commits(config, tmp_path, env)
