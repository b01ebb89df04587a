// RUN: %python %S/../check.py %s %t --advice --arch=sm_80
#include <cuda/atomic>
#include <cuda_fp16.h>

using u64 = unsigned long long;

__device__ double add_double(double *cell, double v) {
  // The manual's loop.
  u64 *word = (u64 *)cell;
  u64 old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __double_as_longlong(v + __longlong_as_double(assumed))); // expect: slow-cas-loop: atomic add on float64; use atomicAdd
  } while (assumed != old);
  return __longlong_as_double(old);
}
// FIXED: double add_double(double *cell, double v) {
// FIXED-NEXT: // The manual's loop.
// FIXED: return atomicAdd(cell, v);
// FIXED-NEXT: }

__device__ void max_float(float *cell, float v) {
  int old = __float_as_int(*cell), assumed;
  do {
    assumed = old;
    old = atomicCAS((int *)cell, assumed, __float_as_int(fmaxf(v, __int_as_float(assumed)))); // expect: slow-cas-loop (unsafe): max on float32
  } while (assumed != old);
}
// FIXED: tl_atomic::store_max(cell, v);

namespace own {
__device__ void min_int(int *cell, int v) {
  for (;;) {
    const int old = *(volatile int *)cell;
    if (atomicCAS_system(cell, old, old < v ? old : v) == old) // expect: slow-cas-loop: min on int32
      break;
  }
}
// FIXED: ::atomicMin_system(cell, v);
} // namespace own

__device__ void min_short(short *cell, short v) {
  unsigned *word = (unsigned *)((size_t)cell & ~size_t(3));
  const unsigned shift = (size_t)cell % 4 * 8;
  unsigned old = *word, assumed;
  do {
    assumed = old;
    const unsigned short least = min((short)(assumed >> shift), v);
    old = atomicCAS(word, assumed, (assumed & ~(0xffffu << shift)) | (unsigned)least << shift); // expect: slow-cas-loop: min on int16
  } while (assumed != old);
}
// FIXED: tl_atomic::store_min(cell, v);

__device__ void max_half(__half *cell, __half v) {
  unsigned short *bits = (unsigned short *)cell, old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __half_as_ushort(__hmax(__ushort_as_half(assumed), v))); // expect: slow-cas-loop (unsafe): max on float16
  } while (assumed != old);
}
// FIXED: tl_atomic::store_max(cell, v);

__device__ void or_wide(long *cell, long v) {
  cuda::atomic_ref<long, cuda::thread_scope_device> ref(*cell);
  long old = ref.load(cuda::memory_order_relaxed);
  while (!ref.compare_exchange_weak(old, old | v, cuda::memory_order_acq_rel)) { // expect: slow-cas-loop: or on int64
  }
}
// FIXED: tl_atomic::fetch_or(cell, v, cuda::memory_order_acq_rel);

// One loop for many operations is left, and its callers are rewritten.
template <class F> __device__ void retry(u64 *word, F next) {
  u64 old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, next(assumed));
  } while (assumed != old);
}
__device__ void sub_wide(long *cell, long v) {
  retry((u64 *)cell, [=](u64 old) { return old - v; }); // expect: slow-cas-loop: sub on int64
}
// FIXED: tl_atomic::store_sub(cell, v);

__global__ void inline_loop(float *out, const int *at, const float *x) {
  const int i = at[threadIdx.x];
  unsigned *word = reinterpret_cast<unsigned *>(&out[i]);
  unsigned old = *word, assumed;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, __float_as_uint(__uint_as_float(assumed) + 2 * x[i])); // expect: slow-cas-loop (unsafe)
  } while (assumed != old);
}
// FIXED: const int i = at[threadIdx.x];
// FIXED-NOT: word
// FIXED: atomicAdd(&out[i], 2 * x[i]);
// FIXED-NEXT: }

__global__ void result_is_needed(int *cell, int *slots) {
  int old = *cell, assumed;
  do {
    assumed = old;
    old = atomicCAS(cell, assumed, assumed + 1); // expect: slow-cas-loop (no fix)
  } while (assumed != old);
  slots[old] = threadIdx.x;
}
