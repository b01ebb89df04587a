"""Projects whose faulty lines end in '// planted: CHECK'."""

import json
import os
import re
import shutil
from pathlib import Path

from support import toolchain
from support.process import tl_atomic

ENVIRONMENT = {
    "PATH": os.pathsep.join(
        [
            str(toolchain.COMMAND.parent),
            str(toolchain.nvcc().parent),
            os.environ["PATH"],
        ]
    )
}


def copy(name, destination):
    return shutil.copytree(Path(__file__).parent / "Inputs" / name, destination)


def planted(project):
    return sorted(
        (str(file.relative_to(project)), number, f"tl-atomic-{mark[1]}")
        for file in project.rglob("*.cu*")
        if file.suffix in (".cu", ".cuh")
        for number, line in enumerate(file.read_text().splitlines(), 1)
        if (mark := re.search(r"// planted: (\S+)", line))
    )


def find_and_fix(project):
    """Asserts that just the planted faults are found, and that all are fixed."""
    result = tl_atomic("-p", "build", "--format=json", cwd=project, status=1)
    findings = json.loads(result.stdout)["findings"]
    found = [(each["file"], each["line"], each["check"]) for each in findings]
    assert found == planted(project)
    tl_atomic("-p", "build", "--fix", cwd=project)
    return findings
