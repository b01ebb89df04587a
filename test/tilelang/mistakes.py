"""TileLang programs that are wrong, most of them unless they are `mended`.

The mended form is what the hook's advice asks for. Import this only inside a
test that is marked `tilelang`.
"""

import tilelang.language as T

ROWS = 16
COLUMNS = 128


def first_block_clears(mended):
    @T.prim_func
    def total(
        x: T.Tensor((ROWS, COLUMNS), "float32"), out: T.Tensor((COLUMNS,), "float32")
    ):
        with T.Kernel(ROWS, threads=COLUMNS) as b:
            if not mended:  # noqa: SIM102
                if b == 0:
                    for i in T.Parallel(COLUMNS):
                        out[i] = 0
            T.sync_threads()
            for i in T.Parallel(COLUMNS):
                T.atomic_add(out[i], x[b, i])

    return total


def blocks_add_plainly(mended):
    @T.prim_func
    def total(
        x: T.Tensor((ROWS, COLUMNS), "float32"), out: T.Tensor((COLUMNS,), "float32")
    ):
        with T.Kernel(ROWS, threads=COLUMNS) as b:
            for i in T.Parallel(COLUMNS):
                if mended:
                    T.atomic_add(out[i], x[b, i])
                else:
                    out[i] += x[b, i]

    return total


def reads_a_shared_count_early(mended):
    @T.prim_func
    def count(
        x: T.Tensor((ROWS, COLUMNS), "int32"), out: T.Tensor((ROWS, COLUMNS), "int32")
    ):
        with T.Kernel(1, threads=COLUMNS):
            t = T.get_thread_binding()
            counts = T.alloc_shared((COLUMNS,), "int32")
            counts[t] = 0
            T.sync_threads()
            if mended:
                for row in T.serial(ROWS):
                    if x[0, t] > 0:
                        T.atomic_add(counts[t], x[row, t])
                    T.sync_threads()
                    if x[0, t] > 0:
                        out[row, t] = counts[COLUMNS - 1 - t]
                    T.sync_threads()
            elif x[0, t] > 0:
                for row in T.serial(ROWS):
                    T.atomic_add(counts[t], x[row, t])
                    out[row, t] = counts[COLUMNS - 1 - t]

    return count


def reads_a_shared_histogram_early(mended):
    @T.prim_func
    def count(
        x: T.Tensor((ROWS, COLUMNS), "int32"), out: T.Tensor((ROWS, COLUMNS), "int32")
    ):
        with T.Kernel(1, threads=COLUMNS):
            t = T.get_thread_binding()
            counts = T.alloc_shared((COLUMNS,), "int32")
            counts[t] = 0
            T.sync_threads()
            # TileLang puts in the barriers if all threads take the same branch.
            if x[0, 0 if mended else t] > 0:
                for row in T.serial(ROWS):
                    T.atomic_add(counts[x[row, t] % COLUMNS], 1)
                    out[row, t] = counts[t]

    return count


def replicas_add_a_row_sum(mended):
    @T.prim_func
    def total(
        x: T.Tensor((ROWS * 4, COLUMNS), "float32"), out: T.Tensor((4,), "float32")
    ):
        with T.Kernel(ROWS, threads=COLUMNS) as b:
            tile = T.alloc_fragment((4, COLUMNS), "float32")
            sums = T.alloc_fragment((4,), "float32")
            staged = T.alloc_shared((4,), "float32")
            T.copy(x[b * 4, 0], tile)
            T.reduce_sum(tile, sums, dim=1)
            if mended:
                T.copy(sums, staged)
                for i in T.Parallel(4):
                    T.atomic_add(out[i], staged[i] * 0.5)
            else:
                for i in T.Parallel(4):
                    sums[i] *= 0.5
                    T.atomic_add(out[i], sums[i])

    return total


def pairs_start_anywhere(mended):
    step = 2 if mended else 1

    @T.prim_func
    def total(
        x: T.Tensor((2 * COLUMNS,), "float16"), out: T.Tensor((2 * COLUMNS,), "float16")
    ):
        with T.Kernel(1, threads=COLUMNS):
            t = T.get_thread_binding()
            T.atomic_addx2(out[step * t], x[2 * t])

    return total


def calls_an_undeclared_function():
    @T.prim_func
    def total(x: T.Tensor((COLUMNS,), "float32"), out: T.Tensor((1,), "float32")):
        with T.Kernel(1, threads=COLUMNS):
            t = T.get_thread_binding()
            T.atomic_add(out[0], T.call_extern("float32", "smooth", x[t]))

    return total
