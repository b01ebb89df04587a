// RUN: %python %S/../check.py %s %t --strict
// RUN: %tl-atomic --arch=sm_80 --checks=-address-space %s
#include <cuda_fp16.h>

__device__ void raise(float *cell, float v) {
  atomicMax((int *)cell, __float_as_int(v)); // expect: minmax-sign (unsafe): nothing here rules those out
  // FIXED: tl_atomic::store_max(cell, v);
}
__device__ void spread(__half *h, __half2 v) {
  atomicAdd((__half2 *)(h + threadIdx.x), v); // expect: misaligned: (strict)
  // FIXED: tl_atomic::store_add<2>(h + threadIdx.x, v);
}
__global__ void clear(int *pair) {
  atomicExch((unsigned long long *)pair, 0); // expect: type-pun (unsafe): (strict)
  // FIXED: tl_atomic::exchange(pair, 0);
}
__global__ void count(float *totals) {
  atomicAdd((int *)&totals[threadIdx.x], 1); // expect: type-pun (unsafe): (strict)
  // FIXED: tl_atomic::store_add(&totals[threadIdx.x], 1);
}

// What is shown to be right is quiet at every level.
__device__ void raise_size(float *cell, float v) { atomicMax((int *)cell, __float_as_int(v)); }
__global__ void sizes(float *top, const float *in) { raise_size(top, fabsf(in[threadIdx.x])); }

__global__ void certain() {
  int mine = 0;
  atomicAdd(&mine, 1); // expect: address-space (no fix)
}
