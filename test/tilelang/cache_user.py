"""Asks for a faulty kernel once for each argument, and prints what came as JSON.

python cache_user.py plain:jit error:compile
"""

import contextlib
import json
import sys
import warnings
from unittest import mock

import tilelang
import tilelang.language as T

import tl_atomic
from support import kernels
from tl_atomic import _command


def ordered_add(dtype):
    @T.prim_func
    def main(values: T.Tensor((4, 32), dtype), totals: T.Tensor((32,), dtype)):
        with T.Kernel(4, threads=32) as row:
            column = T.get_thread_binding()
            T.atomic_add(totals[column], values[row, column], memory_order="release")

    return main


def request(mode, way):
    hook = tl_atomic.tilelang
    with contextlib.nullcontext() if mode == "plain" else hook.enable(mode):
        try:
            if way == "jit":
                kernel = tilelang.jit(target=kernels.target())(ordered_add)("int32")
            else:
                kernel = tilelang.compile(ordered_add("int32"), target=kernels.target())
        except hook.AtomicError as error:
            return {"outcome": "refused", "error": str(error)}
    is_fixed = "tl_atomic::" in kernel.get_kernel_source()
    return {"outcome": "fixed" if is_fixed else "as written"}


def observe(step):
    compiler = tilelang.JITKernel._compile_and_create_adapter
    with (
        warnings.catch_warnings(record=True) as caught,
        mock.patch.object(_command, "analyse", wraps=_command.analyse) as analyse,
        mock.patch.object(
            tilelang.JITKernel, compiler.__name__, autospec=True, side_effect=compiler
        ) as compile_kernel,
    ):
        warnings.simplefilter("ignore")
        warnings.simplefilter("always", tl_atomic.tilelang.AtomicWarning)
        result = request(*step.split(":"))
    return {
        **result,
        "analysed": analyse.called,
        "compiled": compile_kernel.called,
        "warnings": [[w.filename, w.lineno, str(w.message)] for w in caught],
    }


if __name__ == "__main__":
    print(json.dumps({step: observe(step) for step in sys.argv[1:]}))
