// RUN: %python %S/../check.py %s %t --advice --arch=sm_80 --checks=-*,slow-*
// Few lanes add, their cells differ, or the sum is made already.
#include <cooperative_groups.h>

#define KERNEL(NAME) __global__ void NAME(float *out, const float *x, const int *k, int n)
#define VALUE x[threadIdx.x]

__device__ bool is_leader();

KERNEL(first_lane) { if (threadIdx.x % 32 == 0) atomicAdd(out, VALUE); }
KERNEL(last_thread) { if (blockIdx.x * blockDim.x + threadIdx.x == n - 1) atomicAdd(out, VALUE); }
KERNEL(others_return) {
  if (threadIdx.x != n)
    return;
  atomicAdd(out, VALUE);
}
KERNEL(few_lanes) { if (threadIdx.x < 4) atomicAdd(out, VALUE); }
KERNEL(short_loop) { for (int i = threadIdx.x; i < 2; i += blockDim.x) atomicAdd(out, x[i]); }
KERNEL(by_vote) { if (threadIdx.x % 32 == __ffs(__activemask()) - 1) atomicAdd(out, VALUE); }
KERNEL(by_group) {
  const auto tile = cooperative_groups::tiled_partition<32>(cooperative_groups::this_thread_block());
  if (tile.thread_rank() == 0)
    atomicAdd(out, VALUE);
}
KERNEL(by_value) { if (VALUE == x[n]) atomicAdd(out, VALUE); }
KERNEL(by_ticket) { if (atomicAdd((int *)k, 1) < n) atomicAdd(out, VALUE); }

KERNEL(loaded_index) { atomicAdd(out + k[threadIdx.x], VALUE); }
KERNEL(own_cell) { atomicAdd(out + threadIdx.x / 2, VALUE); }
KERNEL(unknown_row) { atomicAdd(out + threadIdx.x / n, VALUE); }
KERNEL(short_rows) { atomicAdd(out + threadIdx.y, VALUE); }
KERNEL(searched) {
  int bin = 0;
  while (x[n + bin] < VALUE)
    ++bin;
  atomicAdd(out + bin, 1);
}
KERNEL(alone) { atomicAdd(out, VALUE); }
void launch(float *out, const float *x, const int *k) {
  short_rows<<<1, dim3(4, 64)>>>(out, x, k, 0);
  alone<<<64, 1>>>(out, x, k, 0);
}

KERNEL(in_shared_memory) {
  __shared__ float sum;
  atomicAdd(&sum, VALUE);
}
KERNEL(result_is_used) { out[1 + threadIdx.x] = atomicAdd(out, VALUE); }
KERNEL(system_scope) { atomicAdd_system(out, VALUE); }
KERNEL(fenced) {
  __threadfence();
  atomicAdd(out, VALUE);
}
__global__ void summed_by_nvcc(int *out, unsigned long long *wide, const int *k) {
  atomicAdd(out + k[blockIdx.x], k[threadIdx.x]);
  atomicAdd(wide, 1);
}
__device__ void no_caller(float *out, float v) { atomicAdd(out, 2 * v); }
