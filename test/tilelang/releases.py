"""The TileLang releases under test, and which tests wait for the long suite."""

import os
import sys
import sysconfig
from pathlib import Path

import pytest

from support import process, tilelang_worker, toolchain

_LINES = Path(__file__).with_name("long-releases.txt").read_text().splitlines()
_PINS = {line.split()[0]: line.split()[1:] for line in _LINES if line[:1].isdigit()}
_LINKED_TO_THE_DRIVER = ("0.1.6.post2", "0.1.7", "0.1.7.post1", "0.1.7.post2")

TOO_OLD, *_OTHERS = _PINS
SUPPORTED = [*toolchain.TILELANG_RELEASES, *_OTHERS]
OLDEST, *_, NEWEST = toolchain.TILELANG_RELEASES


def long(*values):
    """A case of a parametrised test that only the long suite runs."""
    return pytest.param(*values, marks=pytest.mark.long)


def _install(release):
    site = toolchain.tilelang_site(release)
    packages = [f"tilelang=={release}", *_PINS[release]]
    stamp, wanted = site / "stamp", " ".join([*packages, sys.version])
    if not stamp.exists() or stamp.read_text() != wanted:
        pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--upgrade"]
        process.run(*pip, "--no-compile", "--target", site, *packages)
        stamp.write_text(wanted)


def environment(release, folder):
    """What a process needs to import the release, with its caches in `folder`."""
    if release in _PINS:
        _install(release)
    env = tilelang_worker.environment(release)
    # Each release is in a folder of its own, away from the libraries that it links.
    libraries = [Path(sysconfig.get_path("platlib"), "z3/lib")]
    if release in _LINKED_TO_THE_DRIVER:
        stub = next(toolchain.cuda_root().glob("lib*/stubs/libcuda.so"))
        (folder / "libcuda.so.1").symlink_to(stub)
        cuda_12 = toolchain.tilelang_site("0.1.7.post3").glob("nvidia/*/lib")
        libraries += [folder, *cuda_12]
    paths = filter(None, [*map(str, libraries), env["LD_LIBRARY_PATH"]])
    return {
        **env,
        "LD_LIBRARY_PATH": os.pathsep.join(paths),
        "TILELANG_CACHE_DIR": folder / "cache",
    }
