"""Analyses one kernel's source, and fixes, raises or warns as the mode says."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from tl_atomic import _command
from tl_atomic.tilelang import _source, _target

Mode = Literal["error", "warn", "fix"]

_MAX_FAULTS_SHOWN = 5
# These races are in the Python program, and their fixes only guess its meaning.
_PROGRAMS_OWN_FAULTS = frozenset(
    f"tl-atomic-{check}"
    for check in ("barrier", "lock", "lost-update", "repeated-update")
)


class AtomicError(RuntimeError):
    """A kernel has a faulty atomic, and was not compiled."""

    __module__ = "tl_atomic.tilelang"


class AtomicWarning(UserWarning):
    """A kernel has a faulty atomic, or could not be analysed."""

    __module__ = "tl_atomic.tilelang"


@dataclass(frozen=True)
class Checker:
    mode: Mode
    checks: str | None

    def check(
        self,
        source: str,
        target: Any,
        flags: Sequence[str],
        annotate: Callable[[], str] = str,
        launches: Sequence[str] = (),
    ) -> str:
        """Returns the source to compile.

        `annotate` gives a copy of the source with #line directives, if it can.
        """
        if not _source.may_use_atomics(source, flags):
            return source
        options = [f"--arch={_target.architecture(target)}", *launches]
        if self.checks is not None:
            options.append(f"--checks={self.checks}")
        try:
            result, findings = self._analyse(
                source, options, [*_target.own_flags(), *flags]
            )
        except _command.AnalysisError as error:
            kernel = _source.kernel_at(source, source.count("\n") + 1)
            self._report(
                _command.AnalysisError(f"kernel '{kernel}' was not checked: {error}")
            )
            return source
        if findings:
            self._report(AtomicError(self._describe(findings, result, annotate())))
        return source if result == source else _locate_runtime(result)

    def _analyse(
        self, source: str, options: Sequence[str], flags: Sequence[str]
    ) -> tuple[str, list[_command.Finding]]:
        if self.mode == "fix":
            # The fixes that are unsafe elsewhere change what the generated code
            # does into what the Python program asked for.
            fixed = _command.analyse(
                source, [*options, "--fix", "--unsafe-fixes"], flags
            )
            if _PROGRAMS_OWN_FAULTS.isdisjoint(fixed.checks):
                return fixed.source, fixed.findings
        return source, _command.analyse(source, options, flags).findings

    def _report(self, error: Exception) -> None:
        if self.mode != "warn":
            raise error from None
        # The caller is TileLang's code generator, which tells the user nothing.
        warnings.warn(str(error), AtomicWarning, stacklevel=1)

    def _describe(
        self, findings: Sequence[_command.Finding], source: str, annotated: str
    ) -> str:
        # One Python statement often becomes many calls.
        faults = list(
            dict.fromkeys(
                f"{_place(finding, source, annotated)}: {finding.message} "
                f"[{finding.check}]\n  {self._remedy(finding)}"
                for finding in findings
            )
        )
        if (hidden := len(faults) - _MAX_FAULTS_SHOWN) > 0:
            faults[_MAX_FAULTS_SHOWN:] = [f"and {hidden} more"]
        return "\n".join(faults)

    def _remedy(self, finding: _command.Finding) -> str:
        if finding.check in _PROGRAMS_OWN_FAULTS:
            return f"Change the program; see 'tl-atomic --explain {finding.check}'."
        if finding.fixable and not finding.header and self.mode != "fix":
            return 'tl_atomic.tilelang.enable(mode="fix") compiles a corrected kernel.'
        return f"There is no automatic fix; see 'tl-atomic --explain {finding.check}'."


def _place(finding: _command.Finding, source: str, annotated: str) -> str:
    if finding.header:
        return f"{finding.header}:{finding.line}"
    kernel = _source.kernel_at(source, finding.line)
    place = f"kernel '{kernel}'" if kernel else "imported source"
    if buffer := _source.buffer_at(source, finding.line, finding.column):
        place += f", buffer {buffer}"
    if origin := _source.python_line(source, finding.line, annotated):
        place = f"{origin}: {place}"
    return place


def _locate_runtime(source: str) -> str:
    """Includes the runtime by its path, since a callback can add no flag.

    TileLang also caches binaries by their source text, hence the fingerprint.
    """
    header = "tl_atomic/atomic.cuh"
    return source.replace(
        f"#include <{header}>",
        f'#include "{_command.include_dir() / header}" // {_command.fingerprint()}',
    )
