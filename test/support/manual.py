"""Reads the manual, so that tests can run its examples."""

import re

from support import toolchain

PAGES = [toolchain.ROOT / "README.md", *sorted(toolchain.ROOT.glob("docs/**/*.md"))]

_BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)


def blocks(page, language):
    """The page's fenced code blocks in that language."""
    found = _BLOCK.findall(page.read_text())
    return [text for tag, text in found if tag == language]


def prose(page):
    """The page without its code blocks."""
    return _BLOCK.sub("", page.read_text())
