// RUN: %python %S/../check.py %s %t
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda_fp16.h>
namespace cg = cooperative_groups;

__global__ void clear_then_count(const unsigned char *in, unsigned *out) {
  __shared__ unsigned bins[256];
  for (int b = threadIdx.x; b < 256; b += blockDim.x)
    bins[b] = 0; // note: thread 0 of block 0 clears 'bins' here
  atomicAdd(&bins[in[threadIdx.x]], 1u); // expect: barrier (unsafe): thread 32 of block 0 may add to 'bins' before thread 0 of block 0 clears it
  // FIXED: bins[b] = 0;
  // FIXED-NEXT: __syncthreads();
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void count_then_read(const float *x, int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  cg::this_thread_block().sync();
  if (x[threadIdx.x] > 0)
    atomicAdd(&count, 1);
  if (threadIdx.x == 0)
    out[blockIdx.x] = count; // expect: barrier (unsafe): may read 'count'
  // FIXED: atomicAdd(&count, 1);
  // FIXED-NEXT: __syncthreads();
}

template <class T> __global__ void refilled_tile(const T *a, T *out, int n) {
  __shared__ T tile[16][16];
  float sum = 0;
  for (int k = 0; k < n; k += 16) {
    tile[threadIdx.y][threadIdx.x] = a[threadIdx.y * n + k + threadIdx.x]; // expect: barrier (unsafe): may write 'tile'
    __syncthreads();
#pragma unroll
    for (int j = 0; j < 16; ++j)
      sum += float(tile[j][threadIdx.x]);
    // FIXED: sum += float(tile[j][threadIdx.x]);
    // FIXED-NEXT: __syncthreads();
  }
  out[threadIdx.y * 16 + threadIdx.x] = sum;
}
template __global__ void refilled_tile(const __half *, __half *, int);

__global__ void tree(const float *x, float *out) {
  extern __shared__ float part[];
  part[threadIdx.x] = x[threadIdx.x];
  __syncthreads();
  for (int half = blockDim.x / 2; half; half /= 2) {
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half]; // expect: barrier (no fix)
  }
  if (threadIdx.x == 0)
    *out = part[0];
}

__global__ void tree_too_early(const float *x, float *out) {
  extern __shared__ float part[];
  part[threadIdx.x] = x[threadIdx.x];
  for (int half = blockDim.x / 2; half; half /= 2) {
    if (threadIdx.x < half)
      part[threadIdx.x] += part[threadIdx.x + half]; // expect: barrier (unsafe): before thread 128 of block 0
    __syncthreads();
  }
  *out = part[0];
}

__global__ void clears_for_the_grid(const float *x, float *sum) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, x[blockIdx.x * blockDim.x + threadIdx.x]); // expect: barrier (no fix): no barrier of a block orders two blocks
}

__global__ void one_block(const float *x, float *sum) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, x[threadIdx.x]);
}
void run(const float *x, float *sum) { one_block<<<1, 256>>>(x, sum); }

__global__ void cooperative(const float *x, float *sum) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  cg::this_grid().sync();
  atomicAdd(sum, x[blockIdx.x * blockDim.x + threadIdx.x]);
}

using Flag = cuda::atomic_ref<int, cuda::thread_scope_device>;
__global__ void __launch_bounds__(128) leader_runs_ahead(float *mail, int *ready, float *out) {
  if (blockIdx.x == 0) {
    mail[threadIdx.x] = 1;
    if (threadIdx.x == 0)
      Flag(*ready).store(1, cuda::memory_order_release); // expect: barrier (unsafe): before thread 32 of block 0 writes 'mail'
    // FIXED: mail[threadIdx.x] = 1;
    // FIXED-NEXT: __syncthreads();
  } else {
    if (threadIdx.x == 0)
      while (!Flag(*ready).load(cuda::memory_order_acquire)) {}
    out[threadIdx.x] = mail[threadIdx.x]; // expect: barrier (unsafe): still waits on 'ready'
    // FIXED: while (!Flag(*ready).load(cuda::memory_order_acquire)) {}
    // FIXED-NEXT: __syncthreads();
  }
}

__global__ void within_warps(const float *x, float *out) {
  __shared__ float lanes[8][32];
  const int warp = threadIdx.x / 32, lane = threadIdx.x % 32;
  lanes[warp][lane] = x[threadIdx.x];
  __syncwarp();
  out[threadIdx.x] = lanes[warp][lane ^ 1];
}

__global__ void double_buffer(const float *x, float *out, int n) {
  __shared__ float stage[2][128];
  float sum = 0;
  stage[0][threadIdx.x] = x[threadIdx.x];
  for (int k = 0; k < n; ++k) {
    __syncthreads();
    if (k + 1 < n)
      stage[(k + 1) & 1][threadIdx.x] = x[(k + 1) * 128 + threadIdx.x];
    sum += stage[k & 1][threadIdx.x ^ 1];
  }
  out[threadIdx.x] = sum;
}

__global__ void same_value(const int *x, int *out, int mode) {
  __shared__ int found, width;
  width = mode * 2;
  found = 0;
  __syncthreads();
  if (x[threadIdx.x] == width)
    found = 1;
  __syncthreads();
  out[threadIdx.x] = found;
}

__global__ void clear_then_scatter(const int *at, int *out) {
  __shared__ int cells[256];
  cells[threadIdx.x] = 0;
  cells[at[threadIdx.x]] = 1 + threadIdx.x; // expect: barrier (unsafe): a loaded index can pick that element
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}

__global__ void look_up_then_clear(const int *in, int *out) {
  __shared__ int table[256], chosen;
  table[threadIdx.x] = in[threadIdx.x];
  chosen = in[256];
  __syncthreads();
  out[threadIdx.x] = table[chosen];
  table[threadIdx.x] = 0; // expect: barrier (unsafe)
}

__global__ void __launch_bounds__(64) bounded_by_min(float *out, int n) {
  __shared__ float rows[64];
  if (threadIdx.x < min(32, n)) {
    rows[threadIdx.x] = 1;
    out[threadIdx.x] = rows[32 + threadIdx.x];
  }
}

__global__ void __launch_bounds__(64) few_peers(const int *in, int *out, int peers) {
  __shared__ int table[64];
  if (threadIdx.x == 0)
    table[0] = in[0];
  __syncwarp();
  if (threadIdx.x < peers)
    out[threadIdx.x] = table[0];
}

__global__ void nth_bit(int *out, unsigned mask) {
  __shared__ int channel;
  if (mask >> threadIdx.x & 1 && __popc(mask & ((1u << threadIdx.x) - 1)) == blockIdx.x)
    channel = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = channel;
}

__global__ void either_arm(int *out, int mode) {
  __shared__ int cells[64];
  if (mode == 1)
    cells[threadIdx.x] = 1;
  if (mode == 2)
    out[threadIdx.x] = cells[threadIdx.x ^ 1];
}

constexpr int Threads = 256;

__global__ void last_thread_by_a_difference(int *out) {
  __shared__ int base;
  if (threadIdx.x == Threads - 1)
    base = atomicAdd(out, 1);
  out[threadIdx.x + 1] = base; // expect: barrier (unsafe): before thread 255 of block 0 writes it
}

__global__ void __launch_bounds__(64) some_raise_a_flag(const float *in, int *out) {
  __shared__ int found;
  if (threadIdx.x == 0)
    found = 0;
  __syncthreads();
  if (in[threadIdx.x] > 0)
    found = 1;
  out[threadIdx.x] = found; // expect: barrier (unsafe): may read 'found'
}

__global__ void rows_of_one_thread(const double *in, double *out) {
  extern __shared__ double sums[];
  sums[threadIdx.y] += in[threadIdx.y];
  __syncthreads();
  out[threadIdx.y * blockDim.x + threadIdx.x] = sums[0];
}

__global__ void blocks_take_the_same_arm(const float *totals, float *out) {
  __shared__ float total;
  if (threadIdx.x == 0)
    total = totals[0];
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  if (total == 0)
    *out = 0.5f;
  else
    atomicAdd(out, blockIdx.x / total);
}

__global__ void __launch_bounds__(64) copies_own_bit(unsigned *from, unsigned *to) {
  const unsigned word = blockIdx.x * 2 + threadIdx.x / 32, bit = 1u << threadIdx.x % 32;
  atomicOr(&from[word], bit);
  if (from[word] & bit)
    atomicOr(&to[word], bit);
}

__global__ void __launch_bounds__(64) pops_while_others_look(const int *in, int *out) {
  __shared__ int size;
  if (threadIdx.x == 0)
    size = in[0];
  __syncthreads();
  const int seen = size;
  if (seen < 64)
    return;
  out[atomicSub(&size, 1)] = 1; // expect: barrier (unsafe)
  __syncthreads();
  out[threadIdx.x + 1024] = 0;
}
