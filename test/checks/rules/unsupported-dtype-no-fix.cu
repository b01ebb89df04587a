// RUN: %python %S/../check.py %s %t --nvcc=broken
#include <cuda/atomic>
struct Pair { int a, b; };
__global__ void kernel(Pair *pair, float *f, short *s, long long *wide) {
  atomicAdd(pair, pair[1]); // expect: unsupported-dtype (no fix): specialise tl_atomic::native_type
  atomicOr(f, 1); // expect: unsupported-dtype (no fix)
  cuda::atomic_ref<float>(*f).fetch_or(1); // expect: unsupported-dtype (no fix)
  atomicAdd(s, 1); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(s, 1);
  asm volatile("red.global.add.s64 [%0], %1;" ::"l"(wide), "l"(wide[1])); // expect: unsupported-dtype (no fix): PTX has no atomic add for int64
  asm volatile("red.global.add.f16 [%0], %1;" ::"l"(wide), "h"(s[1])); // expect: unsupported-dtype (no fix): .noftz // expect: type-pun (no fix)
}
