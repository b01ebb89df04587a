"""Decides whether the hook can work with the installed TileLang."""

import contextlib
import re
from collections.abc import Iterator

from tl_atomic._command import AnalysisError
from tl_atomic.tilelang import _program, _report

_KNOWN = (
    "0.1.7",
    *(f"0.1.7.post{post}" for post in (1, 2, 3)),
    *(f"0.1.{patch}" for patch in range(8, 17)),
)
_REMEDY = f"pip install 'tilelang>={_KNOWN[0]},<={_KNOWN[-1]}'"


@contextlib.contextmanager
def vetted() -> Iterator[None]:
    """Surrounds the hook's installation, which fails on a part that is missing."""
    import tilelang

    # A build from source adds its commit, as in 0.1.16+cuda.git1234567.
    release = tilelang.__version__.partition("+")[0]
    if re.match(r"0\.1\.[0-6]\b", release):
        raise AnalysisError(
            f"the hook needs TileLang {_KNOWN[0]} or later, and this is {release}; "
            f"run: {_REMEDY}"
        )
    try:
        yield
    except (AttributeError, ImportError) as error:
        raise AnalysisError(
            f"the hook cannot work with TileLang {release} ({error}); "
            f"upgrade tl-atomic, or run: {_REMEDY}"
        ) from error
    if release not in _KNOWN:
        text = (
            f"the hook does not know TileLang {release}, whose caches may serve a "
            f"kernel unchecked; upgrade tl-atomic, or run: {_REMEDY}"
        )
        _report.warn(_report.Notice(_program.caller(), text))
