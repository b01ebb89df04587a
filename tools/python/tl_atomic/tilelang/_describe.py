"""Words findings, fixes and parse errors in terms of the Python program."""

from collections.abc import Iterator, Sequence

from tl_atomic._command import AnalysisError, Finding
from tl_atomic.tilelang import _advice, _program, _source
from tl_atomic.tilelang._lines import Edit, PythonLines
from tl_atomic.tilelang._program import Line
from tl_atomic.tilelang._report import Notice


class Describer:
    def __init__(self, source: str, annotated: str) -> None:
        self._source = source
        self._lines = source.split("\n")
        self._python = PythonLines(source, annotated)

    def fault(self, finding: Finding, is_fixable: bool) -> Notice:
        line, buffer = None, None
        if not finding.header:
            line = finding.line
            buffer = _source.buffer_at(self._source, line, finding.column)
        fault, advice = _advice.explain(finding, buffer.dtype if buffer else None)
        text = f"{fault} [{finding.check}]\n  {advice}"
        if finding.header:
            text = f"{finding.header}:{finding.line}: {text}"
        if is_fixable:
            text += '\n  Or let tl_atomic.tilelang.enable(mode="fix") correct it.'
        text += "".join(f"\n  {note}" for note in self._other_ends(finding))
        return self._at(line, buffer, text)

    def fixes(self, original: str, checks: Sequence[str]) -> Iterator[Notice]:
        """One notice for each statement that differs from `original`."""
        old_lines = original.split("\n")
        edit = Edit(old_lines, self._lines)
        for index, new in enumerate(self._lines):
            old_index = edit.index_before(index)
            old = "" if old_index is None else old_lines[old_index]
            if new.split() == old.split() or not new.strip() or new.startswith("#"):
                continue
            before, after = _source.calls(old), _source.calls(new)
            gone = [name for name in before if name not in after]
            come = [name for name in after if name not in before]
            if gone and come:
                column, change = after[come[0]], f"{gone[0]} became {come[0]}"
            else:
                column, change = 1, f"wrote `{new.strip()}`"
            buffer = _source.buffer_at(self._source, index + 1, column)
            yield self._at(index + 1, buffer, f"fixed: {change} [{', '.join(checks)}]")

    def failure(self, error: AnalysisError) -> Iterator[Notice]:
        if not error.errors:
            yield self._at(None, None, f"not checked: {error}")
        for cause in error.errors:
            line = None if cause.header else cause.line
            text = f"not checked: {cause.message}"
            if line:
                statement = self._lines[line - 1].strip()
                text += f"\n  Line {line} of the generated source: {statement}"
            elif cause.header:
                text += f"\n  In {cause.header}" + (
                    f":{cause.line}" if cause.line else ""
                )
            yield self._at(line, None, text)

    def _other_ends(self, finding: Finding) -> Iterator[Notice]:
        """The notes that are about another Python statement, such as a race's."""
        own = None if finding.header else self._python.origin(finding.line)
        for note in finding.notes:
            if note.line and not note.header:
                origin = self._python.origin(note.line)
                if origin not in (None, own):
                    yield Notice(origin, note.message)

    def _at(self, line: int | None, buffer: _source.Buffer | None, text: str) -> Notice:
        """Puts the nearest known place in the Python program before the text."""
        names = []
        origin = self._python.origin(line) if line else None
        if origin is None and (function := _program.current().function):
            origin = Line(function.co_filename, function.co_firstlineno)
            names.append(f"function '{function.co_name}'")
        kernel = _source.kernel_at(self._source, line or len(self._lines))
        names.append(f"kernel '{kernel}'" if kernel else "imported source")
        if buffer:
            dtype = f" ({buffer.dtype})" if buffer.dtype else ""
            names.append(f"buffer '{buffer.name}'{dtype}")
        return Notice(origin or _program.caller(), f"{', '.join(names)}: {text}")
