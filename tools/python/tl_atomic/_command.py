"""Finds the tl-atomic command, runs it on source text and reads its report."""

import functools
import hashlib
import json
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


class AnalysisError(RuntimeError):
    """The analysis could not be done, so nothing is known about the code."""

    __module__ = "tl_atomic"


@dataclass(frozen=True)
class Finding:
    check: str
    message: str
    fixable: bool
    header: str | None
    """The file that holds the fault, unless it is the analysed source."""
    line: int
    column: int


@dataclass(frozen=True)
class Result:
    source: str
    """As the command leaves it."""
    findings: list[Finding]
    checks: list[str]
    """Those whose fixes were applied."""


@functools.cache
def command_path() -> Path:
    """The command that was installed with this package, else the one on PATH."""
    bundled = Path(__file__).parent / "_native/bin/tl-atomic"
    if bundled.exists():
        return bundled
    if found := shutil.which("tl-atomic"):
        return Path(found).absolute()
    raise AnalysisError("the tl-atomic command is not on PATH")


def _errors(report: str) -> str:
    """The messages in a JSON report. A run that could not start prints none."""
    try:
        errors = json.loads(report)["errors"]
    except ValueError:
        return ""
    return "; ".join(dict.fromkeys(error["message"] for error in errors))


def _run(*arguments: str | Path) -> str:
    result = subprocess.run(
        [command_path(), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if result.returncode not in (0, 1):
        raise AnalysisError(
            _errors(result.stdout)
            or result.stderr.strip()
            or f"tl-atomic ended with status {result.returncode}"
        )
    return result.stdout


@functools.cache
def include_dir() -> Path:
    """The folder that holds <tl_atomic/atomic.cuh>."""
    return Path(_run("--print-include-dir").strip())


@functools.cache
def fingerprint() -> str:
    """A digest that changes whenever the checks or the runtime do."""
    digest = hashlib.sha256(command_path().read_bytes())
    for header in sorted((include_dir() / "tl_atomic").rglob("*.cuh")):
        digest.update(header.read_bytes())
    return digest.hexdigest()[:16]


def analyse(source: str, options: Sequence[str], flags: Sequence[str]) -> Result:
    with tempfile.TemporaryDirectory(prefix="tl-atomic-") as folder:
        path = Path(folder).resolve() / "kernel.cu"
        path.write_text(source, encoding="utf-8")
        report = json.loads(_run("--format=json", *options, path, "--", *flags))
        findings = [
            Finding(
                check=entry["check"],
                message=entry["message"],
                fixable=entry["fix"] is not None,
                header=None if Path(entry["file"]).resolve() == path else entry["file"],
                line=entry["line"],
                column=entry["column"],
            )
            for entry in report["findings"]
        ]
        return Result(
            path.read_text(encoding="utf-8"), findings, report["fixed_checks"]
        )
