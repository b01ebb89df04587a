"""The examples of the pages on CI and clang-tidy run as written."""

import json
import os
from pathlib import Path

import pytest
from samples import FAULTY, commit_all, write

from support import manual, toolchain
from support.process import run

CI = toolchain.ROOT / "docs/ci.md"
TIDY = toolchain.ROOT / "docs/clang-tidy.md"


def shell(script, **options):
    folders = [
        toolchain.COMMAND.parent,
        toolchain.nvcc().parent,
        Path("bin").absolute(),
    ]
    path = os.pathsep.join([*map(str, folders), os.environ["PATH"]])
    return run("sh", "-ec", script, env={"PATH": path}, **options)


@pytest.fixture
def configured():
    write(
        {
            "histogram.cu": FAULTY,
            ".gitignore": "build",
            "CMakeLists.txt": "cmake_minimum_required(VERSION 3.22)\n"
            "set(CMAKE_CUDA_ARCHITECTURES 80)\nproject(histogram CUDA)\n"
            "add_library(histogram histogram.cu)\n",
        }
    )
    return shell(manual.blocks(CI, "sh")[0], status=1)


def test_ci_page(configured):
    assert "histogram.cu:2:3: warning" in configured.stdout
    _, baseline, changed, shard = manual.blocks(CI, "sh")
    shell(baseline)
    (example,) = manual.blocks(CI, "json")
    assert json.loads(Path("tl-atomic-baseline.json").read_text()) == json.loads(
        example
    )
    commit_all()
    shell(changed)
    shell(shard, status=1)


@pytest.mark.usefixtures("configured")
def test_clang_tidy_page():
    Path("bin").mkdir()
    for name in ("clang-tidy", "run-clang-tidy"):
        Path(f"bin/{name}-22").symlink_to(toolchain.llvm_tool(name))
    shell("".join(manual.blocks(TIDY, "sh")))
    assert "tl_atomic::store_add" in Path("histogram.cu").read_text()
