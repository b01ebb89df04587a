// RUN: %python %S/../check.py %s %t --advice --arch=sm_90 --checks=-*,slow-*
// No vector add is right, or none would win.
#include <cuda/atomic>

#define ROW float *p = out + 4 * at[threadIdx.x]
#define KERNEL(NAME) __global__ void NAME(float *out, const int *at, int n)

KERNEL(result_is_used) {
  ROW;
  const float old = atomicAdd(p, 1);
  atomicAdd(p + 1, old);
}
KERNEL(gap) {
  ROW;
  atomicAdd(p, 1);
  atomicAdd(p + 2, 1);
}
KERNEL(wraps) {
  atomicAdd(out + at[threadIdx.x] % n, 1);
  atomicAdd(out + (at[threadIdx.x] + 1) % n, 1);
}
KERNEL(conditional) {
  ROW;
  atomicAdd(p, 1);
  if (n > 1)
    atomicAdd(p + 1, 1);
}
KERNEL(fence_between) {
  ROW;
  atomicAdd(p, 1);
  __threadfence();
  atomicAdd(p + 1, 1);
}
KERNEL(reads_the_first) {
  ROW;
  atomicAdd(p, 1);
  atomicAdd(p + 1, p[0]);
}
KERNEL(steps_its_value) {
  ROW;
  atomicAdd(p + 1, n++);
  atomicAdd(p, n++);
}
KERNEL(hides_a_name) {
  ROW;
  {
    atomicAdd(p, n);
    const int n = 2;
    atomicAdd(p + 1, n);
  }
}
KERNEL(two_scopes) {
  ROW;
  atomicAdd(p, 1);
  atomicAdd_system(p + 1, 1);
}
KERNEL(releases) {
  ROW;
  cuda::atomic_ref<float>(p[0]).fetch_add(1, cuda::memory_order_release);
  cuda::atomic_ref<float>(p[1]).fetch_add(1, cuda::memory_order_release);
}
KERNEL(in_shared_memory) {
  __shared__ float tile[256];
  atomicAdd(tile + 2 * at[threadIdx.x], 1);
  atomicAdd(tile + 2 * at[threadIdx.x] + 1, 1);
}
KERNEL(open_loop) {
  ROW;
  for (int k = 0; k < n; ++k)
    atomicAdd(p + k, 1);
}
KERNEL(strided_loop) {
  ROW;
  for (int k = 0; k < 4; ++k)
    atomicAdd(p + k * n, 1);
  for (int k = 0; k < 4; k += 2)
    atomicAdd(p + k, 1);
}
KERNEL(loop_skips) {
  ROW;
  for (int k = 0; k < 4; ++k) {
    if (k == n)
      continue;
    atomicAdd(p + k, 1);
  }
}
KERNEL(loop_sets_its_base) {
  float *p = nullptr;
  for (int k = 0; k < 4; ++k) {
    p = out + 4 * at[threadIdx.x];
    atomicAdd(p + k, 1);
  }
}
__global__ void no_vector_form(double *sums, int *counts, const int *at) {
  const int i = 2 * at[threadIdx.x];
  atomicAdd(sums + i, 1);
  atomicAdd(sums + i + 1, 1);
  atomicAdd(counts + i, 1);
  atomicAdd(counts + i + 1, 1);
}

// Only this caller's cells are adjacent.
__device__ void add_both(float *a, float *b) {
  atomicAdd(a, 1);
  atomicAdd(b, 1);
}
KERNEL(calls) {
  ROW;
  add_both(p, p + 1);
}

__device__ void add_twice(float *cell, float v) { atomicAdd(cell, 2 * v); }
KERNEL(no_mere_wrapper) {
  ROW;
  add_twice(p, 1);
  add_twice(p + 1, 1);
}
