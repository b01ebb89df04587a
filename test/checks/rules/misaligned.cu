// RUN: %python %S/../check.py %s %t --arch=sm_90
#include <cstdint>
#include <cuda/ptx>
#include <cuda_fp16.h>

__device__ void add_pair(__half *p, __half2 v) { atomicAdd((__half2 *)p, v); }
struct Row { __half bias; __half weights[3]; };

__global__ void vectors(__half *h, float *f, Row *row, const float *src, __half2 v, int n) {
  atomicAdd((__half2 *)(h + 1), v); // expect: misaligned: aligned to 4 bytes
  // FIXED: tl_atomic::store_add<2>(h + 1, v);
  atomicAdd((float4 *)&f[4 * threadIdx.x + 2], make_float4(1, 2, 3, 4)); // expect: misaligned: aligned to 16 bytes
  // FIXED: tl_atomic::store_add<4>(&f[4 * threadIdx.x + 2], make_float4(1, 2, 3, 4));
  add_pair(h + (threadIdx.x << 1 | 1), v); // expect: misaligned (no fix)
  add_pair(row->weights, v); // expect: misaligned (no fix)
  for (int i = 1; i < n; i += 2)
    add_pair(h + i, v); // expect: misaligned (no fix)
  atomicAdd((float2 *)f, *(const float2 *)(src + 1)); // expect: misaligned: loaded as one vector
  // FIXED: tl_atomic::store_add<2>(f, src + 1);

  add_pair(h + 2 * threadIdx.x, v);
  add_pair(h + threadIdx.x, v); // expect: misaligned (no fix): in both thread 0 of block 0 and thread 1 of block 0
  add_pair(h + n + 1, v);
  for (int i = 1; i < n; ++i)
    if (i % 2 == 0) add_pair(h + i, v);
}

__global__ void peels(__half *h, __half2 v) {
  if (uintptr_t(h) % 4 != 0) {
    atomicAdd(h, v.x);
    add_pair(h + 1, v);
  }
}

__global__ void bulk(float *out, unsigned n) {
  namespace ptx = cuda::ptx;
  __shared__ alignas(16) float tile[64];
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out, tile, 6 * sizeof(float)); // expect: misaligned (no fix): and it is 24
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out, tile, 16 * n + 4); // expect: misaligned (no fix)
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out + 2, tile, 16); // expect: misaligned (no fix): destination
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out, tile + 1, 16); // expect: misaligned (no fix): source
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_add, out + 4, tile + 8, 4 * n);
}
