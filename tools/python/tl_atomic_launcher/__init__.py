"""The scripts that pip installs.

They stand outside tl_atomic, whose imports take longer than a small analysis.
"""

import os
import sys


def _become(name: str) -> None:
    command = f"{__file__.rsplit('/', 2)[0]}/tl_atomic/_native/bin/tl-atomic"
    os.execv(command, [name, *sys.argv[1:]])


def main() -> None:
    _become("tl-atomic")


def nvcc() -> None:
    _become("tl-atomic-nvcc")
