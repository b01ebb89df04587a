"""Finds, explains and fixes faulty CUDA atomics.

`tl_atomic.tilelang.enable()` checks the kernels that TileLang compiles.
"""

from tl_atomic import tilelang
from tl_atomic._command import AnalysisError, command_path, include_dir

__all__ = ["AnalysisError", "command_path", "include_dir", "tilelang"]
