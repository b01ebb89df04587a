"""Shows the findings that the autotuner would only write to its log."""

import contextlib
from typing import Any

from tl_atomic.tilelang import _program, _report
from tl_atomic.tilelang._patch import replaced

# For each tuning under way, what was refused. Its pool's threads add to the list.
_refusals: dict[object, list[Exception]] = {}


def note(error: Exception) -> None:
    for errors in list(_refusals.values()):
        errors.append(error)


def install(undo: contextlib.ExitStack) -> None:
    from tilelang.autotuner import AutoTuner

    plain_run = AutoTuner.run

    def run(*args: Any, **options: Any) -> Any:
        tuning = object()
        errors = _refusals[tuning] = []
        try:
            result = plain_run(*args, **options)
        except RuntimeError as failure:
            if not errors or isinstance(failure, _report.REFUSALS):
                raise
            raise type(errors[0])(_report.summary(errors)) from failure
        finally:
            del _refusals[tuning]
        if errors:
            text = f"the autotuner left out {len(errors)} of its configurations:"
            _report.warn(
                _report.Notice(_program.caller(), f"{text}\n{_report.summary(errors)}")
            )
        return result

    undo.enter_context(replaced(AutoTuner, "run", run))
