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
    """The targets, macros and headers that the input's first RUN line names."""
    line = re.search(r"RUN: (.*)", path.read_text())[1]
    targets = re.findall(r"--arch=\S+", line) or ["--arch=sm_80"]
    flags = []
    for word in shlex.split(line.partition(" -- ")[2].partition("|")[0]):
        if release := re.fullmatch(r"%\{tilelang-(.*)\}", word):
            flags += toolchain.tilelang_flags(release[1])
        elif word == "%{torch}":
            flags += toolchain.torch_flags()
        else:
            flags.append(word.replace("%S", str(path.parent)))
    return [*targets, path, "--", *(flags or ["-std=c++17"])]


@pytest.mark.parametrize("name", INPUTS, ids=str)
def test_same_report(name):
    words = arguments(TESTS / name)
    # lit has mostly filled this cache already.
    cache = toolchain.BUILD / "test/cache/tl-atomic"
    cached = report(f"--cache-dir={cache}", *words, status=None)
    assert cached["summary"]["files"] == 1
    assert cached == report("--no-cache", *words, status=None)
