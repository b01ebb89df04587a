// RUN: %python %S/../check.py %s %t --arch=sm_90
// The other checks see through what the advice writes, and there is no advice
// unless it is asked for.
#include <tl_atomic/atomic.cuh>

__global__ void second_pair(float *out, const float *x) {
  __shared__ float sum;
  if (threadIdx.x == 0)
    sum = 0;
  tl_atomic::warp_add(out, x[threadIdx.x], &sum, x[threadIdx.x]); // expect: barrier (unsafe)
  // FIXED: __syncthreads();
  // FIXED-NEXT: tl_atomic::warp_add(
}

__global__ void made_values(float *out, const float *x) {
  __shared__ float sum;
  if (threadIdx.x == 0)
    sum = 0;
  __syncthreads();
  atomicAdd(&sum, x[threadIdx.x]);
  tl_atomic::store_add<2>(out + 2 * threadIdx.x, [&](int i) { return sum * i; }); // expect: barrier (unsafe)
  // FIXED: atomicAdd(&sum
  // FIXED-NEXT: __syncthreads();
  // FIXED-NEXT: tl_atomic::store_add<2>(
}

__global__ void not_asked(float *out, const float *x) {
  atomicAdd(out, x[threadIdx.x]);
  atomicAdd(out + 1, x[threadIdx.x]);
}
