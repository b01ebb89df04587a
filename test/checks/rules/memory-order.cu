// RUN: %python %S/../check.py %s %t
#include <cuda/atomic>
using Ref = cuda::atomic_ref<int, cuda::thread_scope_device>;

__device__ int peek(int *p, cuda::memory_order order) { return Ref(*p).load(order); } // note: the operation is this load

__global__ void illegal(int *p, cuda::atomic<int> *a) {
  Ref r(*p);
  p[1] = r.load(cuda::memory_order_acq_rel); // expect: memory-order (unsafe): a load cannot have acq_rel order
  // FIXED: r.load(cuda::memory_order_acquire);
  a->store(1, cuda::std::memory_order_consume); // expect: memory-order (unsafe)
  // FIXED: a->store(1, cuda::memory_order_release);
  int seen = 0;
  r.compare_exchange_strong(seen, 1, cuda::memory_order_acq_rel, cuda::memory_order_release); // expect: memory-order (no fix): that fails is a load
  p[2] = peek(p, cuda::memory_order_release); // expect: memory-order (no fix)
  p[3] = peek(p, cuda::memory_order_acquire);
  r.store(1);
  r.fetch_add(1, cuda::memory_order_acq_rel);
  r.compare_exchange_weak(seen, 1, cuda::memory_order_release);
}

__device__ void drops(int *p, cuda::memory_order) { atomicAdd(p, 1); }
__device__ void weakens(int *p, int order) {
  switch (order) {
  case int(cuda::memory_order_relaxed):
    atomicAdd(p, 1);
    break;
  default:
    asm volatile("red.release.gpu.add.u32 [%0], 1;" ::"l"(p) : "memory");
  }
}
__device__ void fences(int *p, cuda::memory_order order) {
  if (order != cuda::memory_order_relaxed && order != cuda::memory_order_acquire) __threadfence();
  atomicAdd(p, 1);
  if (order != cuda::memory_order_relaxed && order != cuda::memory_order_release) __threadfence();
}
__device__ void fences_late(int *p, cuda::memory_order order) {
  atomicExch(p, 1);
  cuda::atomic_thread_fence(order);
}
__device__ void locks(int *p, cuda::memory_order order) {
  while (Ref(*p).exchange(1, order))
    while (Ref(*p).load(cuda::memory_order_relaxed)) {}
}
// Not a memory order at all.
__device__ void interpolate(float *p, int order) { atomicAdd(p, 1.0f); }

__global__ void requests(int *p, float *f, cuda::memory_order chosen) {
  drops(p, cuda::memory_order_release); // expect: memory-order (no fix): drops the release order
  drops(p, chosen); // expect: memory-order (no fix): ignores its memory order
  drops(p, cuda::memory_order_relaxed);
  weakens(p, int(cuda::memory_order_acq_rel)); // expect: memory-order (no fix): weakens the acq_rel order to release
  weakens(p, int(cuda::memory_order_release));
  fences(p, cuda::memory_order_seq_cst);
  fences(p, cuda::memory_order_acquire);
  fences(p, chosen);
  fences_late(p, cuda::memory_order_acquire);
  fences_late(p, cuda::memory_order_release); // expect: memory-order (no fix)
  locks(p, cuda::memory_order_acquire);
  interpolate(f, 3);
}

template <cuda::memory_order Order> __device__ void drops_parameter(int *p) { atomicAdd(p, 1); }
template <cuda::memory_order Order> __device__ void keeps_parameter(int *p) { Ref(*p).fetch_add(1, Order); }
__device__ void drops_number(int *p, int memory_order) { atomicAdd(p, 1); }

__global__ void other_spellings(int *p) {
  drops_parameter<cuda::memory_order_release>(p); // expect: memory-order (no fix)
  keeps_parameter<cuda::memory_order_release>(p);
  drops_number(p, int(cuda::memory_order_release)); // expect: memory-order (no fix)
  drops_number(p, 3);
}
