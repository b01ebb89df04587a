// RUN: %python %S/../check.py %s %t
// A fence gives an order only to the atomics on its own paths.
#include <cuda/atomic>
using cuda::memory_order;
constexpr memory_order relaxed = cuda::memory_order_relaxed, acquire = cuda::memory_order_acquire,
                       release = cuda::memory_order_release;

__device__ void other_arm(int *p, bool idle, memory_order) {
  if (idle) __threadfence();
  else atomicExch(p, 1);
}
__device__ void returns_first(int *p, bool idle, memory_order) {
  if (idle) {
    __threadfence();
    return;
  }
  atomicExch(p, 1);
}
__device__ void other_case(int *p, int step, memory_order) {
  switch (step) {
  case 0: __threadfence(); break;
  case 1: atomicExch(p, 1); break;
  }
}
__device__ void jumped_over(int *p, memory_order order) {
  if (order == release) goto store;
  __threadfence();
store:
  atomicExch(p, 1);
}
__device__ int leaves_before_the_fence(int *p, bool idle, memory_order) {
  if (!idle) return atomicAdd(p, 0);
  __threadfence();
  return 0;
}
__device__ void on_the_next_trip(int *p, int n, memory_order) {
  for (int i = 0; i < n; ++i) {
    atomicExch(p + i, 1);
    __threadfence();
  }
}
struct FenceOnExit {
  __device__ ~FenceOnExit() { __threadfence(); }
};
__device__ int guarded(int *p, memory_order) {
  FenceOnExit guard;
  return atomicExch(p, 1);
}
__device__ int guard_ends_early(int *p, memory_order) {
  FenceOnExit{};
  return atomicExch(p, 1);
}

__global__ void lost(int *p, bool idle, int n) {
  other_arm(p, idle, release); // expect: memory-order (no fix): drops the release order
  other_arm(p, idle, acquire); // expect: memory-order (no fix): drops the acquire order
  returns_first(p, idle, release); // expect: memory-order (no fix)
  other_case(p, n, release); // expect: memory-order (no fix)
  jumped_over(p, release); // expect: memory-order (no fix)
  leaves_before_the_fence(p, idle, acquire); // expect: memory-order (no fix)
  on_the_next_trip(p, n, release); // expect: memory-order (no fix)
  guarded(p, release); // expect: memory-order (no fix)
  guard_ends_early(p, acquire); // expect: memory-order (no fix)
}

__device__ void fence_unless_relaxed(memory_order order) {
  if (order != relaxed) asm volatile("fence.acq_rel.gpu;" ::: "memory");
}
__device__ void in_a_helper(int *p, memory_order order) {
  fence_unless_relaxed(order);
  atomicExch(p, 1);
}
__device__ void in_both_arms(int *p, bool peers, memory_order) {
  if (peers) __threadfence_system();
  else __threadfence();
  atomicExch(p, 1);
}
__device__ void after_the_spin(int *p, memory_order) {
  while (atomicCAS(p, 0, 1) != 0) {}
  __threadfence();
}
struct Fenced {
  __device__ Fenced() { __threadfence(); }
  FenceOnExit after;
};
__device__ int around(int *p, memory_order) {
  Fenced scope;
  return atomicAdd(p, 1);
}

__global__ void kept(int *p, bool peers, int n) {
  other_arm(p, peers, relaxed);
  jumped_over(p, relaxed);
  on_the_next_trip(p, n, acquire);
  guarded(p, acquire);
  guard_ends_early(p, release);
  in_a_helper(p, release);
  in_both_arms(p, peers, release);
  after_the_spin(p, acquire);
  around(p, cuda::memory_order_acq_rel);
}

// A name makes no order.
enum class Layout { Rows, Columns, Tiles, Strips };
__device__ void add_at(int *m, int r, int c, Layout memory_order, int mem_order) {
  atomicAdd(m + (memory_order == Layout::Rows ? r : c) * mem_order, 1);
}
__global__ void layouts(int *m) { add_at(m, blockIdx.x, threadIdx.x, Layout::Strips, 3); }
