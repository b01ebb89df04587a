// RUN: %python %S/../check.py %s %t --advice --arch=sm_80
// RUN: %python %S/../check.py %s %t --advice --arch=sm_75,sm_80
// Before sm_90 only halves have a vector add.
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void pairs(float *f, __nv_bfloat16 *b, __half *h, const int *at) {
  const int i = 2 * at[threadIdx.x];
  atomicAdd(f + i, 1);
  atomicAdd(f + i + 1, 1);
  atomicAdd(b + i, 1.0f);
  atomicAdd(b + i + 1, 1.0f);
  atomicAdd(h + i, 1.0f); // expect: slow-adjacent
  atomicAdd(h + i + 1, 1.0f);
  // FIXED: tl_atomic::store_add<2>(h + i, {1.0f, 1.0f});
}
