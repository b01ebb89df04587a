// RUN: %python %S/../check.py %s %t
// The compiler's own functions are seen through, wherever they are first used.
#define likely(x) __builtin_expect(!!(x), 1)
#define unlikely(x) __builtin_expect(!!(x), 0)

__global__ void hinted(float *top, float v, float w) {
  if (likely(v > 0)) atomicMax((int *)top, __float_as_int(v));
  if (unlikely(w < 0)) return;
  atomicMax((int *)top, __float_as_int(w));
  if (likely(w > 0)) atomicMax((int *)top, __float_as_int(v)); // expect: minmax-sign (unsafe)
  // FIXED: if (likely(w > 0)) tl_atomic::store_max(top, v);
}
