"""Finds, explains and fixes faulty CUDA atomics.

`tl_atomic.check(source)` checks a string of CUDA, and
`tl_atomic.tilelang.enable()` the kernels that TileLang compiles.
"""

from tl_atomic import tilelang
from tl_atomic._check import Report, check
from tl_atomic._command import AnalysisError, Finding, Remark, command_path, include_dir

__all__ = [
    "AnalysisError",
    "Finding",
    "Remark",
    "Report",
    "check",
    "command_path",
    "include_dir",
    "tilelang",
]
