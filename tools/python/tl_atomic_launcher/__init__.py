"""The `tl-atomic` script that pip installs.

It stands outside tl_atomic, whose imports take longer than a small analysis.
"""

import os
import sys


def main() -> None:
    command = f"{__file__.rsplit('/', 2)[0]}/tl_atomic/_native/bin/tl-atomic"
    os.execv(command, [command, *sys.argv[1:]])
