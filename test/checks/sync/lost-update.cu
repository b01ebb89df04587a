// RUN: %python %S/../check.py %s %t
#include <cooperative_groups.h>
#include <cuda/atomic>

__global__ void forms(const int *x, int *count, float *sum, int *peak, int *least, int *queue, int *size) {
  const int v = x[blockIdx.x * blockDim.x + threadIdx.x];
  ++*count; // expect: lost-update (unsafe): thread 1 of block 0 may update 'count'
  // FIXED: atomicAdd(count, 1);
  sum[blockIdx.x] += v; // expect: lost-update (unsafe)
  // FIXED: atomicAdd(&sum[blockIdx.x], v);
  peak[0] = max(peak[0], v); // expect: lost-update (unsafe)
  // FIXED: atomicMax(&peak[0], v);
  if (v < *least)
    *least = v; // expect: lost-update (unsafe)
  // FIXED: atomicMin(least, v);
  queue[size[0]++] = v; // expect: lost-update (unsafe)
  // FIXED: queue[atomicAdd(&size[0], 1)] = v;
}

__global__ void narrow(short *count) { *count += threadIdx.x; } // expect: lost-update (no fix)

__global__ void each_block(const float *x, float *total) {
  if (threadIdx.x == 0)
    *total += x[blockIdx.x]; // expect: lost-update (unsafe): thread 0 of block 1
}

__global__ void first_warp(const float *x, float *total) {
  namespace cg = cooperative_groups;
  const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(cg::this_thread_block());
  if (warp.meta_group_rank() == 0 && warp.thread_rank() == 0)
    *total += x[blockIdx.x]; // expect: lost-update (unsafe): thread 0 of block 1
}

__global__ void load_then_store(cuda::atomic<int> *cell) {
  cell->store(cell->load() + threadIdx.x); // expect: lost-update (unsafe)
  // FIXED: cell->fetch_add(threadIdx.x);
}

__global__ void reread(int *items, int *size) {
  atomicAdd(size, 1);
  items[*size - 1] = threadIdx.x; // expect: lost-update (unsafe): same slot
  // FIXED: const auto old_count = atomicAdd(size, 1);
  // FIXED-NEXT: items[(old_count + 1) - 1] = threadIdx.x;
}

__global__ void argmax(const int *x, int *best, int *index) {
  if (atomicMax(best, x[threadIdx.x]) < x[threadIdx.x])
    *index = threadIdx.x; // expect: lost-update (no fix): can both beat 'best'
}

__global__ void own_cells(float *y, const float *x, int *seen, int rows, int columns, int root) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < rows * columns)
    y[i / columns * columns + i % columns] += x[i];
  if (i == root)
    seen[0] += 1;
  if (!seen[1])
    seen[1] = 1;
}

__global__ void groups_of_any_size(int *rows, int blocks_a_row) { rows[blockIdx.x / blocks_a_row] += 1; }

__global__ void loaded_index(int *bins, const int *in) { bins[in[threadIdx.x]] += 1; }

__global__ void in_sorted_data(const int *prefix, int *digits, int k) {
  if (prefix[threadIdx.x] < k && prefix[threadIdx.x + 1] >= k)
    *digits |= threadIdx.x;
}

__global__ void __launch_bounds__(32) after_a_shuffle(int *total) {
  *total = __shfl_sync(~0u, *total + threadIdx.x, 31);
}

__global__ void elected(int *claim, int *count) {
  if (atomicExch(claim, 1) == 0)
    *count += threadIdx.x;
}

__global__ void retried(unsigned *cell) {
  unsigned old = *cell, assumed;
  do {
    assumed = old;
    old = atomicCAS(cell, assumed, assumed * threadIdx.x);
  } while (old != assumed);
}

__global__ void claim(int *taken, int *out) {
  if (threadIdx.x == 0 && *taken == 0) {
    *taken = 1; // expect: lost-update (no fix): may update 'taken' between the read and the write of thread 0 of block 0
    atomicAdd(out, blockIdx.x);
  }
}

__global__ void any_error_will_do(const int *in, int *failed, int *where) {
  if (in[blockIdx.x] < 0 && *failed == 0) {
    *failed = 1;
    *where = blockIdx.x;
  }
}

__global__ void all_set_one_mark(int *seen, const int *in) {
  if (in[blockIdx.x] && *seen == 0)
    *seen = 1;
}

__global__ void takes_its_addition_back(unsigned *top, unsigned *out, unsigned room) {
  const unsigned at = atomicAdd(top, 4u);
  if (at + 4 > room)
    *top -= 4; // expect: lost-update (unsafe): may update 'top' between the read and the write of thread 1 of block 0
  else
    out[at] = blockIdx.x * blockDim.x + threadIdx.x;
}
