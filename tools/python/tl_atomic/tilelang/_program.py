"""Remembers which Python program each thread is compiling, and where it is."""

import contextlib
import dataclasses
import inspect
import sys
import traceback
from collections.abc import Iterator
from contextvars import ContextVar
from types import CodeType
from typing import Any, NamedTuple

_LIBRARIES = sys.stdlib_module_names | {"tilelang", "tl_atomic", "tvm", "tvm_ffi"}


class Line(NamedTuple):
    file: str
    number: int


@dataclasses.dataclass(frozen=True)
class Program:
    function: CodeType | None = None
    compile_flags: Any = None


_current: ContextVar[Program | None] = ContextVar("program", default=None)


def current() -> Program:
    return _current.get() or Program()


@contextlib.contextmanager
def compiling(definition: Any, compile_flags: Any = None) -> Iterator[None]:
    """`definition` is what `@T.prim_func` or `@tilelang.jit` made of a function.

    The outermost one counts: a jitted function's inner one is mostly `main`.
    """
    function = inspect.unwrap(getattr(definition, "orig_func", definition))
    code = current().function or getattr(function, "__code__", None)
    token = _current.set(Program(code, compile_flags))
    try:
        yield
    finally:
        _current.reset(token)


def caller() -> Line | None:
    """The user's innermost line on this thread's stack. A pool's thread has none."""
    for frame, number in traceback.walk_stack(inspect.currentframe()):
        if frame.f_globals.get("__name__", "").partition(".")[0] not in _LIBRARIES:
            return Line(frame.f_code.co_filename, number)
    return None
