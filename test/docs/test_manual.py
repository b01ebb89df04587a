"""The manual's links lead somewhere, and its examples do what it shows."""

import doctest
import os
import re
import shutil
import sys

import pytest

from support import manual, sample, tilelang_worker, toolchain
from support.process import run, tl_atomic

each_page = pytest.mark.parametrize(
    "page", manual.PAGES, ids=lambda page: str(page.relative_to(toolchain.ROOT))
)


def assert_shows(shown, actual):
    """Compares output with the manual's, in which '...' stands for any text."""
    flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
    assert doctest.OutputChecker().check_output(shown, actual, flags), actual


def anchors(page):
    headings = re.findall(r"^#+ (.*)", manual.prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings}


@each_page
def test_links(page):
    text = re.sub(r"`[^`\n]*`", "", manual.prose(page))
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", text):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


def test_readme_links_to_every_topic():
    readme = manual.prose(toolchain.ROOT / "README.md")
    for page in (toolchain.ROOT / "docs").glob("*.md"):
        assert f"(docs/{page.name}" in readme


def test_every_option_shown_exists():
    known = set(re.findall(r"--[\w-]+", tl_atomic("--help").stdout))
    for page in manual.PAGES:
        for line in re.findall(r"tl-atomic ([^`|)\n]*)", page.read_text()):
            shown = set(re.findall(r"--\w[\w-]*", line.partition(" -- ")[0]))
            assert shown <= known, f"{page}: {line}"


def test_readme_session(tmp_path):
    sample.copy(tmp_path)
    shutil.copy(toolchain.ROOT / "tools/demo/total.cu", tmp_path)
    session = "".join(manual.blocks(toolchain.ROOT / "README.md", "console"))
    steps = re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session, re.MULTILINE)
    assert steps
    path = [toolchain.COMMAND.parent, toolchain.nvcc().parent, os.environ["PATH"]]
    for command, shown in steps:
        env = {"PATH": os.pathsep.join(map(str, path))}
        actual = run("sh", "-c", f"{command} 2>&1", cwd=tmp_path, env=env, status=None)
        assert_shows(shown, actual.stdout)


def test_readme_before_and_after(tmp_path):
    [diff] = manual.blocks(toolchain.ROOT / "README.md", "diff")
    actual = tl_atomic(
        "--arch=sm_80", "--diff", "--unsafe-fixes", sample.copy(tmp_path), status=None
    )
    changes = re.findall(r"^[-+](?![-+]).+\n", actual.stdout, re.MULTILINE)
    assert sorted(diff.splitlines(keepends=True)) == sorted(changes)


def test_demo():
    output = run(toolchain.ROOT / "tools/dev", "demo").stdout
    assert all(check in output for check in sample.CHECKS)
    assert output.endswith("compiles.\n")


def test_tilelang_example(tmp_path):
    page = toolchain.ROOT / "docs/tilelang.md"
    [example], [shown] = manual.blocks(page, "python"), manual.blocks(page, "text")
    (tmp_path / "histogram.py").write_text(example)
    env = tilelang_worker.environment(toolchain.TILELANG_RELEASES[-1])
    env["TILELANG_CACHE_DIR"] = tmp_path / "cache"
    result = run(sys.executable, "histogram.py", cwd=tmp_path, env=env, status=1)
    assert_shows(f"...{shown}", result.stderr)
