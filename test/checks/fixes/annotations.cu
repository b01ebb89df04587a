// RUN: %python %S/../check.py %s %t --nvcc=error
// A fix keeps order, scope, result, comments and layout.
#include <cstdint>
#include <cuda/atomic>
#include <cuda_fp16.h>

__global__ void builtins(int64_t *p, int i) {
  p[1] = ::atomicAdd_system(p + i++, /* one seat */ 1); // expect: unsupported-dtype
  // FIXED: p[1] = tl_atomic::fetch_add(p + i++, /* one seat */ 1, cuda::memory_order_relaxed, cuda::thread_scope_system);
  atomicAdd (p, // expect: unsupported-dtype
             2);
  // FIXED: tl_atomic::store_add (p,
  // FIXED-NEXT: 2);
  (void)atomicAdd(p, 3); // expect: unsupported-dtype
  // FIXED: (void)tl_atomic::store_add(p, 3);
  i ? atomicAdd(p, 4) : 0; // expect: unsupported-dtype
  // FIXED: i ? tl_atomic::fetch_add(p, 4) : 0;
  while (atomicSub(p, 5)) // expect: unsupported-dtype
    atomicAdd(p, 6); // expect: unsupported-dtype
  // FIXED: while (tl_atomic::fetch_sub(p, 5))
  // FIXED-NEXT: tl_atomic::store_add(p, 6);
}

__global__ void references(__half *h, __half v, int i) {
  cuda::atomic_ref<__half, cuda::thread_scope_block>(h[i++]).fetch_add(v, cuda::memory_order_release); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(&h[i++], v, cuda::memory_order_release, cuda::thread_scope_block);
  cuda::atomic_ref<__half> cell(*h);
  h[1] = cell.fetch_add(v); // expect: unsupported-dtype
  // FIXED: h[1] = tl_atomic::fetch_add(h, v, cuda::memory_order_seq_cst, cuda::thread_scope_system);
}

namespace framework {
namespace cuda {}
__global__ void shadowed(int64_t *p) {
  atomicAdd_block(p, 1); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(p, 1, ::cuda::memory_order_relaxed, ::cuda::thread_scope_block);
}
} // namespace framework

// A deduced result keeps its type.
__device__ auto least(int *cell) {
  return atomicMin((unsigned *)cell, 1u); // expect: minmax-sign (unsafe)
  // FIXED: return static_cast<unsigned int>(tl_atomic::fetch_min(cell, 1u));
}
