// RUN: %python %S/../check.py %s %t --nvcc=broken --arch=sm_75,sm_80,sm_90
#include <cuda_bf16.h>
__device__ void add4(float4 *p, float4 v) {
  atomicAdd(p, v); // expect: unsupported-arch: needs sm_90 or later, so it is missing on targets sm_75, sm_80
  // FIXED: tl_atomic::store_add(p, v);
}

// Nothing calls this, so the assembler never sees it.
inline __device__ void unused(float *p) {
  asm volatile("red.global.add.v2.f32 [%0], {%1, %1};" ::"l"(p), "f"(1.0f));
}

__device__ void add_pair(float *p, bool wide) {
  if (wide)
    asm volatile("red.global.add.v2.f32 [%0], {%1, %1};" ::"l"(p), "f"(1.0f));
  else
    atomicAdd(p, 1.0f);
}

__global__ void kernel(float4 *p, float *f, int *i, unsigned short *h) {
  add4(p, p[1]);
  add_pair(f, false);
#if __CUDA_ARCH__ >= 900
  atomicAdd(reinterpret_cast<float2 *>(f), make_float2(1, 2));
  atomicExch(p, p[1]);
#endif
  asm volatile("red.global.add.noftz.bf16 [%0], %1;" ::"l"(h), "h"(h[1])); // expect: unsupported-arch (no fix): targets sm_75, sm_80
  asm volatile("red.global.add.L2::cache_hint.u32 [%0], 1, %1;" ::"l"(i), "l"(0ull)); // expect: unsupported-arch (no fix): target sm_75
}
