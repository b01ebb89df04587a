"""Wraps TileLang's global functions, reversibly."""

from collections.abc import Callable
from typing import Any


class Slot:
    """One of TileLang's global names, which holds a single function.

    `callback` takes the function that it displaced, then TileLang's arguments.
    """

    def __init__(self, name: str, callback: Callable[..., Any]) -> None:
        self._name = name
        self._callback = callback
        self._ours: Any = None
        self._displaced: Any = None

    def _is_ours(self, function: Any) -> bool:
        return function is not None and function.same_as(self._ours)

    def take(self) -> None:
        """Takes the slot, also from a function that was registered since."""
        import tvm_ffi

        displaced = tvm_ffi.get_global_func(self._name, allow_missing=True)
        if self._is_ours(displaced):
            return

        def chained(*args: Any) -> Any:
            return self._callback(displaced, *args)

        tvm_ffi.register_global_func(self._name, chained, override=True)
        self._ours = tvm_ffi.get_global_func(self._name)
        self._displaced = displaced

    def give_back(self) -> None:
        import tvm_ffi

        if not self._is_ours(tvm_ffi.get_global_func(self._name, allow_missing=True)):
            return
        if self._displaced is None:
            tvm_ffi.remove_global_func(self._name)
        else:
            tvm_ffi.register_global_func(self._name, self._displaced, override=True)
