"""Cached and uncached runs give the same report on every lit input."""

import re
import shlex

import pytest
from samples import report

from support import toolchain

TESTS = toolchain.ROOT / "test"
INPUTS = sorted(
    path.relative_to(TESTS)
    for path in TESTS.rglob("*.cu")
    if not {"Inputs", "benchmarks", "gpu"} & set(path.relative_to(TESTS).parts)
)


def arguments(path):
    """The targets and flags of the input's first RUN line, and its libraries."""
    text = path.read_text()
    line = re.search(r"RUN: (.*)", text)[1]
    targets = re.findall(r"--arch=\S+", line) or ["--arch=sm_80"]
    flags = []
    if release := re.search(r"%\{tilelang-(.*?)\}", text):
        flags += toolchain.tilelang_flags(release[1])
    for word in shlex.split(line.partition(" -- ")[2].partition("|")[0]):
        if not word.startswith("%{"):
            flags.append(word.replace("%S", str(path.parent)))
    if "%{torch}" in text:
        flags += toolchain.torch_flags()
    return [*targets, path, "--", *(flags or ["-std=c++17"])]


@pytest.mark.parametrize("name", INPUTS, ids=str)
def test_same_report(name):
    words = arguments(TESTS / name)
    # lit has mostly filled this cache already.
    cache = toolchain.BUILD / "test/cache/tl-atomic"
    cached = report(f"--cache-dir={cache}", *words, status=None)
    assert cached["summary"]["files"] == 1
    assert cached == report("--no-cache", *words, status=None)
