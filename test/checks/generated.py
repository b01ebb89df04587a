"""Lints and compiles generated sources that have one case a line."""

import json
import re

from support.process import nvcc, tl_atomic

PRELUDE = """\
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>
"""


class Source:
    def __init__(self, folder, cases, prelude=PRELUDE, flags=("-std=c++17",)):
        """`cases` maps any key to a line of code."""
        self.path = folder / "cases.cu"
        self.flags = flags
        self.path.write_text(prelude + "".join(f"{line}\n" for line in cases.values()))
        self.keys = dict(enumerate(cases, prelude.count("\n") + 1))

    def lint(self, arches, *options):
        """Each case's findings. Every compiler error must be explained by one."""
        result = tl_atomic(
            "--format=json",
            f"--arch={','.join(arches)}",
            *options,
            self.path,
            "--",
            *self.flags,
            status=None,
        )
        assert result.returncode in (0, 1), json.loads(result.stdout)["errors"][:5]
        found = {key: [] for key in self.keys.values()}
        for finding in json.loads(result.stdout)["findings"]:
            found[self.keys[finding["line"]]].append(finding)
        return found

    def compile(self, arch, output="-cubin", status=0):
        return nvcc(
            output,
            f"-arch={arch}",
            "-w",
            "-Xptxas=-O0",
            "-Xcudafe",
            "--error_limit=100000",
            *self.flags,
            self.path,
            "-o",
            self.path.with_suffix(".out"),
            status=status,
        )

    def rejected(self, arch):
        """The cases that nvcc's front end rejects, also inside a template."""
        name = re.escape(str(self.path))
        errors = self.compile(arch, "-ptx", status=None).stderr
        lines = re.findall(
            rf"^{name}\((\d+)\): error|at line (\d+) of {name}", errors, re.MULTILINE
        )
        return {self.keys[int(direct or nested)] for direct, nested in lines}

    def fix(self, arches, *options):
        """Fixes every finding, and checks that a second run has nothing to do."""
        command = (
            "--fix",
            f"--arch={','.join(arches)}",
            *options,
            self.path,
            "--",
            *self.flags,
        )
        tl_atomic(*command)
        fixed = self.path.read_text()
        tl_atomic(*command)
        assert self.path.read_text() == fixed
