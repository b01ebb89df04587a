// RUN: %python %S/../check.py %s %t --arch=sm_90
// Nothing here is instantiated, as in a library that compiles at run time.
#include <cstdint>
#include <cuda_fp16.h>
#include <type_traits>

template <int Tile> __global__ void tile_max(long long *top, const long long *in) {
  atomicMax((unsigned long long *)top, in[blockIdx.x * Tile]); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(top, in[blockIdx.x * Tile]);
}
template <class T> __global__ void counts_locally(const T *in, int *out) {
  int mine = 0;
  if (in[threadIdx.x] > T(0)) atomicAdd(&mine, 1); // expect: address-space (no fix)
  *out = mine;
}
template <int N> __global__ void odd_pairs(__half *h, __half2 v) {
  for (int i = 0; i < N; ++i) atomicAdd((__half2 *)(h + 2 * i + 1), v); // expect: misaligned
  // FIXED: for (int i = 0; i < N; ++i) tl_atomic::store_add<2>(h + 2 * i + 1, v);
}
template <class Config> __global__ void every_thread(__half *h, __half2 v) {
  atomicAdd((__half2 *)(h + threadIdx.x), v); // expect: misaligned
  // FIXED: tl_atomic::store_add<2>(h + threadIdx.x, v);
}
template <class T> struct Histogram {
  __device__ void add(uint16_t *bins, int bin) {
    atomicAdd((unsigned *)(bins + bin), 1); // expect: type-pun (unsafe)
    // FIXED: tl_atomic::store_add(bins + bin, 1);
  }
  __device__ void scale(float *p, float k) {
    float old = *p, seen;
    do {
      seen = old;
      old = __int_as_float(atomicCAS((int *)p, __float_as_int(seen), __float_as_int(seen * k)));
    } while (old != seen); // expect: cas-loop
    // FIXED: } while (__float_as_int(old) != __float_as_int(seen));
  }
};
__device__ void raise(float *cell, float v) { atomicMax((int *)cell, __float_as_int(v)); }
// FIXED: __device__ void raise(float *cell, float v) { tl_atomic::store_max(cell, v); }
template <int N> __global__ void calls_a_helper(float *top, const float *in) {
  raise(top, in[threadIdx.x]); // expect: minmax-sign (unsafe)
}

// The parameters decide whether these are faults.
template <class T> __global__ void any_type(T *top, T v) { atomicMax((unsigned *)top, (unsigned)v); }
template <class T> __global__ void any_value(float *top, const T *in) {
  const float v = in[0];
  atomicMax((int *)top, __float_as_int(v));
}
template <class F> __global__ void any_function(float *top, float v, F f) {
  f(v);
  atomicMax((int *)top, __float_as_int(v));
}
template <int Step> __global__ void any_step(__half *h, __half2 v, int n) {
  atomicAdd((__half2 *)(h + threadIdx.x * Step), v);
  atomicAdd((__half2 *)(h + Step + 1), v);
  for (int i = 0; i < n; i += Step) atomicAdd((__half2 *)(h + i), v);
}
template <bool IsMagnitude> __global__ void any_branch(float *top, float v) {
  if constexpr (IsMagnitude) atomicMax((int *)top, __float_as_int(v));
}
template <class T> __global__ void by_type(void *out, float *f) {
  if (std::is_same_v<T, int>) atomicAdd((int *)f, __float_as_int(f[1]));
}
template <class Config> __global__ void by_setting(float *top, float v) {
  if constexpr (Config::is_magnitude) atomicMax((int *)top, __float_as_int(v));
  if (!Config::is_signed && threadIdx.x == 0) atomicMax((int *)top, __float_as_int(v));
}
template <int N> __global__ void sound(float *top, const float *in) {
  float size = 0;
  for (int i = 0; i < N; ++i) size = fmaxf(size, fabsf(in[i]));
  atomicMax((int *)top, __float_as_int(size));
}
