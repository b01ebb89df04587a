"""TileLang programs. Each folds the rows of `values` into `totals`.

Import this only inside a test that is marked `tilelang`.
"""

import tilelang
import tilelang.language as T

ROWS = 16
TILE = (32, 64)


def target(arch="sm_90a"):
    return tilelang.tvm.target.Target({"kind": "cuda", "arch": arch})


def generate(program, arch="sm_90a"):
    """The program's CUDA source. This needs no GPU."""
    with target(arch) as cuda:
        return tilelang.lower(program, target=cuda).kernel_source


def scalar(operation, dtype, **options):
    """One atomic a thread."""
    update = getattr(T, f"atomic_{operation}")

    @T.prim_func
    def fold(values: T.Tensor((ROWS, 128), dtype), totals: T.Tensor((128,), dtype)):
        with T.Kernel(ROWS, threads=128) as row:
            column = T.get_thread_binding()
            update(totals[column], values[row, column], **options)

    return fold


def clears_then_adds(rows):
    """The first block clears the totals, which races unless it is the only one."""

    @T.prim_func
    def fold(values: T.Tensor((rows, 128), "int32"), totals: T.Tensor((128,), "int32")):
        with T.Kernel(rows, threads=128) as row:
            column = T.get_thread_binding()
            if row == 0:
                totals[column] = 0
            T.atomic_add(totals[column], values[row, column])

    return fold


def counts_plainly():
    """Every block adds to the count, which only the launch shows."""

    @T.prim_func
    def fold(count: T.Tensor((128,), "int32"), totals: T.Tensor((128,), "int32")):
        with T.Kernel(ROWS, threads=128):
            column = T.get_thread_binding()
            count[column] += 1
            T.atomic_add(totals[column], 1)

    return fold


def returning_add(dtype):
    """Also replaces each value with the total that it was added to."""

    @T.prim_func
    def fold(values: T.Tensor((ROWS, 128), dtype), totals: T.Tensor((128,), dtype)):
        with T.Kernel(ROWS, threads=128) as row:
            column = T.get_thread_binding()
            values[row, column] = T.atomic_add(
                totals[column], values[row, column], return_prev=True
            )

    return fold


def fragment_add(dtype, value_dtype):
    """A parallel loop over a fragment, which TileLang makes vector atomics of."""

    @T.prim_func
    def fold(
        values: T.Tensor((ROWS * TILE[0], TILE[1]), value_dtype),
        totals: T.Tensor(TILE, dtype),
    ):
        with T.Kernel(ROWS, threads=128) as row:
            fragment = T.alloc_fragment(TILE, value_dtype)
            T.copy(values[row * TILE[0], 0], fragment)
            for i, j in T.Parallel(*TILE):
                T.atomic_add(totals[i, j], fragment[i, j])

    return fold


def pair_add(dtype, value_dtype):
    """An explicit two-lane atomic."""

    @T.prim_func
    def fold(
        values: T.Tensor((ROWS, 256), value_dtype), totals: T.Tensor((256,), dtype)
    ):
        with T.Kernel(ROWS, threads=128) as row:
            column = T.get_thread_binding() * 2
            T.atomic_addx2(totals[column], values[row, column])

    return fold


def tma_add(dtype):
    """A bulk reduction from shared memory."""

    @T.prim_func
    def fold(
        values: T.Tensor((ROWS * TILE[0], TILE[1]), dtype),
        totals: T.Tensor(TILE, dtype),
    ):
        with T.Kernel(ROWS, threads=128) as row:
            tile = T.alloc_shared(TILE, dtype)
            T.copy(values[row * TILE[0], 0], tile)
            T.atomic_add(totals[0, 0], tile, use_tma=True)

    return fold


def copy():
    """No atomic at all: the last row to finish wins."""

    @T.prim_func
    def fold(values: T.Tensor((ROWS, 128), "int16"), totals: T.Tensor((128,), "int16")):
        with T.Kernel(ROWS, threads=128) as row:
            T.copy(values[row, :], totals)

    return fold
