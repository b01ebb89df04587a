"""Kernels of the size that TileLang's users write. Neither has an atomic."""

import tilelang.language as T

SIZE = 1024


def matmul():
    @T.prim_func
    def main(
        a: T.Tensor((SIZE, SIZE), "float16"),
        b: T.Tensor((SIZE, SIZE), "float16"),
        c: T.Tensor((SIZE, SIZE), "float16"),
    ):
        with T.Kernel(SIZE // 128, SIZE // 128, threads=128) as (x, y):
            a_tile = T.alloc_shared((128, 32), "float16")
            b_tile = T.alloc_shared((32, 128), "float16")
            total = T.alloc_fragment((128, 128), "float32")
            T.clear(total)
            for k in T.Pipelined(SIZE // 32, num_stages=3):
                T.copy(a[y * 128, k * 32], a_tile)
                T.copy(b[k * 32, x * 128], b_tile)
                T.gemm(a_tile, b_tile, total)
            T.copy(total, c[y * 128, x * 128])

    return main


def attention():
    @T.prim_func
    def main(
        q: T.Tensor((SIZE, 64), "float16"),
        k: T.Tensor((SIZE, 64), "float16"),
        v: T.Tensor((SIZE, 64), "float16"),
        out: T.Tensor((SIZE, 64), "float16"),
    ):
        with T.Kernel(SIZE // 64, threads=128) as x:
            q_tile = T.alloc_shared((64, 64), "float16")
            k_tile = T.alloc_shared((64, 64), "float16")
            v_tile = T.alloc_shared((64, 64), "float16")
            scores = T.alloc_fragment((64, 64), "float32")
            weights = T.alloc_fragment((64, 64), "float16")
            total = T.alloc_fragment((64, 64), "float32")
            top = T.alloc_fragment((64,), "float32")
            old_top = T.alloc_fragment((64,), "float32")
            part = T.alloc_fragment((64,), "float32")
            norm = T.alloc_fragment((64,), "float32")
            rows = T.GemmWarpPolicy.FullRow
            T.copy(q[x * 64, 0], q_tile)
            T.clear(total)
            T.clear(norm)
            T.fill(top, -T.infinity("float32"))
            for step in T.Pipelined(SIZE // 64, num_stages=2):
                T.copy(k[step * 64, 0], k_tile)
                T.clear(scores)
                T.gemm(q_tile, k_tile, scores, transpose_B=True, policy=rows)
                T.copy(top, old_top)
                T.reduce_max(scores, top, dim=1, clear=False)
                for i, j in T.Parallel(64, 64):
                    scores[i, j] = T.exp2(scores[i, j] - top[i])
                    total[i, j] *= T.exp2(old_top[i] - top[i])
                T.reduce_sum(scores, part, dim=1)
                for i in T.Parallel(64):
                    norm[i] = norm[i] * T.exp2(old_top[i] - top[i]) + part[i]
                T.copy(scores, weights)
                T.copy(v[step * 64, 0], v_tile)
                T.gemm(weights, v_tile, total, policy=rows)
            for i, j in T.Parallel(64, 64):
                total[i, j] /= norm[i]
            T.copy(total, out[x * 64, 0])

    return main
