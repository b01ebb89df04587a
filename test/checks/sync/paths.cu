// RUN: %python %S/../check.py %s %t
// Which barriers and waits lie between two accesses, and which threads get to them.

__global__ void barrier_in_other_arm(int *out, int mode) {
  __shared__ int cell;
  if (threadIdx.x == 0)
    cell = out[blockIdx.x];
  if (mode == 0) {
    __syncthreads();
    out[threadIdx.x] = cell;
  } else {
    out[threadIdx.x] = -cell; // expect: barrier (unsafe): may read 'cell'
    // FIXED: __syncthreads();
  }
}

__global__ void barrier_in_each_arm(int *out, int mode) {
  __shared__ int cell;
  if (threadIdx.x == 0)
    cell = out[blockIdx.x];
  if (mode == 0) {
    __syncthreads();
    out[threadIdx.x] = cell;
  } else {
    __syncthreads();
    out[threadIdx.x] = -cell;
  }
}

// Nobody waits for the thread that has waited.
__global__ void after_its_wait(int *ready, int *out) {
  __shared__ int start;
  if (threadIdx.x == 0) {
    int seen;
    while ((seen = atomicAdd(ready, 0)) == 0) {}
    start = seen;
  }
  out[start + threadIdx.x] = 1; // expect: barrier (unsafe)
}

__global__ void between_grid_barriers(unsigned *arrived, float *sum, int rounds) {
  for (int round = 1; round <= rounds; ++round) {
    if (threadIdx.x == 0) {
      sum[round] += 1; // expect: lost-update (unsafe): thread 0 of block 1
      __threadfence();
      atomicAdd(arrived, 1u);
      while (atomicAdd(arrived, 0u) < round * gridDim.x) {}
      __threadfence();
    }
  }
}

__global__ void in_turn(unsigned *turn, float *sum) {
  if (threadIdx.x == 0) {
    while (atomicAdd(turn, 0u) != blockIdx.x) {}
    __threadfence();
    *sum += 1;
    __threadfence();
    atomicAdd(turn, 1u);
  }
}

__global__ void in_queue(unsigned *next, unsigned *serving, float *sum) {
  if (threadIdx.x == 0) {
    const unsigned mine = atomicAdd(next, 1u);
    while (atomicAdd(serving, 0u) != mine) {}
    __threadfence();
    *sum += blockIdx.x;
    __threadfence();
    atomicAdd(serving, 1u);
  }
}

__global__ void any_winner_reads(const int *in, int *size, int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  const int slot = in[threadIdx.x] ? atomicAdd(&count, 1) : -1;
  __syncthreads();
  if (threadIdx.x == 0)
    count = atomicAdd(size, count);
  if (slot >= 0)
    out[count + slot] = 1; // expect: barrier (unsafe)
}

__global__ void bounded_bin(const int *in, int *out, int n) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  atomicAdd(&bins[min(in[threadIdx.x], n - 1)], 1); // expect: barrier (unsafe)
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void bin_within_range(const int *in, int *out, int first) {
  __shared__ int bins[256];
  bins[threadIdx.x] = 0;
  atomicAdd(&bins[in[threadIdx.x] - first], 1); // expect: barrier (unsafe)
  __syncthreads();
  out[threadIdx.x] = bins[threadIdx.x];
}

__global__ void copies_of_a_table(const int *in, int *out, int n, int copies) {
  extern __shared__ int tables[];
  for (int i = threadIdx.x; i < n * copies; i += blockDim.x)
    tables[i] = 0;
  atomicAdd(&tables[threadIdx.x % copies * n + in[threadIdx.x]], 1); // expect: barrier (unsafe)
  __syncthreads();
  out[threadIdx.x] = tables[threadIdx.x];
}

__global__ void __launch_bounds__(128) gathers(const int *place, const int *sizes, int *out) {
  __shared__ int packed[128];
  packed[place[threadIdx.x]] = threadIdx.x;
  if (threadIdx.x < sizes[blockIdx.x])
    out[threadIdx.x] = packed[threadIdx.x]; // expect: barrier (unsafe)
}

__global__ void __launch_bounds__(128) same_value_again(const int *in, int *out, int rounds) {
  __shared__ int start;
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0)
      start = in[0];
    __syncthreads();
    out[round * 128 + threadIdx.x] = start;
  }
}

__global__ void fences_keep_lanes_in_step(int *out) {
  __shared__ int sums[64];
  sums[threadIdx.x + 1] = out[threadIdx.x];
  __threadfence_block();
  out[threadIdx.x] = sums[threadIdx.x];
}

__global__ void rows_are_warps(int *out) {
  __shared__ int cells[128];
  cells[32 * threadIdx.y + threadIdx.x] = threadIdx.x < 64;
  __syncthreads();
  out[threadIdx.x] = cells[threadIdx.x];
}

struct Queue {
  int *scratch;
  int first;
};
__device__ Queue make_queue(int *scratch, bool dynamic) {
  Queue q;
  q.first = 0;
  if (dynamic)
    q.scratch = scratch;
  return q;
}
__global__ void member_set_on_one_path(int *next, int *out, bool dynamic) {
  __shared__ int cell;
  const Queue q = make_queue(&cell, dynamic);
  if (threadIdx.x == 0)
    *q.scratch = atomicAdd(next, 1);
  out[*q.scratch + threadIdx.x] = 1; // expect: barrier (unsafe)
}

__global__ void registers_by_asm(float *sum) {
  unsigned block, thread;
  asm volatile("mov.u32 %0, %%ctaid.x;" : "=r"(block));
  asm volatile("mov.u32 %0, %%tid.x;" : "=r"(thread));
  asm volatile("" : "+r"(thread));
  if (thread == 0)
    sum[0] += block; // expect: lost-update (unsafe): thread 0 of block 1
}

struct Cell {
  __device__ Cell() {}
  int value;
};
template <int N> __global__ void with_constructor(int *out) {
  __shared__ Cell cells[N];
  cells[threadIdx.x].value = 1;
  out[threadIdx.x] = cells[0].value; // expect: barrier (unsafe)
}
template __global__ void with_constructor<64>(int *);

__global__ void first_index_of_all(int *count, int *out, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
    if (i == 0)
      *count += 1;
    out[i] = 0;
  }
}

__global__ void leader_of_each_group(int *sums, int group) {
  if ((threadIdx.x & (group - 1)) == 0)
    sums[threadIdx.x / group] += 1;
}

__global__ void all_set_one_bit(int *status, int n) {
  if (threadIdx.x < n)
    *status |= 4;
}

__global__ void tests_then_meets(int *out) {
  __shared__ int failed;
  if (failed) {
    __syncwarp();
    failed = out[0];
  }
  out[1 + threadIdx.x] = 0;
}

// None of these guards can single out a thread.
__global__ void guards(cudaTextureObject_t image, const int *in, int *counts, const int2 size) {
  if (threadIdx.x < size.x)
    counts[0] += 1; // expect: lost-update (unsafe)
  if (tex2D<int>(image, threadIdx.x, 0) == 3)
    counts[1] += 1; // expect: lost-update (unsafe)
  int scores[4];
  for (int i = 0; i < 4; ++i)
    scores[i] = in[threadIdx.x * 4 + i];
  if (scores[in[0]] == 2)
    counts[2] += 1; // expect: lost-update (unsafe)
}

__global__ void named_leader(int *size, int *out) {
  __shared__ int start;
  if (threadIdx.x == 15)
    start = atomicAdd(size, 1);
  out[start + threadIdx.x] = 1; // expect: barrier (unsafe): thread 15
}

// Threads of other rows show nothing here, and do not use up the search.
__global__ void rows_elsewhere(int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  atomicAdd(&count, 1); // expect: barrier (unsafe)
  __syncthreads();
  out[blockIdx.x * 1024 + threadIdx.z * 256 + threadIdx.y * 32 + threadIdx.x] = count;
}

__global__ void table_in_global_memory(int *counts, const int *keys, int *out) {
  int *own = counts + blockIdx.x * 256;
  own[threadIdx.x] = 0;
  __syncthreads();
  atomicAdd(own + keys[blockIdx.x * 256 + threadIdx.x], 1);
  out[blockIdx.x * 256 + threadIdx.x] = own[threadIdx.x]; // expect: barrier (unsafe)
}

__global__ void volatile_count(const int *in, int *out) {
  volatile __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  if (in[threadIdx.x])
    atomicAdd((int *)&count, 1);
  if (threadIdx.x == 0)
    out[blockIdx.x] = count; // expect: barrier (unsafe)
}

__global__ void small_blocks(int *total, int count) {
  if (blockIdx.x * blockDim.x + threadIdx.x < count)
    atomicAdd_block(total, 1); // expect: scope
}
void launch_small_blocks(int *total, long blocks) {
  long threads = 32;
  small_blocks<<<static_cast<unsigned>(blocks), static_cast<unsigned>(threads)>>>(total, 100);
}

// No thread is that far from the diagonal and on it.
__global__ void far_from_diagonal(float *out) {
  __shared__ float cell;
  const int distance = abs((int)threadIdx.x - 1);
  if (distance > 2048)
    cell = 1;
  out[threadIdx.x] = cell;
}

__global__ void cleared_unless_all_return(const int *length, const unsigned char *in) {
  __shared__ int bins[256];
  if (length[blockIdx.x] == 0)
    return;
  for (int bin = threadIdx.x; bin < 256; bin += blockDim.x)
    bins[bin] = 0;
  if (in[threadIdx.x] > 3)
    atomicAdd(&bins[in[threadIdx.x]], 1); // expect: barrier (unsafe): clears it
}

using Scheduler = bool (*)(int *queue);

__global__ void __launch_bounds__(256) all_agree_where_a_barrier_stands(Scheduler has_work, int *queue, float *out) {
  __shared__ float cells[256];
  if (!has_work(queue))
    return;
  __syncthreads();
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cells[255 - threadIdx.x]; // expect: barrier (no fix): may read 'cells'
}

__global__ void __launch_bounds__(256) one_may_be_picked_past_a_barrier(Scheduler has_work, int *queue, float *out) {
  __shared__ float cells[256];
  const bool picked = has_work(queue);
  __syncthreads();
  if (!picked)
    return;
  cells[threadIdx.x] = threadIdx.x;
  out[threadIdx.x] = cells[255 - threadIdx.x];
}

__global__ void __launch_bounds__(256) read_in_one_arm(float *out, float other) {
  __shared__ float totals[8];
  totals[threadIdx.x / 32] = 1;
  __syncthreads();
  out[threadIdx.x] = out[threadIdx.x] > 0 ? totals[threadIdx.x % 8] : other;
  totals[threadIdx.x / 32] = 2; // expect: barrier (unsafe): may write 'totals'
}

__global__ void rows_above_the_diagonal(const float *in, int rows) {
  __shared__ float sum;
  if (blockIdx.x == 0)
    return;
  if (threadIdx.x == 0)
    sum = 0;
  atomicAdd(&sum, in[threadIdx.x]); // expect: barrier (unsafe): of block 1 clears it
}

__global__ void vote_is_no_count(const int *sizes, int *out) {
  __shared__ int owner;
  while (__any_sync(~0u, sizes[threadIdx.x]) >= 32) {
    owner = threadIdx.x;
    out[threadIdx.x] = owner;
  }
}

__global__ void __launch_bounds__(64) announces_lock(int *lock, int *out) {
  __shared__ bool taken;
  if (threadIdx.x == 0)
    taken = false;
  __syncthreads();
  while (!taken) { // expect: barrier (no fix): thread 32 of block 0 may read 'taken'
    __syncthreads();
    if (threadIdx.x == 0)
      taken = atomicCAS(lock, 0, 1) == 0;
  }
  __syncthreads();
  if (threadIdx.x == 0)
    atomicExch(lock, 0);
}

// The only way out of the loop lies past the count, and not every trip gets there.
__global__ void __launch_bounds__(64) reads_count_when_done(const int *items, int size, int *out) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  for (int base = 0;;) {
    if (base + threadIdx.x < size)
      atomicAdd(&count, items[base + threadIdx.x]);
    base += 64;
    __syncthreads();
    if (base >= size && count >= 0)
      break;
  }
  *out = 1;
}

// The barriers show that all threads of the block have the same totals.

__global__ void __launch_bounds__(64) gives_up_as_one(const int *in, int rounds, int room, int *errors) {
  if (in[threadIdx.x] > room) {
    errors[blockIdx.x] |= 1;
    return;
  }
  __syncthreads();
  for (int round = 0; round < rounds; ++round) {
    if (in[round * 64 + threadIdx.x] > room) {
      errors[blockIdx.x] |= 2;
      return;
    }
    __syncthreads();
  }
  for (int round = 0; round < rounds; ++round) {
    if (in[round * 128 + threadIdx.x] > room) {
      errors[blockIdx.x] |= 4;
      return;
    }
    __syncthreads();
  }
}
