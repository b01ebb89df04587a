"""TileLang's generated files need no flags."""

import os
import sysconfig
import venv
from pathlib import Path

import pytest
from samples import exported, places, targets, write

from support import toolchain
from support.process import tl_atomic

KERNEL = """\
#include <tl_templates/cuda/atomic.h>
extern "C" __global__ void main_kernel(short *p) {
  AtomicAdd(p, (short)1);
}
"""


def with_release(release):
    return {"PYTHONPATH": toolchain.tilelang_site(release)}


@pytest.mark.parametrize("release", toolchain.TILELANG_RELEASES)
def test_flags_are_those_of_the_installed_release(release):
    write({"k.cu": KERNEL})
    (command,) = exported("k.cu", env=with_release(release))
    assert set(toolchain.tilelang_flags(release)) <= set(command)


def test_kernel_is_linted_in_a_virtual_environment():
    venv.create("env", symlinks=True)
    site = sysconfig.get_path("purelib", "posix_prefix", {"base": "env"})
    Path(site, "tilelang").symlink_to(toolchain.tilelang_site("0.1.13") / "tilelang")
    write({"k.cu": KERNEL})
    path = f"{Path('env/bin').absolute()}{os.pathsep}{os.environ['PATH']}"
    environment = {"PATH": path, "PYTHONPATH": None, "VIRTUAL_ENV": None}
    assert places("k.cu", env=environment) == ["k.cu:3"]


def test_assumed_target_has_the_kernels_instructions():
    write({"k.cu": KERNEL + "__global__ void tma(const CUtensorMap map);\n"})
    assert targets("k.cu", env=with_release("0.1.13")) == ["sm_90a"]


def test_missing_tilelang_is_named():
    write({"k.cu": KERNEL})
    venv.create("env", symlinks=True)
    environment = {"VIRTUAL_ENV": Path("env").absolute(), "PYTHONPATH": None}
    result = tl_atomic("k.cu", status=2, env=environment)
    assert "TileLang is not installed" in result.stderr
