// RUN: %python %S/../check.py %s %t
// What a launch and the grid's extents show.
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>

namespace cg = cooperative_groups;

__global__ void counts_if_asked(int *total, bool asked) {
  if (asked)
    *total += 1; // expect: lost-update (unsafe)
    // FIXED: atomicAdd(total, 1);
}

__global__ void never_asked(int *total, bool asked, int step) {
  if (asked)
    *total += step;
}

__global__ void sums_rows(float *out) {
  __shared__ float sums[32];
  if (threadIdx.y == 0)
    sums[threadIdx.x] = 0;
  __syncthreads();
  sums[threadIdx.x] += 1; // expect: lost-update (unsafe): thread (0, 1, 0) of block 0
  __syncthreads();
  if (threadIdx.y == 0)
    out[threadIdx.x] = sums[threadIdx.x];
}

__global__ void gathers_warps(const float *in, float *out) {
  __shared__ float partial[32];
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  partial[warp.meta_group_rank()] = cg::reduce(warp, in[threadIdx.x], cg::plus<float>());
  if (warp.meta_group_rank() == 0)
    out[warp.thread_rank()] = partial[warp.thread_rank()]; // expect: barrier (unsafe): thread 32 of block 0 writes it
}

__global__ void first_of_grid(int *round) {
  if (cg::this_grid().thread_rank() == 0)
    *round += 1;
}

__global__ void appends_inner_lanes(const float *in, int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  if (threadIdx.x > 0 && in[threadIdx.x] > in[threadIdx.x - 1])
    count += 1; // expect: lost-update (unsafe): thread 2 of block 0
  __syncthreads();
  if (threadIdx.x == 0)
    *out = count;
}

void launch(int *total, float *numbers, int rows, int threads) {
  counts_if_asked<<<2, 64>>>(total, false);
  counts_if_asked<<<2, 64>>>(total, true);
  never_asked<<<2, 64>>>(total, false, 1);
  never_asked<<<2, 64>>>(total, false, 2);
  sums_rows<<<1, dim3(32, rows)>>>(numbers);
  gathers_warps<<<1, threads>>>(numbers, numbers + 1024);
}

__global__ void logs_once(int *totals, int *log) {
  if (blockIdx.x == 0 && blockIdx.y == 0 && blockIdx.z == 0)
    *log = 1;
  totals[blockIdx.x] += 1;
}

__global__ void ranks_blocks(int *totals, int *log) {
  log[cg::this_grid().block_rank()] = 1;
  totals[blockIdx.x] += 1;
}

__global__ void tiles_volume(const float *in, float *sums) {
  const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y, z = blockIdx.z * blockDim.z + threadIdx.z;
  sums[x] += in[(z * 64 + y) * 64 + x]; // expect: lost-update (unsafe)
}

__global__ void verifies(int *passed, int more) { *passed += more; }

__global__ void verifies_in_each_block(int *passed, int more) {
  *passed += more; // expect: lost-update (unsafe)
}

void declares_sizes_first(int *passed, int n) {
  int one, many;
  one = 1;
  many = 1;
  if (n > 1)
    many = n;
  verifies<<<one, 1>>>(passed, n);
  verifies_in_each_block<<<many, 1>>>(passed, n);
}

__global__ void pings(int *sent, int *log) { log[threadIdx.x] = ++*sent; }

__global__ void pings_in_pairs(int *sent, int *log) {
  log[threadIdx.x] = ++*sent; // expect: lost-update (no fix)
}

bool refuses_other_sizes(int *sent, int *log, int blocks, int single, int pair) {
  if (blocks != 1)
    return false;
  if (single > 1) {
    return false;
  }
  if (pair > 2)
    return false;
  pings<<<blocks, single>>>(sent, log);
  pings_in_pairs<<<blocks, pair>>>(sent, log);
  return true;
}

template <int Row> __global__ void unpacks_rows(int format, int *out) {
  __shared__ int rows[2 * Row];
  rows[threadIdx.y * Row + threadIdx.x] = threadIdx.x;
  if (format == 1)
    rows[threadIdx.y * Row + threadIdx.x + 32] = -1;
  __syncthreads();
  out[threadIdx.y * 32 + threadIdx.x] = rows[threadIdx.x];
}

void launches_by_format(int format, int *out) {
  if (format == 0)
    unpacks_rows<32><<<1, dim3(32, 2)>>>(format, out);
  else if (format == 1)
    unpacks_rows<64><<<1, dim3(32, 2)>>>(format, out);
}

__global__ void counts_for_row(const int *in, int *flags) {
  if (threadIdx.x == 0 && in[blockIdx.y])
    flags[blockIdx.y] += 1;
}

void launches_rows(const int *in, int *flags, int columns, int rows) {
  counts_for_row<<<dim3(columns, rows), 32>>>(in, flags);
}

__global__ void clears_then_adds(int *sum) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, 1);
}

__global__ void clears_then_counts(int *sum) {
  if (blockIdx.x == 0 && threadIdx.x == 0)
    *sum = 0;
  __syncthreads();
  atomicAdd(sum, 1); // expect: barrier (no fix): of block 1
}

void sets_members_of_grid(int *sum, int blocks) {
  dim3 grid(blocks), block;
  block.x = 64;
  grid.x = 1;
  clears_then_adds<<<grid, block>>>(sum);
  for (int round = 0; round < 2; ++round) {
    clears_then_counts<<<grid, block>>>(sum);
    grid.x = blocks;
  }
}

__global__ void flags_overflow(const int *sizes, int *flags) {
  if (sizes[0] > 64 && blockIdx.x < 8) {
    *flags += 1;
    return;
  }
  __syncthreads();
}

void leaves_shape_to_caller(dim3 grid, dim3 block, const int *sizes, int *flags) {
  flags_overflow<<<grid, block>>>(sizes, flags);
}

__device__ void shades_pixel(const float *depths, float *seen) {
  if (depths)
    seen[blockIdx.y * 1024 + blockIdx.x * blockDim.x + threadIdx.x] = depths[0];
}

__global__ void moves_rays(const float *depths, float *seen, float *hits, float bias) {
  shades_pixel(depths, seen);
  hits[blockIdx.x * blockDim.x + threadIdx.x] -= bias;
}
