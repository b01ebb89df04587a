"""Checks, and optionally fixes, each kernel that TileLang compiles.

    import tl_atomic
    tl_atomic.tilelang.enable(mode="fix")

TileLang itself is imported only by `enable`.
"""

from tl_atomic.tilelang._check import Mode
from tl_atomic.tilelang._hook import Hook, disable, enable
from tl_atomic.tilelang._report import AtomicError, AtomicWarning

__all__ = ["AtomicError", "AtomicWarning", "Hook", "Mode", "disable", "enable"]
