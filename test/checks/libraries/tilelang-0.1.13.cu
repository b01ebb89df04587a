// RUN: %python %S/../check.py %s %t %no_races --nvcc=error --arch=sm_90a -- %{tilelang-0.1.13}
#include <tl_templates/cuda/atomic.h>
#include <tl_templates/cuda/copy_sm90.h>

__global__ void types(short *s, int64_t *l, uint64_t *u, int *n, double *d, float v) {
  AtomicAdd(s, (short)1); // expect: unsupported-dtype: TileLang has no AtomicAdd for 'short': int16 and uint16
  // FIXED: tl_atomic::store_add(s, (short)1);
  AtomicAdd(s + 1, (short)2, 3); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(s + 1, (short)2, cuda::memory_order_release);
  l[1] = AtomicAddRet(l, (int64_t)1); // expect: unsupported-dtype
  // FIXED: l[1] = tl_atomic::fetch_add(l, (int64_t)1);
  AtomicMin(l, l[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_min(l, l[1]);
  AtomicAdd(u, u[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(u, u[1]);
  AtomicStore(l, 1, 3); // expect: unsupported-dtype
  // FIXED: tl_atomic::store(l, 1, cuda::memory_order_release);
  AtomicAddx2(d, d + 2); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add<2>(d, d + 2);
  AtomicAddx4(d, d + 4); // expect: type-pun
  // FIXED: tl_atomic::store_add<4>(d, d + 4);
  AtomicAdd(n, v); // expect: missing-cast
  // FIXED: tl_atomic::store_add(n, tl_atomic::truncated(v));
  AtomicAdd(l, (int64_t)1);
  s[1] = AtomicAddRet(s, (short)1); // expect: unsupported-dtype: int16 and uint16 destinations are unsupported
  // FIXED: s[1] = tl_atomic::fetch_add(s, (short)1);
  AtomicMax(s, (short)1);
}

__global__ void values(half_t *h, bfloat16_t *b, float *f, int *n) {
  AtomicAddx2(h, b); // expect: missing-cast
  // FIXED: tl_atomic::store_add<2>(h, b);
  AtomicAddx2(f, n); // expect: missing-cast
  // FIXED: tl_atomic::store_add<2>(f, n);
  AtomicAddx4(f, h); // expect: missing-cast
  // FIXED: tl_atomic::store_add<4>(f, h);
  *(__nv_bfloat162 *)b = AtomicAddx2Ret(b + 2, f); // expect: missing-cast
  // FIXED: *(__nv_bfloat162 *)b = tl_atomic::fetch_add<2>(b + 2, f);
  AtomicAddx2(h + 1, h + 4); // expect: misaligned
  // FIXED: tl_atomic::store_add<2>(h + 1, h + 4);
  AtomicAddx2(h, f);
  AtomicAddx4(b, f);
  AtomicAddx2(h, *(uint1 *)(h + 2));
  AtomicMax(h, f[0]);
}

__global__ void orders(half_t *h, float *f, int *n, int order) {
  AtomicAdd(f, 1.0f, 2); // expect: memory-order: drops the acquire order
  // FIXED: tl_atomic::store_add(f, 1.0f, cuda::memory_order_acquire);
  AtomicAdd(f, 1.0f, order); // expect: memory-order: ignores its memory order
  // FIXED: tl_atomic::store_add(f, 1.0f, static_cast<cuda::memory_order>(order));
  AtomicMax(h, h[1], int(cuda::memory_order_release)); // expect: memory-order
  // FIXED: tl_atomic::store_max(h, h[1], cuda::memory_order_release);
  AtomicAddx2(h, *(uint1 *)(h + 2), 5); // expect: memory-order: weakens the seq_cst order to acq_rel
  // FIXED: tl_atomic::store_add<2>(h, tl_atomic::unpack<half_t>(*(uint1 *)(h + 2)), cuda::memory_order_seq_cst);
  AtomicOr(n, 1, 4); // expect: memory-order: does not assemble
  // FIXED: tl_atomic::store_or(n, 1, cuda::memory_order_acq_rel);
  n[1] = AtomicLoad(n, 3); // expect: memory-order (unsafe)
  // FIXED: n[1] = AtomicLoad(n, 2);
  AtomicAdd(h, h[1], 3);
  AtomicMax(n, 1, 5);
  AtomicOr(n, 1, 5);
}

__global__ void spaces(const __grid_constant__ CUtensorMap map, half_t *h, float *f) {
  extern __shared__ __align__(1024) uchar buf_dyn_shmem[];
  void *tile = (void *)((char *)buf_dyn_shmem + 0);
  AtomicAddx4(&((float *)tile)[4], f); // expect: address-space
  // FIXED: tl_atomic::store_add<4>(&((float *)tile)[4], f);
  AtomicAdd(&((half_t *)tile)[0], h[0], 3); // expect: address-space
  // FIXED: tl_atomic::store_add(&((half_t *)tile)[0], h[0], cuda::memory_order_release);
  AtomicAddx2(&((half_t *)tile)[0], h);
  tl::tma_store_add(map, (&(((uchar *)tile)[0])), 0); // expect: tma-dtype (no fix): uint8
  tl::tma_store_add(map, (&(((half_t *)tile)[0])), 0);
}
