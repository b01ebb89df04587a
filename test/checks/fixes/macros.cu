// RUN: %python %S/../check.py %s %t --nvcc=error
#include <cstdint>
// FIXED: #include <tl_atomic/atomic.cuh>
#define BUMP(cell, by) atomicAdd_block(&(cell), by)
// FIXED: #define BUMP(cell, by) tl_atomic::compat::atomicAdd_block(&(cell), by)
#define ADD atomicAdd
// FIXED: #define ADD tl_atomic::fetch_add
#define APPLY(f, p) f(p, 1)
#define ONCE(statement) do { statement; } while (0)
#define LOWEST(p, v) atomicMin((unsigned long long *)p, (unsigned long long)v)
// FIXED: #define LOWEST(p, v) tl_atomic::fetch_min(p, v)
#define NESTED(p) ONCE(atomicOr_system(p, 1))
// FIXED: #define NESTED(p) ONCE(tl_atomic::fetch_or(p, 1, cuda::memory_order_relaxed, cuda::thread_scope_system))

__global__ void kernel(int64_t *l, int *n) {
  BUMP(l[0], 1); // expect: unsupported-dtype
  n[1] = BUMP(n[0], 1);
  BUMP(l[1], 2); // expect: unsupported-dtype
  ADD(l, 1); // expect: unsupported-dtype
  APPLY(atomicMax, l); // expect: unsupported-dtype
  // FIXED: APPLY(tl_atomic::store_max, l);
  ONCE(atomicSub_system(l, 1)); // expect: unsupported-dtype
  // FIXED: ONCE(tl_atomic::store_sub(l, 1, cuda::memory_order_relaxed, cuda::thread_scope_system));
  LOWEST(l, l[1]); // expect: minmax-sign (unsafe)
  NESTED(l); // expect: unsupported-dtype
}
