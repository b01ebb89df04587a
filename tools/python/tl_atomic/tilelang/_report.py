"""Tells the user: by an exception, by a warning at their line, or in the log."""

import logging
import warnings
from collections.abc import Iterable
from typing import Any, NamedTuple

from tl_atomic._command import AnalysisError
from tl_atomic.tilelang._program import Line

_MAX_SHOWN = 5


class AtomicError(RuntimeError):
    """A kernel has a faulty atomic or a race, and was not compiled."""

    __module__ = "tl_atomic.tilelang"


class AtomicWarning(UserWarning):
    """A kernel has a fault or was not checked, or TileLang's release is unknown."""

    __module__ = "tl_atomic.tilelang"


# What stops a compilation. The user's filters may turn a warning into an error.
REFUSALS = (AtomicError, AtomicWarning, AnalysisError)


class Notice(NamedTuple):
    line: Line | None
    text: str

    def __str__(self) -> str:
        if self.line is None:
            return self.text
        return f"{self.line.file}:{self.line.number}: {self.text}"


_warned: dict[Any, Any] = {}
_logged: set[Notice] = set()


def summary(notices: Iterable[object]) -> str:
    # One Python statement often becomes many calls.
    texts = list(dict.fromkeys(map(str, notices)))
    if (hidden := len(texts) - _MAX_SHOWN) > 0:
        texts[_MAX_SHOWN:] = [f"and {hidden} more"]
    return "\n".join(texts)


def warn(*notices: Notice) -> None:
    for line, text in dict.fromkeys(notices):
        file, number = line or ("<tilelang>", 0)
        warnings.warn_explicit(text, AtomicWarning, file, number, registry=_warned)


def log_once(*notices: Notice) -> None:
    """Not a warning, which would fail programs that treat warnings as errors."""
    for notice in notices:
        if notice not in _logged:
            _logged.add(notice)
            logging.getLogger("tl_atomic").warning("%s", notice)
