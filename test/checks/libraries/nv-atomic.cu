// RUN: %python %S/../check.py %s %t --nvcc=broken
struct Triple { int x, y, z; };

__global__ void types(short *s, long long *n, float *f, Triple *t, volatile int *v, __int128 *wide) {
  __nv_atomic_add(s, 1, __NV_ATOMIC_RELEASE, __NV_THREAD_SCOPE_BLOCK); // expect: unsupported-dtype: integers of 4 or 8 bytes
  // FIXED: tl_atomic::store_add(s, 1, cuda::memory_order_release, cuda::thread_scope_block);
  n[1] = __nv_atomic_fetch_add(n, 1, __NV_ATOMIC_RELAXED); // expect: unsupported-dtype: no signed 64-bit integer
  // FIXED: n[1] = tl_atomic::fetch_add(n, 1, cuda::memory_order_relaxed, cuda::thread_scope_system);
  __nv_atomic_max(f, 1.0f, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_CLUSTER); // expect: unsupported-dtype (no fix)
  __nv_atomic_load(t, t + 1, __NV_ATOMIC_RELAXED); // expect: unsupported-dtype (no fix): 1, 2, 4, 8 or 16 bytes
  n[2] = __nv_atomic_load_n(v, __NV_ATOMIC_ACQUIRE); // expect: unsupported-dtype: no const or volatile
  // FIXED: n[2] = tl_atomic::load(v, cuda::memory_order_acquire, cuda::thread_scope_system);
  __nv_atomic_exchange_n(wide, 1, __NV_ATOMIC_RELAXED); // expect: unsupported-arch (no fix): needs sm_90
  __nv_atomic_exchange(f, f + 1, f + 2, __NV_ATOMIC_SEQ_CST);
}

template <int Order> __device__ void count(int *p) { __nv_atomic_add(p, 1, Order); }

__global__ void orders(int *p, int order) {
  p[1] = __nv_atomic_load_n(p, __NV_ATOMIC_RELEASE); // expect: memory-order (unsafe)
  // FIXED: p[1] = __nv_atomic_load_n(p, __NV_ATOMIC_ACQUIRE);
  __nv_atomic_store(p, p + 1, __NV_ATOMIC_ACQUIRE); // expect: memory-order (no fix): a store cannot
  __nv_atomic_add(p, 1, order); // expect: memory-order (no fix): the order of __nv_atomic_add must be
  __nv_atomic_compare_exchange_n(p, p + 1, 1, false, __NV_ATOMIC_ACQ_REL, __NV_ATOMIC_RELEASE); // expect: memory-order (no fix): that fails
  count<__NV_ATOMIC_ACQ_REL>(p);
}

__global__ void values(int *n, float *f, int v) {
  __nv_atomic_max((unsigned *)n, (unsigned)v, __NV_ATOMIC_RELAXED, __NV_THREAD_SCOPE_DEVICE); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(n, v, cuda::memory_order_relaxed, cuda::thread_scope_device);
  int local = 0;
  __nv_atomic_add(&local, 1, __NV_ATOMIC_RELAXED); // expect: address-space (no fix)
  float old;
  __nv_atomic_load(f, &old, __NV_ATOMIC_RELAXED);
  float next = old * 2;
  while (!__nv_atomic_compare_exchange(f, &old, &next, true, __NV_ATOMIC_RELAXED, __NV_ATOMIC_RELAXED))
    next = old * 2;
}
