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
