"""Replaces attributes of TileLang's classes and modules, reversibly."""

import contextlib
import inspect
from collections.abc import Iterator


@contextlib.contextmanager
def replaced(owner: object, name: str, value: object) -> Iterator[None]:
    """Sets an attribute, which need not exist yet, until the context ends."""
    absent = object()
    original = inspect.getattr_static(owner, name, absent)
    setattr(owner, name, value)
    try:
        yield
    finally:
        if original is absent:
            delattr(owner, name)
        else:
            setattr(owner, name, original)
