"""The example on each check's page draws that check, and is fixed as shown."""

import re

import pytest

from support import manual, toolchain
from support.process import nvcc, tl_atomic

PAGES = sorted(toolchain.ROOT.glob("docs/checks/[a-z]*.md"))


def test_every_check_has_a_page():
    listed = re.findall(r"tl-atomic-([a-z-]+)", tl_atomic("--list-checks").stdout)
    assert sorted(listed) == sorted(page.stem for page in PAGES)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_example(tmp_path, page):
    before, *after = manual.blocks(page, "cuda")
    source = tmp_path / "example.cu"
    source.write_text(before)
    arch = "--arch=sm_80" if page.stem == "unsupported-arch" else "--arch=sm_90"
    advice = ["--advice"] * page.stem.startswith("slow-")
    output = tl_atomic(arch, *advice, source, status=1).stdout
    assert re.findall(r"\[tl-atomic-([a-z-]+)\]", output) == [page.stem]
    if after:
        tl_atomic(arch, *advice, "--fix", "--unsafe-fixes", source)
        assert [source.read_text()] == after
        nvcc(arch[1:], "-cubin", source, "-o", tmp_path / "out")
