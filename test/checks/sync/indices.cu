// RUN: %python %S/../check.py %s %t
// Indices and totals that pass through a thread's own arrays, or a division.
#include <cooperative_groups.h>

__global__ void listed(float *out) {
  const unsigned cells[2] = {threadIdx.x, 64};
  out[cells[0]] += 1;
  out[cells[1] + 1024] += 1; // expect: lost-update (unsafe)
  // FIXED: atomicAdd(&out[cells[1] + 1024], 1);
}

__device__ void fill(int *cells, int step) {
  for (int k = 0; k < 3; ++k) cells[k] = threadIdx.x * step + k;
}
__global__ void disjoint(float *out) {
  int cells[3];
  fill(cells, 3);
  for (int k = 0; k < 3; ++k) out[cells[k]] += 1;
}
__global__ void overlapping(float *out) {
  int cells[3];
  fill(cells, 2);
  for (int k = 0; k < 3; ++k) out[cells[k]] += 1; // expect: lost-update (unsafe)
  // FIXED: atomicAdd(&out[cells[k]], 1);
}

struct Corner {
  int weight;
  int2 at;
};
__global__ void lanes(float *rows, float *columns) {
  Corner c;
  c.at = make_int2(threadIdx.x, 7);
  rows[c.at.x] += 1;
  columns[c.at.y] += 1; // expect: lost-update (unsafe)
  // FIXED: atomicAdd(&columns[c.at.y], 1);
}

__global__ void overwritten(float *out, const int *where) {
  int cells[2] = {0, 0};
  cells[where[threadIdx.x]] = threadIdx.x;
  out[cells[0]] += 1;
}

__global__ void fragment(float *out, const float *x) {
  float sums[1];
  sums[0] = x[threadIdx.x];
  for (int m = 16; m; m >>= 1) sums[0] += __shfl_xor_sync(~0u, sums[0], m);
  atomicAdd(&out[threadIdx.x / 32], sums[0]); // expect: repeated-update (unsafe)
}

__global__ void channels(float *bias, const float *x, int pixels, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd_block(&bias[i / pixels % count], x[i]); // expect: scope
  // FIXED: atomicAdd(&bias[i / pixels % count], x[i]);
}
__global__ void __launch_bounds__(256) whole_rows(float *sums, const float *x, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x >= i % columns && 256 - threadIdx.x >= columns - i % columns)
    atomicAdd_block(&sums[i / columns], x[i]);
  else
    atomicAdd(&sums[i / columns], x[i]);
}
__global__ void transposed(float *out, int rows, int columns) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  out[i % columns * rows + i / columns] += 1;
}

// The loop's step shows how many threads a block has.
template <int Threads> __global__ void strided(float *out, int n) {
  for (int k = threadIdx.x; k < n; k += Threads) out[k] += 1;
}
template __global__ void strided<1>(float *, int);
template __global__ void strided<32>(float *, int);

__global__ void under_one_test(int *out, const int *x) {
  __shared__ int counts[128];
  counts[threadIdx.x] = 0;
  __syncthreads();
  if (x[threadIdx.x] > 0) {
    atomicAdd(&counts[x[threadIdx.x + 128]], 1);
    out[threadIdx.x] = counts[threadIdx.x]; // expect: barrier (no fix)
  }
}

__global__ void copies(int *out) {
  __shared__ int table[256];
  table[threadIdx.x] = out[threadIdx.x];
  __syncthreads();
  if (threadIdx.x % 32 < 8) table[threadIdx.x / 32 * 8 + threadIdx.x % 32] = table[threadIdx.x % 32];
}

template <int Case> __global__ void one_row(float *out) { out[threadIdx.x] += blockIdx.x; }
void launch(float *out, int rows) {
  if (out && rows == 1) one_row<0><<<rows, 32>>>(out);
  switch (rows) {
  case 1: one_row<1><<<dim3(rows, 1), 32>>>(out);
  }
}

// A volatile bound on a loop is no flag that another kernel signals.
__device__ volatile int levels;
__global__ void build(int *table) {
  table[0] = 1;
  levels = 3;
}
__global__ void walk(const int *table, int *out) {
  for (int i = 0; i < levels; ++i) out[threadIdx.x * 8 + i] = 0;
  out[threadIdx.x * 8] = table[0];
}

// Tickets that are slots, and are sent in batches, count no arrivals.
__global__ void batches(int *stage, int *count, int *slots, int *bell, int n) {
  stage[blockIdx.x * n + threadIdx.x] = n;
  __syncthreads();
  if (threadIdx.x) return;
  const int slot = atomicAdd(count, 1);
  if (slot < n) slots[slot] = stage[blockIdx.x * n + 1];
  if ((slot + 1) % 4 == 0) atomicAdd(bell, 1);
}

__global__ void loaded_pairs(int *degree, const int2 *edges) {
  const int2 edge = edges[blockIdx.x * blockDim.x + threadIdx.x];
  atomicAdd(&degree[edge.x], 1);
  degree[edge.y] += 1; // expect: lost-update (unsafe)
  // FIXED: atomicAdd(&degree[edge.y], 1);
}

__global__ void __launch_bounds__(64) leaders(int *all, int *by_warp) {
  const auto active = cooperative_groups::coalesced_threads();
  if (active.thread_rank() == 0) {
    by_warp[threadIdx.x / 32] += active.size();
    *all += active.size(); // expect: lost-update (unsafe): thread 32
    // FIXED: atomicAdd(all, active.size());
  }
}

__global__ void beside_its_lock(int *words) {
  while (atomicCAS(words + 2, 0, 1)) {}
  __threadfence();
  words[0] += blockIdx.x;
  atomicExch(words + 2, 0); // expect: fence
  // FIXED: __threadfence();
}

// No thread is taken to run past the end of an array that is carved from a buffer.
__global__ void __launch_bounds__(64) carved(float *out, int n) {
  extern __shared__ float buffer[];
  float *first = buffer, *second = buffer + 63;
  if (threadIdx.x < n) {
    first[threadIdx.x] = out[threadIdx.x];
    second[threadIdx.x] = first[threadIdx.x];
  }
}

__global__ void who_has_it(int *out, const float *x, const float *top) {
  __shared__ int holder;
  if (threadIdx.x == 0) holder = -1;
  __syncthreads();
  if (holder == -1 && x[threadIdx.x] == *top) holder = threadIdx.x;
  __syncthreads();
  out[threadIdx.x] = holder;
}

__global__ void rows_are_warps(int *out, int *next) {
  __shared__ int work[8];
  __syncthreads();
  if (threadIdx.x == 0) work[threadIdx.y] = atomicAdd(next, blockDim.x);
  __syncwarp();
  out[work[threadIdx.y] + threadIdx.x] = 0;
}

// A test of a float elects no thread, whatever the float was unpacked from.
__global__ void unpacked(const float4 *in, float *out) {
  __shared__ float total;
  float lanes[4], sum = 0;
  *reinterpret_cast<float4 *>(lanes) = in[threadIdx.x];
  for (int k = 0; k < 4; ++k) sum += lanes[k];
  if (threadIdx.x == 0) total = 0;
  __syncthreads();
  if (sum != 0) atomicAdd(&total, sum);
  if (threadIdx.x == 0) out[blockIdx.x] = total; // expect: barrier (unsafe)
  // FIXED: __syncthreads();
}

// A helper that launches its parameter shows the shape and the arguments.
template <class Kernel, class... Rest>
void linear(Kernel kernel, unsigned count, Rest... rest) {
  kernel<<<(count + 127) / 128, 128>>>(count, rest...);
}
__global__ void decay_once(unsigned count, float *moment) {
  if (threadIdx.x + blockIdx.x * blockDim.x < count) *moment += 0.5f;
}
__global__ void decay_often(unsigned count, float *moment) {
  if (threadIdx.x + blockIdx.x * blockDim.x < count) *moment += 2; // expect: lost-update (unsafe)
  // FIXED: atomicAdd(moment, 2);
}
void decay(float *moment) {
  linear(decay_once, 1, moment);
  linear(decay_often, 2, moment);
}

__global__ void scatters_rows(float *out, const int *index, const float *in, int rows, int columns, int targets) {
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  float *batch = out + own / (rows * columns) * targets * columns;
  atomicAdd_block(batch + index[own] * columns + own % columns, in[own]); // expect: scope: of a later block
}

__global__ void warps_wrap_around(float *sums, const float *in, int rows) {
  const int warp = (blockIdx.x * blockDim.x + threadIdx.x) / 32;
  if (threadIdx.x % 32 == 0)
    sums[warp % rows] += in[warp]; // expect: lost-update (unsafe): of a later block
}

__global__ void index_from_asm(int *bins, const unsigned char *in) {
  unsigned bin;
  asm("ld.global.nc.u8 %0, [%1];" : "=r"(bin) : "l"(in + blockIdx.x * blockDim.x + threadIdx.x));
  bins[bin] += 1; // expect: lost-update (unsafe)
}

struct Padded {
  static constexpr int stride = 2;
  float value;
};
constexpr uint2 Tile = {2, 1};

__device__ int strideOf(const Padded &layout) { return layout.stride; }

__global__ void __launch_bounds__(64) constants_behind_objects(Padded layout, float *out) {
  __shared__ float cells[128];
  cells[threadIdx.x * strideOf(layout)] = 1;
  out[threadIdx.x] = cells[threadIdx.x * Tile.x + Tile.y + 1]; // expect: barrier (unsafe): thread 31 of block 0 may read
}

__device__ float sumOf(const float *row) {
  float sum = 0;
  for (int at = 0; at < 2; ++at)
    sum += row[at * 32]; // expect: barrier (unsafe): before thread 32 of block 0 writes it
  return sum;
}

__global__ void __launch_bounds__(64) calls_twice(float *out, bool early) {
  __shared__ float row[64];
  if (threadIdx.x >= 32)
    row[threadIdx.x] = 1;
  if (early)
    out[threadIdx.x] = sumOf(row);
  if (threadIdx.x == 64)
    out[0] = sumOf(row);
}

__global__ void __launch_bounds__(128) steps_aside_and_back(const int *in, int rows, int *out) {
  __shared__ int history[128];
  int own = threadIdx.x * 2;
  history[own / 2] = 0;
  for (int row = 0; row < rows; ++row) {
    while (__syncthreads_or(in[own] > history[own / 2])) {
      ++own;
      history[own / 2] += in[own];
      --own;
    }
    history[own / 2] <<= 1;
  }
  out[threadIdx.x] = history[own / 2];
}
