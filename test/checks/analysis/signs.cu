// RUN: %python %S/../check.py %s %t %no_races
// Floats are in the order of their bits while they are not negative.
#include <algorithm>
#include <cassert>
#include <cfloat>
#include <cmath>
#include <cub/block/block_reduce.cuh>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ void raise(float *cell, float v) {
  atomicMax((int *)cell, __float_as_int(v));
  // FIXED: tl_atomic::store_max(cell, v);
}

__global__ void never_negative(float *p, const float *in, const __half *h, const __nv_bfloat162 *b, unsigned n) {
  const float x = in[0], y = in[1], z = in[2];
  raise(p, fmaf(x, x, fmaf(y, y, z * z)));
  raise(p, __fmaf_rn(x, x, 1e-6f));
  raise(p, (x - y) * (x - y));
  raise(p, __fmul_rn(x, x) + __fadd_rn(fabsf(y), 1));
  raise(p, std::abs(x) / 448.0f);
  raise(p, __fdividef(fabsf(x), 127.0f));
  raise(p, 1.0f / (1.0f + __expf(-x)));
  raise(p, rsqrtf(x) * exp2f(y));
  raise(p, norm3df(x, y, z) + hypotf(x, y));
  raise(p, fmaxf(x, 0.0f));
  raise(p, fmaxf(x, -x));
  raise(p, fminf(fmaxf(x, 1e-4f), 1.0f));
  raise(p, x < 0 ? -x : x);
  raise(p, x > 0 ? x : 0);
  raise(p, x > y ? x - y : y - x);
  raise(p, copysignf(x, 1.0f));
  raise(p, __saturatef(x));
  raise(p, ldexpf(fabsf(x), -3));
  raise(p, fmodf(fabsf(x), y));
  raise(p, __uint_as_float(__float_as_uint(x) & 0x7fffffff));
  raise(p, float(n) + threadIdx.x);
  raise(p, __uint2float_rn(n));
  raise(p, __half2float(__habs(h[0])));
  raise(p, float(h[0] * h[0]));
  raise(p, __bfloat162float(__hmax(__habs(b->x), __habs(b->y))));
  raise(p, sqrt(double(x) * x));
  raise(p, powf(x, 2) + powf(fabsf(y), 3));
  raise(p, logf(1 + expf(x)));
  raise(p, __popc(n));
}

__global__ void can_be_negative(float *p, const float *in, const __half *h, int n) {
  const float x = in[0], y = in[1];
  raise(p, x); // expect: minmax-sign (unsafe): can be negative
  raise(p, fmaf(x, y, 1)); // expect: minmax-sign (unsafe)
  raise(p, fmaf(x, x, -1)); // expect: minmax-sign (unsafe)
  raise(p, fabsf(x) - fabsf(y)); // expect: minmax-sign (unsafe)
  raise(p, -fabsf(x)); // expect: minmax-sign (unsafe)
  raise(p, logf(fabsf(x))); // expect: minmax-sign (unsafe)
  raise(p, logf(0.5f + expf(x))); // expect: minmax-sign (unsafe)
  raise(p, powf(x, 3)); // expect: minmax-sign (unsafe)
  raise(p, fminf(x, 1.0f)); // expect: minmax-sign (unsafe)
  raise(p, fmaxf(x, -1.0f)); // expect: minmax-sign (unsafe)
  raise(p, tanhf(x)); // expect: minmax-sign (unsafe)
  raise(p, copysignf(1.0f, x)); // expect: minmax-sign (unsafe)
  raise(p, x * x * x); // expect: minmax-sign (unsafe)
  raise(p, __half2float(h[0])); // expect: minmax-sign (unsafe)
  raise(p, n); // expect: minmax-sign (unsafe)
}

__global__ void tests(float *p, float x, float y, float z, float w) {
  if (x > 1e-3f) raise(p, x);
  if (0 < x && y > 0) raise(p, x * y);
  if (x >= y) raise(p, x - y);
  if (x > fabsf(y)) raise(p, x);
  if (x < 0) raise(p, -x);
  if (!signbit(x)) raise(p, x);
  if (x > -1) raise(p, x); // expect: minmax-sign (unsafe)
  if (x > y) raise(p, x); // expect: minmax-sign (unsafe)
  if (x > y) atomicMax((int *)p, __float_as_int(y - x)); // expect: minmax-sign (no fix)
  if (x > 0 || y > 0) raise(p, x); // expect: minmax-sign (unsafe)
  if (x != 0) atomicMax((int *)p, __float_as_int(x)); // expect: minmax-sign (no fix)
  assert(y >= 0.0f && "a weight");
  raise(p, y);
  if (z < 0) __trap();
  raise(p, z);
  __builtin_assume(w > 0);
  raise(p, w);
  if (x < 0) x = 0;
  raise(p, x);
}

__device__ float warp_max(float v) {
  for (int step = 16; step > 0; step >>= 1) v = fmaxf(v, __shfl_xor_sync(~0u, v, step));
  return v;
}
struct Greater {
  __device__ float operator()(float a, float b) const { return a > b ? a : b; }
};

__global__ void reductions(float *p, const float *in, int n) {
  float size = 0, top = -FLT_MAX, clipped = 0, energy = 0, total = 0, nearest = FLT_MAX;
  for (int i = threadIdx.x; i < n; i += blockDim.x) {
    size = fmaxf(size, fabsf(in[i]));
    top = fmaxf(top, in[i]);
    if (in[i] > clipped) clipped = in[i];
    energy += in[i] * in[i];
    total += in[i];
    nearest = min(nearest, fabsf(in[i]));
  }
  raise(p, warp_max(size));
  raise(p, clipped);
  raise(p, energy / n);
  raise(p, nearest);
  raise(p, warp_max(top)); // expect: minmax-sign (unsafe)
  raise(p, total); // expect: minmax-sign (unsafe)
  using Block = cub::BlockReduce<float, 128>;
  __shared__ Block::TempStorage storage;
  raise(p, Block(storage).Reduce(size, Greater()));
  raise(p, Block(storage).Reduce(top, Greater())); // expect: minmax-sign (unsafe)
}

__device__ void unsigned_in_both_arms(float *cell, float v) {
  if (signbit(v)) atomicMin((unsigned *)cell, __float_as_uint(v));
  else atomicMax((unsigned *)cell, __float_as_uint(v)); // expect: minmax-sign (no fix): compare it as signed
}
__device__ void signed_in_both_arms(float *cell, float v) {
  if (signbit(v)) atomicMin((int *)cell, __float_as_int(v)); // expect: minmax-sign (no fix)
  else atomicMax((int *)cell, __float_as_int(v));
}
__device__ void split(float *cell, float v) {
  if (signbit(v)) atomicMin((unsigned *)cell, __float_as_uint(v));
  else atomicMax((int *)cell, __float_as_int(v));
}
__global__ void splits(float *p, const float *in) {
  unsigned_in_both_arms(p, in[threadIdx.x]);
  signed_in_both_arms(p + 1, in[threadIdx.x]);
  split(p + 2, in[threadIdx.x]);
}

__global__ void extreme_of_a_warp(const float *in, float *out) {
#if __CUDA_ARCH__ >= 800
  __shared__ float largest;
  if (threadIdx.x == 0)
    largest = 0;
  __syncthreads();
  atomicMax((unsigned *)&largest, __reduce_max_sync(~0u, __float_as_uint(fabsf(in[threadIdx.x]))));
  __syncthreads();
  atomicMax((unsigned *)out, __float_as_uint(largest));
#endif
}
