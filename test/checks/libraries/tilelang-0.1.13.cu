// RUN: %python %S/../check.py %s %t --nvcc=error --arch=sm_90a -- %{tilelang-0.1.13}
#include <tl_templates/cuda/atomic.h>
#include <tl_templates/cuda/copy_sm90.h>

__global__ void types(short *s, int64_t *l, uint64_t *u, int *n, double *d, float v) {
  AtomicAdd(s, (short)1); // expect: unsupported-dtype: TileLang has no AtomicAdd for 'short': int16 and uint16
  AtomicAdd(s + 1, (short)2, 3); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(s + 1, (short)2, cuda::memory_order_release);
  l[1] = AtomicAddRet(l, (int64_t)1); // expect: unsupported-dtype
  AtomicMin(l, l[1]); // expect: unsupported-dtype
  AtomicAdd(u, u[1]); // expect: unsupported-dtype
  AtomicStore(l, 1, 3); // expect: unsupported-dtype
  AtomicAddx2(d, d + 2); // expect: unsupported-dtype
  AtomicAddx4(d, d + 4); // expect: type-pun
  AtomicAdd(n, v); // expect: missing-cast
  // FIXED: tl_atomic::store_add(n, tl_atomic::truncated(v));
  AtomicAdd(l, (int64_t)1);
  s[1] = AtomicAddRet(s, (short)1); // expect: unsupported-dtype: int16 and uint16 destinations are unsupported
  AtomicMax(s, (short)1);
}

__global__ void values(half_t *h, bfloat16_t *b, float *f, int *n) {
  AtomicAddx2(h, b); // expect: missing-cast
  AtomicAddx2(f, n); // expect: missing-cast
  AtomicAddx4(f, h); // expect: missing-cast
  *(__nv_bfloat162 *)b = AtomicAddx2Ret(b + 2, f); // expect: missing-cast
  // FIXED: = tl_atomic::fetch_add<2>(b + 2, f);
  AtomicAddx2(h + 1, h + 4); // expect: misaligned
  AtomicAddx2(h, f);
  AtomicAddx4(b, f);
  AtomicAddx2(h, *(uint1 *)(h + 2));
  AtomicMax(h, f[0]);
}

__global__ void orders(half_t *h, float *f, int *n, int order) {
  AtomicAdd(f, 1.0f, 2); // expect: memory-order: drops the acquire order
  AtomicAdd(f, 1.0f, order); // expect: memory-order: ignores its memory order
  // FIXED: tl_atomic::store_add(f, 1.0f, static_cast<cuda::memory_order>(order));
  AtomicMax(h, h[1], int(cuda::memory_order_release)); // expect: memory-order
  // FIXED: tl_atomic::store_max(h, h[1], cuda::memory_order_release);
  AtomicAddx2(h, *(uint1 *)(h + 2), 5); // expect: memory-order: weakens the seq_cst order to acq_rel
  // FIXED: tl_atomic::store_add<2>(h, tl_atomic::unpack<half_t>(*(uint1 *)(h + 2)), cuda::memory_order_seq_cst);
  AtomicOr(n, 1, 4); // expect: memory-order: does not assemble
  n[1] = AtomicLoad(n, 3); // expect: memory-order (unsafe)
  AtomicAdd(h, h[1], 3);
  AtomicMax(n, 1, 5);
  AtomicOr(n, 1, 5);
}

__global__ void spaces(const __grid_constant__ CUtensorMap map, half_t *h, float *f) {
  extern __shared__ __align__(1024) uchar buf_dyn_shmem[];
  void *tile = (void *)((char *)buf_dyn_shmem + 0);
  AtomicAddx4(&((float *)tile)[4], f); // expect: address-space
  AtomicAdd(&((half_t *)tile)[0], h[0], 3); // expect: address-space
  AtomicAddx2(&((half_t *)tile)[0], h);
  tl::tma_store_add(map, (&(((uchar *)tile)[0])), 0); // expect: tma-dtype (no fix): uint8
  tl::tma_store_add(map, (&(((half_t *)tile)[0])), 0);
}
