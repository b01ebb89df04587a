"""Checks, and optionally fixes, the atomics of each kernel that TileLang compiles.

    import tl_atomic
    tl_atomic.tilelang.enable(mode="fix")

TileLang itself is imported only by `enable`.
"""

from tl_atomic.tilelang._check import AtomicError, AtomicWarning, Mode
from tl_atomic.tilelang._hook import Hook, disable, enable

__all__ = ["AtomicError", "AtomicWarning", "Hook", "Mode", "disable", "enable"]
