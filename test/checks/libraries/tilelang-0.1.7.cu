// RUN: %python %S/../check.py %s %t --nvcc=error -- %{tilelang-0.1.7}
// This release takes a scalar destination by reference.
#include <tl_templates/cuda/common.h>

__global__ void kernel(int64_t *l, float *f) {
  AtomicAdd(l[0], l[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(&l[0], l[1]);
  AtomicMax(l[0], l[1]);
  AtomicAdd(f[0], 1.0f);
}
