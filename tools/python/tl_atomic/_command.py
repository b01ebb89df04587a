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
from typing import Any


@dataclass(frozen=True)
class Remark:
    message: str
    header: str | None
    """The file that it is about, unless that is the analysed source."""
    line: int | None
    column: int | None


class AnalysisError(RuntimeError):
    """The analysis could not be done, so nothing is known about the code."""

    __module__ = "tl_atomic"

    errors: Sequence[Remark] = ()
    """The causes, if the command got as far as to report them."""


@dataclass(frozen=True)
class Finding:
    check: str
    message: str
    fixable: bool
    header: str | None
    """The file that holds the fault, unless it is the analysed source."""
    line: int
    column: int
    fix_is_safe: bool = False
    notes: tuple[Remark, ...] = ()


@dataclass(frozen=True)
class Result:
    source: str
    """As the command leaves it."""
    findings: list[Finding]
    checks: list[str]
    """Those whose fixes were applied."""
    unjudged: tuple[Remark, ...] = ()


@functools.cache
def command_path() -> Path:
    """The command that was installed with this package, else the one on PATH."""
    bundled = Path(__file__).parent / "_native/bin/tl-atomic"
    if bundled.exists():
        return bundled
    if found := shutil.which("tl-atomic"):
        return Path(found).absolute()
    raise AnalysisError("the tl-atomic command is not on PATH")


def _remark(entry: Any, source: Path | None) -> Remark:
    file = entry.get("file")
    return Remark(
        message=entry["message"],
        header=None if not file or Path(file).resolve() == source else file,
        line=entry.get("line"),
        column=entry.get("column"),
    )


def _errors(report: str, source: Path | None) -> list[Remark]:
    """Those of a JSON report. A run that could not start prints none."""
    try:
        return [_remark(entry, source) for entry in json.loads(report)["errors"]]
    except ValueError:
        return []


def _located(error: Remark) -> str:
    if error.line is None:
        return error.message
    place = f"{error.header}:" if error.header else "line "
    return f"{place}{error.line}: {error.message}"


def _run(*arguments: str | Path, source: Path | None = None) -> str:
    result = subprocess.run(
        [command_path(), *arguments],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if result.returncode in (0, 1):
        return result.stdout
    errors = _errors(result.stdout, source)
    failure = AnalysisError(
        "; ".join(dict.fromkeys(map(_located, errors)))
        or result.stderr.strip()
        or f"tl-atomic ended with status {result.returncode}"
    )
    failure.errors = errors
    raise failure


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


def _finding(entry: Any, source: Path) -> Finding:
    return Finding(
        check=entry["check"],
        message=entry["message"],
        fixable=entry["fix"] is not None,
        header=_remark(entry, source).header,
        line=entry["line"],
        column=entry["column"],
        fix_is_safe=entry["fix"] is not None and entry["fix"]["safety"] == "safe",
        notes=tuple(_remark(note, source) for note in entry["notes"]),
    )


def analyse(source: str, options: Sequence[str], flags: Sequence[str]) -> Result:
    with tempfile.TemporaryDirectory(prefix="tl-atomic-") as folder:
        path = Path(folder).resolve() / "kernel.cu"
        path.write_bytes(source.encode())
        words = ["--format=json", "--edit-named-only", *options, str(path)]
        report = json.loads(_run(*words, "--", *flags, source=path))
        return Result(
            path.read_bytes().decode(),
            [_finding(entry, path) for entry in report["findings"]],
            report["fixed_checks"],
            tuple(_remark(entry, path) for entry in report["unjudged"]),
        )
