// RUN: %python %S/../check.py %s %t %no_races
#include <cstdint>
#include <cuda_fp16.h>
using ull = unsigned long long;

__global__ void integers(int64_t *s, uint64_t *u, unsigned *w, int *n, int64_t v) {
  atomicMax((ull *)s, (ull)v); // expect: minmax-sign (unsafe): negative values rank above positive ones
  // FIXED: tl_atomic::store_max(s, v);
  atomicMin(reinterpret_cast<long long *>(u + 1), u[0]); // expect: minmax-sign (unsafe): top bit set rank lowest
  // FIXED: tl_atomic::store_min(u + 1, u[0]);
  auto *alias = reinterpret_cast<int *>(w);
  atomicMax(alias, n[0]); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(w, n[0]);
  ull *table = (ull *)s;
  atomicMin(&table[threadIdx.x], (ull)v); // expect: minmax-sign (no fix)
  asm volatile("red.global.min.u32 [%0], %1;" ::"l"(n), "r"(n[1])); // expect: minmax-sign (unsafe)
  // FIXED: asm volatile("red.global.min.s32 [%0], %1;" ::"l"(n), "r"(n[1]));

  atomicAdd((ull *)s, (ull)v);
  atomicMax((long long *)s, (long long)v);
  atomicMax((ull *)u, u[1]);
  atomicMax((ull *)s, ull(w[0]) << 32 | threadIdx.x);
}

__device__ float naive(float *p, float v) {
  return __int_as_float(atomicMax((int *)p, __float_as_int(v))); // note: the operation is this atomicMax
  // FIXED: return (tl_atomic::fetch_max(p, v));
}

__global__ void floats(float *f, double *d, int *bits, const float *x) {
  naive(f, x[0]); // expect: minmax-sign (unsafe): this value can be negative
  atomicMin((long long *)d, __double_as_longlong(d[1])); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_min(d, d[1]);
  float v = x[1];
  atomicMax((unsigned *)f, *(unsigned *)&v); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(f, v);
  atomicMax(bits, __float_as_int(fabsf(v) - 1)); // expect: minmax-sign (no fix)
  int copy;
  memcpy(&copy, &v, sizeof v);
  atomicMax((int *)f, copy); // expect: minmax-sign (no fix)
}

__device__ void loses_negative_zero(float *p, float v) {
  v < 0 ? atomicMax((unsigned *)p, __float_as_uint(v)) // expect: minmax-sign (unsafe): sends -0.0 to the signed min
  // FIXED: signbit(v) ? atomicMax((unsigned *)p, __float_as_uint(v))
        : atomicMin((int *)p, __float_as_int(v));
}

__device__ void loses_zero(float *p, float v) {
  const bool positive = v > 0.0f; // expect: minmax-sign (unsafe): sends +0.0 to the unsigned min
  // FIXED: const bool positive = !signbit(v);
  if (positive)
    atomicMax((int *)p, __float_as_int(v));
  else
    atomicMin((unsigned *)p, __float_as_uint(v));
}

__device__ void splits(float *p, float v) {
  if (!signbit(v)) atomicMax((int *)p, __float_as_int(v));
  else atomicMin((unsigned *)p, __float_as_uint(v));
}
__device__ void splits_by_shift(float *p, float v) {
  const unsigned u = __float_as_uint(v);
  if (u >> 31) { atomicMin((unsigned *)p, u); return; }
  atomicMax((int *)p, (int)u);
}
__device__ void splits_canonical(float *p, float v) {
  v += 0.0f;
  if (v >= 0) atomicMax((int *)p, __float_as_int(v));
  else atomicMin((unsigned *)p, __float_as_uint(v));
}
__device__ int ordered(float v) {
  const int i = __float_as_int(v);
  return i >= 0 ? i : i ^ 0x7fffffff;
}

// Every caller passes a magnitude.
__device__ void raise(float *p, float v) { atomicMax((int *)p, __float_as_int(v)); }
__device__ float across_warp(float v) {
  for (int step = 16; step > 0; step /= 2)
    v = fmaxf(v, __shfl_xor_sync(~0u, v, step));
  return v;
}

__global__ void non_negative(float *p, int *key, const float *x, const __half *h, int n) {
  raise(p, x[0] * x[0] + x[1] * x[1]);
  raise(p, fmaxf(x[0], 0.0f));
  raise(p, expf(x[0]) / sqrtf(x[1]));
  raise(p, __half2float(__habs(h[0])));
  raise(p, float(threadIdx.x));
  if (x[2] > 0) raise(p, x[2]);
  atomicMax(key, ordered(x[0]));

  float m = 0;
  for (int i = 0; i < n; ++i) {
    const float a = fabsf(x[i]);
    m = a > m ? a : m;
    if (x[i] > m) m = x[i];
  }
  raise(p, across_warp(m));

  __shared__ float partial[256];
  partial[threadIdx.x] = m;
  for (int s = 128; s > 0; s >>= 1) {
    __syncthreads();
    if (threadIdx.x < s) partial[threadIdx.x] = max(partial[threadIdx.x], partial[threadIdx.x + s]);
  }
  raise(p, partial[0]);
}

__global__ void from_lowest(float *p, const float *x, int n) {
  float magnitude = -INFINITY, plain = -INFINITY;
  for (int i = 0; i < n; ++i) {
    magnitude = fmaxf(magnitude, fabsf(x[i]));
    if (x[i] > plain) plain = x[i];
  }
  atomicMax((int *)p, __float_as_int(across_warp(magnitude)));
  atomicMax((int *)p, __float_as_int(plain)); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(p, plain);
}

__global__ void distances(float *p, const float *x) {
  const float a = x[threadIdx.x], b = x[threadIdx.x + 32];
  atomicMax((int *)p, __float_as_int(fmaxf(a, b) - fminf(a, b)));
  atomicMax((int *)p, __float_as_int(a - floorf(a)));
  atomicMax((int *)p, __float_as_int(ceilf(a) - a));
  atomicMax((int *)p, __float_as_int(a - floorf(b))); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(p, a - floorf(b));
}

__global__ void in_a_blob(unsigned *words, unsigned bytes) {
  atomicMin((int *)((char *)words + bytes), (int)words[0]);
}
