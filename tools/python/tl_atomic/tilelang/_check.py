"""Analyses one kernel's source, and fixes, raises or warns as the mode says."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from tl_atomic import _command
from tl_atomic.tilelang import _report
from tl_atomic.tilelang._describe import Describer

Mode = Literal["error", "warn", "fix"]

# Ends a source that was compiled in spite of a warning, for a cache hit to see.
WARNED = "// tl-atomic warned about this kernel."
# These races are in the Python program, and their fixes only guess its meaning.
_PROGRAMS_OWN_FAULTS = frozenset(
    f"tl-atomic-{check}"
    for check in ("barrier", "lock", "lost-update", "repeated-update")
)


@dataclass(frozen=True)
class Checker:
    mode: Mode
    checks: str | None

    def check(
        self,
        source: str,
        options: Sequence[str],
        flags: Sequence[str],
        annotate: Callable[[], str],
    ) -> str:
        """Returns the source to compile.

        `annotate` gives the generator's output with #line directives, if it can.
        """
        if self.checks is not None:
            options = [*options, f"--checks={self.checks}"]
        try:
            result = self._analyse(source, options, flags)
        except _command.AnalysisError as error:
            failures = Describer(source, annotate()).failure(error)
            return self._refuse(source, _command.AnalysisError, failures)
        if not result.findings and not result.checks:
            return source
        describe = Describer(result.source, annotate())
        if result.findings:
            faults = (describe.fault(f, self._would_fix(f)) for f in result.findings)
            return self._refuse(source, _report.AtomicError, faults)
        _report.log_once(*describe.fixes(source, result.checks))
        return _locate_runtime(result.source)

    def _analyse(
        self, source: str, options: Sequence[str], flags: Sequence[str]
    ) -> _command.Result:
        if self.mode == "fix":
            # The fixes that are unsafe elsewhere change what the generated code
            # does into what the Python program asked for.
            fixed = _command.analyse(
                source, [*options, "--fix", "--unsafe-fixes"], flags
            )
            if _PROGRAMS_OWN_FAULTS.isdisjoint(fixed.checks):
                return fixed
        return _command.analyse(source, options, flags)

    def _would_fix(self, finding: _command.Finding) -> bool:
        """Whether a change of mode to "fix" is a way out."""
        return (
            self.mode != "fix"
            and finding.fixable
            and not finding.header
            and finding.check not in _PROGRAMS_OWN_FAULTS
        )

    def _refuse(
        self, source: str, error: type[Exception], notices: Iterable[_report.Notice]
    ) -> str:
        if self.mode != "warn":
            raise error(_report.summary(notices)) from None
        _report.warn(*notices)
        return f"{source}\n{WARNED}\n"


def _locate_runtime(source: str) -> str:
    """Includes the runtime by its path, since a callback can add no flag.

    TileLang also caches binaries by their source text, hence the fingerprint.
    """
    header = "tl_atomic/atomic.cuh"
    return source.replace(
        f"#include <{header}>",
        f'#include "{_command.include_dir() / header}" // {_command.fingerprint()}',
    )
