"""Checks CUDA source text, as CuPy, cuda-python and notebooks hold it."""

from collections.abc import Sequence
from dataclasses import dataclass

from tl_atomic._command import Finding, Remark, analyse


@dataclass(frozen=True)
class Report:
    findings: list[Finding]
    """At their places in the source that was given."""
    fixed: str
    """The source with the fixes applied."""
    remaining: list[Finding]
    """The findings of the fixed source."""
    unjudged: list[Remark]
    """The atomics that were not judged, as in a template with no instantiation."""


def check(
    source: str,
    *,
    arch: str | int | Sequence[str | int] | None = None,
    options: Sequence[str] = (),
    nvrtc: bool = False,
    strict: bool = False,
    advice: bool = False,
    unsafe_fixes: bool = False,
    runtime: bool = True,
) -> Report:
    """Finds and fixes the faulty atomics in `source`. No file is changed.

    `options` are the compiler's, and `arch` stands in for the targets that they
    name. With `runtime=False`, no fix needs <tl_atomic/atomic.cuh>.

    Raises AnalysisError if the source cannot be read to its end.
    """
    if isinstance(options, str):
        raise TypeError("options must be a sequence of flags, not one string")
    switches = {
        "--nvrtc": nvrtc,
        "--strict": strict,
        "--advice": advice,
        "--no-runtime": not runtime,
    }
    words = [name for name, is_on in switches.items() if is_on]
    if arch is not None:
        targets = [arch] if isinstance(arch, str | int) else arch
        words += [f"--arch={target}" for target in targets]

    before = after = analyse(source, words, options)
    if any(
        each.fix_is_safe or (unsafe_fixes and each.fixable) for each in before.findings
    ):
        words += ["--fix", "--unsafe-fixes"] if unsafe_fixes else ["--fix"]
        after = analyse(source, words, options)
    return Report(before.findings, after.source, after.findings, list(before.unjudged))
