// RUN: %python %S/../check.py %s %t --nvcc=error --arch=sm_90a -- %{tilelang-0.1.8}
// The first three calls are sound with release 0.1.13.
#include <tl_templates/cuda/common.h>

__global__ void kernel(half_t *h, float *f, int64_t *l) {
  AtomicAddx2(h, f); // expect: missing-cast: takes the bits of a float32 value for float16
  // FIXED: tl_atomic::store_add<2>(h, f);
  AtomicMax(h, f[0]); // expect: missing-cast
  // FIXED: tl_atomic::store_max(h, f[0]);
  AtomicAddx2(h, *(float2 *)f); // expect: missing-cast
  // FIXED: tl_atomic::store_add<2>(h, *(float2 *)f);
  AtomicAddx2(h, h + 2);
  AtomicMax(h, h[1]);
  AtomicAdd(l, l[1]);
}
