// RUN: %python %S/../check.py %s %t --nvcc=error
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void no_overload(__half2 *h, __nv_bfloat162 *b, __half *s, const float2 *v) {
  atomicAdd(h, v[0]); // expect: missing-cast: does not convert a value of type 'float2'
  // FIXED: tl_atomic::store_add(h, v[0]);
  h[2] = atomicAdd(h + 1, b[0]); // expect: missing-cast
  // FIXED: h[2] = tl_atomic::fetch_add(h + 1, b[0]);
  atomicAdd(b, make_float2(1, 2)); // expect: missing-cast
  // FIXED: tl_atomic::store_add(b, make_float2(1, 2));
}

__device__ void bump(int *p, int by) { atomicAdd(p, by); } // note: the operation is this atomicAdd

__global__ void truncates(int *n, unsigned long long *fixed, const float *x, const __half *h) {
  atomicAdd(n, x[0]); // expect: missing-cast (unsafe): silently truncates
  // FIXED: tl_atomic::store_add(n, x[0]);
  atomicAdd(fixed, x[0] * 1e6); // expect: missing-cast (unsafe)
  // FIXED: tl_atomic::store_add(fixed, x[0] * 1e6);
  atomicMax(n, 0.5f); // expect: missing-cast (unsafe)
  // FIXED: tl_atomic::store_max(n, 0.5f);
  atomicAdd(n, h[0]); // expect: missing-cast (unsafe)
  // FIXED: tl_atomic::store_add(n, h[0]);
  bump(n, x[1]); // expect: missing-cast (no fix)
}

__global__ void harmless(float *f, double *d, int *n, __half *h, const float *x) {
  atomicAdd(f, 1);
  atomicAdd(f, d[0]);
  atomicAdd(d, x[0]);
  atomicAdd(h, 1.0f);
  atomicAdd(n, 1.0f);
  atomicAdd(n, int(x[0]));
  atomicAdd(n, static_cast<int>(x[0] * 2));
  atomicAdd(n, roundf(x[0]));
  atomicAdd(n, floor(d[0]) + 1);
  atomicAdd(n, __float2int_rn(x[0]));
  atomicAdd(n, x[0] > 0 ? 1.0f : 0.0f);
  const int whole = x[0];
  atomicAdd(n, whole);
}

__global__ void reinterprets(__half *h, __half2 *h2, float *f, const __nv_bfloat16 *b, const float *x) {
  atomicAdd((__half2 *)h, *(const __half2 *)x); // expect: missing-cast: takes the bits of a float32 value for float16
  // FIXED: tl_atomic::store_add<2>(h, x);
  atomicAdd(h, *reinterpret_cast<const __half *>(&b[0])); // expect: missing-cast
  // FIXED: tl_atomic::store_add(h, b[0]);
  float2 sum = make_float2(x[0], x[1]);
  atomicAdd(h2, reinterpret_cast<__half2 &>(sum)); // expect: missing-cast
  // FIXED: tl_atomic::store_add(h2, sum);
  union { float wide; __half2 pair; } bits;
  bits.wide = x[0];
  atomicAdd(h2, bits.pair); // expect: missing-cast (no fix)
}

__global__ void carriers(__half2 *h2, float *f, const unsigned *packed, const uint4 *wide, const float4 *raw4, const __half *h, int i) {
  atomicAdd(h2, *reinterpret_cast<const __half2 *>(packed));
  atomicAdd(f, __int_as_float(i));
  uint4 block = wide[0];
  float4 moved = *reinterpret_cast<const float4 *>(h);
  float4 given = raw4[0];
  for (int lane = 0; lane < 4; ++lane) {
    atomicAdd(h2 + lane, reinterpret_cast<__half2 *>(&block)[lane]);
    atomicAdd(h2 + lane, reinterpret_cast<__half2 *>(&moved)[lane]);
    atomicAdd(h2 + lane, reinterpret_cast<__half2 *>(&given)[lane]);
  }
  float registers[2];
  reinterpret_cast<__half2 *>(registers)[0] = h2[9];
  atomicAdd(h2, *reinterpret_cast<__half2 *>(registers));
}
