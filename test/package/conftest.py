import re
import shutil

import pytest

from support import toolchain
from support.process import run


@pytest.fixture(scope="session")
def repository(tmp_path_factory):
    """A git repository of the working tree, uncommitted changes included."""
    folder = tmp_path_factory.mktemp("repository")
    files = run("git", "ls-files", "-zco", "--exclude-standard", cwd=toolchain.ROOT)
    for name in files.stdout.split("\0"):
        if (toolchain.ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(toolchain.ROOT / name, folder / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"]
    for command in (["init"], ["add", "."], ["commit", "-m", "Copy"], ["tag", "v0"]):
        run("git", *identity, *command, cwd=folder)
    return folder


@pytest.fixture(scope="session")
def cached_build(tmp_path_factory):
    """An environment in which a build has tools/dev's compiler and reads its ccache."""
    folder = tmp_path_factory.getbasetemp()
    settings = re.findall(
        r"^(LLVM_DIR|CMAKE_C(?:XX)?_COMPILER(?:_LAUNCHER)?):\w+=(.*)",
        (toolchain.BUILD / "CMakeCache.txt").read_text(),
        re.MULTILINE,
    )
    return {
        "SKBUILD_CMAKE_DEFINE": ";".join(map("=".join, settings)),
        "TMPDIR": folder,
        "SKBUILD_BUILD_DIR": "build",
        "CCACHE_BASEDIR": folder,
        "CCACHE_READONLY": "1",
    }
