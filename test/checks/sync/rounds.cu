// RUN: %python %S/../check.py %s %t
// Kernels whose blocks meet at barriers of their own making.

__device__ void meet(unsigned *count, unsigned target) {
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (*(volatile unsigned *)count < target) {}
    __threadfence();
  }
  __syncthreads();
}

__global__ void cleared_in_the_same_round(unsigned *count, int *sum, int *out) {
  meet(count, gridDim.x);
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, 1); // expect: barrier (no fix): of block 1 may add to 'sum' before thread 0 of block 0 clears it
  meet(count, 2 * gridDim.x);
  out[blockIdx.x * blockDim.x + threadIdx.x] = *sum;
}

__global__ void cleared_a_round_ahead(unsigned *count, int *sum) {
  meet(count, gridDim.x);
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  meet(count, 2 * gridDim.x);
  atomicAdd(sum, 1);
  meet(count, 3 * gridDim.x);
}

__global__ void cleared_before_a_later_signal(int *ready, int *sum) {
  if (blockIdx.x != 0) {
    while (atomicAdd(ready, 0) == 0) {}
    __threadfence();
  }
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, 1);
  if (blockIdx.x == 0 && threadIdx.x == 0) {
    __threadfence();
    atomicExch(ready, 1);
  }
}

__global__ void __launch_bounds__(128) shared_between_two_waits(volatile int *flags, float *out) {
  __shared__ float cells[128];
  while (flags[0] == 0) {}
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cells[127 - threadIdx.x]; // expect: barrier (unsafe): may read 'cells'
  // FIXED: cells[threadIdx.x] = threadIdx.x;
  // FIXED-NEXT: __syncthreads();
  __threadfence();
  flags[1] = 1;
}

__global__ void gathers_unreleased(unsigned *count, float *data, float *out, const int *from) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  data[own] = own;
  __syncthreads();
  if (threadIdx.x == 0) {
    atomicAdd(count, 1); // expect: fence: nothing releases that
    while (*(volatile unsigned *)count < gridDim.x) {}
    __threadfence();
  }
  __syncthreads();
  out[own] = data[from[own]];
}

__global__ void gathers_early(unsigned *count, float *data, float *out, const int *from) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  data[own] = own;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence();
    atomicAdd(count, 1);
    while (*(volatile unsigned *)count < gridDim.x) {}
    __threadfence();
  }
  out[own] = data[from[own]]; // expect: barrier (unsafe): still waits on 'count'
}

__global__ void groups_share_a_sum(float *sums, const float *in, int blocks_a_row) {
  if (threadIdx.x == 0)
    atomicAdd_block(&sums[blockIdx.x / blocks_a_row], in[blockIdx.x]); // expect: scope: leaves out thread 0 of block 1
}

__global__ void counts_down_its_successor(int *pending, const int *next) {
  if (threadIdx.x == 0) {
    while (((volatile int *)pending)[blockIdx.x] != 0) {}
    pending[next[blockIdx.x]] -= 1; // expect: lost-update (unsafe)
  }
}

__global__ void groups_meet_and_add(unsigned *counts, float *sums, int blocks_a_row) {
  const int row = blockIdx.x / blocks_a_row;
  meet(counts + row, blocks_a_row);
  if (threadIdx.x == 0)
    sums[row] += blockIdx.x; // expect: lost-update (unsafe): thread 0 of block 1
  meet(counts + row, 2 * blocks_a_row);
}

__global__ void groups_take_turns(unsigned *turns, float *sums, int blocks_a_row) {
  const int row = blockIdx.x / blocks_a_row;
  if (threadIdx.x != 0)
    return;
  while (atomicAdd(turns + row, 0) != blockIdx.x % blocks_a_row) {}
  __threadfence();
  sums[row] += blockIdx.x;
  __threadfence();
  atomicAdd(turns + row, 1);
}

// The first signal is not the one that lets the last block overwrite the sums.
__global__ void __launch_bounds__(64) starts_then_counts(float *sums, unsigned *flag, float *out) {
  const float old = sums[threadIdx.x % 32];
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *static_cast<volatile unsigned *>(flag) = gridDim.x;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  while (*static_cast<volatile unsigned *>(flag) < gridDim.x) {
  }
  __threadfence();
  if (atomicInc(flag, 2 * gridDim.x - 1) == 2 * gridDim.x - 1)
    sums[0] = old + 1;
}
