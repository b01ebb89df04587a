"""Traces a line of CUDA source back through edits, and to the Python program."""

import difflib
import re
from collections.abc import Sequence

from tl_atomic.tilelang._program import Line

_LINE_DIRECTIVE = re.compile(r'#line (\d+) "(.*)"')


class Edit:
    """Pairs the lines of a text with those it had before a callback or a fix."""

    def __init__(self, before: Sequence[str], after: Sequence[str]) -> None:
        self._before = ["".join(line.split()) for line in before]
        self._after = ["".join(line.split()) for line in after]
        matcher = difflib.SequenceMatcher(None, self._before, self._after)
        self._blocks = [
            (range(start, end), range(new_start, new_end))
            for _, start, end, new_start, new_end in matcher.get_opcodes()
        ]

    def index_before(self, index: int) -> int | None:
        """Where the line was. A line that the edit added was nowhere."""
        old, new = next(block for block in self._blocks if index in block[1])
        if len(old) == len(new):
            return old[new.index(index)]
        candidates = self._before[old.start : old.stop]
        alike = difflib.get_close_matches(self._after[index], candidates, n=1)
        return old[candidates.index(alike[0])] if alike else None


class PythonLines:
    """Finds origins in `annotated`, the generator's output with #line directives."""

    def __init__(self, source: str, annotated: str) -> None:
        statements = []
        self._origins: list[Line | None] = []
        origin = None
        for text in annotated.split("\n"):
            if directive := _LINE_DIRECTIVE.match(text):
                is_python = not directive[2].startswith("<tilelang")
                origin = Line(directive[2], int(directive[1])) if is_python else None
            else:
                statements.append(text)
                self._origins.append(origin)
        self._edit = Edit(statements, source.split("\n"))

    def origin(self, line: int) -> Line | None:
        index = self._edit.index_before(line - 1)
        return None if index is None else self._origins[index]
