// RUN: %python %S/../check.py %s %t
// Hand-offs whose flag or payload is not a variable of its own.
#include <cuda/atomic>

__global__ void count_beside_lock(const int *tile, int *locks, int tiles) {
  int *lock = locks + tile[blockIdx.x];
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
    lock[tiles] += 1;
    atomicExch(lock, 0); // expect: fence: nothing releases that
    // FIXED: lock[tiles] += 1;
    // FIXED-NEXT: __threadfence();
  }
}

__global__ void first_stores_then_adds(const int *tile, const int *first, int *locks, float *out) {
  const int t = tile[blockIdx.x];
  if (threadIdx.x == 0) {
    while (atomicCAS(&locks[t], 0, 1) != 0) {}
    __threadfence();
    if (first[blockIdx.x])
      __stcg(&out[t], 1.0f);
    else
      __stcg(&out[t], out[t] + 1);
    atomicExch(&locks[t], 0); // expect: fence: nothing releases that
  }
}

__global__ void count_beside_sums(unsigned *scratch, unsigned *out, int n) {
  scratch[32 + blockIdx.x * n] = blockIdx.x;
  if (atomicInc(scratch, gridDim.x) != gridDim.x - 1) // expect: fence: nothing releases that
    return;
  __threadfence();
  for (int b = 0; b < gridDim.x; ++b)
    *out += scratch[32 + b * n];
}

__global__ void climbs(const int *parents, const int *children, unsigned *arrivals, float *sums) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 1;
  while (true) {
    sums[node] = sum;
    node = parents[node];
    if (atomicAdd(&arrivals[node], 1u) == 0) // expect: fence: nothing releases that
      break;
    __threadfence();
    sum = sums[children[2 * node]] + sums[children[2 * node + 1]];
  }
}

__global__ void first_visit(const int *nodes, unsigned *visits, const float *in, float *out) {
  const int node = nodes[threadIdx.x];
  out[threadIdx.x] = 0;
  if (atomicAdd(&visits[node], 1u) == 0)
    out[threadIdx.x] = in[node];
}

__global__ void chain_of_warps(volatile int *ready, volatile int *sums, int *out) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x, warp = i / 32;
  if (i % 32 == 31) {
    sums[warp + 1] = i;
    ready[warp + 1] = 1; // expect: fence: nothing releases that
  }
  __syncthreads();
  if (i % 32 == 0 && warp > 0) {
    while (ready[warp] == 0) {}
    __threadfence();
    out[warp] = sums[warp];
  }
}

__global__ void solves(const int *rows, const int *needs, volatile int *solved, float *x) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int at = rows[row]; at < rows[row + 1];) {
    if (solved[needs[at]] == 1) {
      __threadfence();
      sum += x[needs[at++]];
    }
  }
  x[row] = sum;
  solved[row] = 1; // expect: fence: nothing releases that
}

__global__ void narrow_link(unsigned *next, unsigned *flags) {
  if (threadIdx.x == 0) {
    const unsigned tile = atomicAdd(next, 1u);
    while (atomicAdd(&flags[tile], 0u) == 0) {}
    atomicExch_block(&flags[tile + 1], 1u); // expect: scope
  }
}

__global__ void narrow_lock(const int *tile, int *locks) {
  int *lock = locks + tile[blockIdx.x];
  if (threadIdx.x == 0) {
    while (atomicCAS_block(lock, 0, 1) != 0) {} // expect: scope
    atomicExch(lock, 0);
  }
}

__global__ void narrow_share(unsigned *next, unsigned *done, float *out, unsigned n) {
  for (unsigned at = atomicAdd(next, 1u); at < n; at = atomicAdd(next, 1u)) {
    out[at] = 1;
    atomicAdd_block(done, 1u); // expect: scope
  }
}

void run(unsigned *next, unsigned *flags, float *out) {
  narrow_link<<<64, 32>>>(next, flags);
  narrow_share<<<64, 32>>>(next, flags, out, 1000);
}

// One thread takes the lock for its block, so there are other blocks.
__global__ void unlocks_for_unfinished_block(int *mutex, int *cells) {
  if (threadIdx.x == 0)
    while (atomicCAS(mutex, 0, 1) != 0) {}
  __syncthreads();
  __threadfence();
  cells[threadIdx.x] += 1;
  __threadfence();
  if (threadIdx.x == 0)
    atomicExch(mutex, 0); // expect: barrier (unsafe)
}

__global__ void ticket_lock(unsigned *next, unsigned *turn, int *cell) {
  if (threadIdx.x != 0)
    return;
  const unsigned own = atomicAdd(next, 1u);
  while (atomicAdd(turn, 0u) != own) {}
  __threadfence();
  *cell += 1;
  atomicAdd(turn, 1u); // expect: fence
}

__global__ void counts_down_after_sum(int *missing, float *sums, const int *target) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  while (((volatile int *)missing)[row] != 0) {}
  __threadfence();
  atomicAdd(sums + target[row], sums[row]);
  atomicSub(missing + target[row], 1); // expect: fence
}

__global__ void second_child_climbs(int *marks, const int *parent, const int2 *children, float *low) {
  for (int node = parent[blockIdx.x * blockDim.x + threadIdx.x]; node >= 0; node = parent[node]) {
    if (atomicExch(marks + node, 1) == 0) // expect: fence (no fix)
      return;
    __threadfence();
    low[node] = fminf(low[children[node].x], low[children[node].y]);
  }
}

// The first kernel has ended before the second begins.
__device__ int gate, slots[8];
__global__ void sets_up() {
  slots[0] = 1;
  atomicExch(&gate, 1);
}
__global__ void takes_turns() {
  if (threadIdx.x != 0)
    return;
  while (atomicAdd(&gate, 0) != blockIdx.x + 1) {}
  __threadfence();
  slots[0] += 1;
  __threadfence();
  atomicAdd(&gate, 1);
}
void one_after_the_other() {
  sets_up<<<1, 1>>>();
  takes_turns<<<8, 32>>>();
}

__global__ void marks_and_then_releases(unsigned *state, int *page, int *out) {
  if (blockIdx.x == 0) {
    *page = 7;
    atomicOr(state, 4u);
    asm volatile("red.release.gpu.global.or.b32 [%0], 1;" ::"l"(state) : "memory");
    return;
  }
  while (!(atomicOr(state, 0u) & 1)) {}
  __threadfence();
  out[blockIdx.x] = *page;
}

// A fence makes a wait of the plain poll, so the sum is cleared in time.
__global__ void fenced_plain_barrier(unsigned *arrived, float *sum) {
  if (threadIdx.x != 0)
    return;
  if (blockIdx.x == 0)
    *sum = 0;
  __threadfence();
  atomicAdd(arrived, 1u);
  do
    __threadfence();
  while (*arrived != gridDim.x);
  __threadfence();
  atomicAdd(sum, 1.0f);
}

__global__ void serial_split_signals_early(int *turn, float *out, const float *in) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(turn[blockIdx.x]);
  const int own = blockIdx.x * blockDim.x + threadIdx.x;
  if (threadIdx.x == 0)
    while (flag.load(cuda::memory_order_acquire) != blockIdx.z) {}
  __syncthreads();
  out[own] += in[own + blockIdx.z];
  if (threadIdx.x == 0)
    flag.store(blockIdx.z + 1, cuda::memory_order_release); // expect: barrier (unsafe): before thread 32 of block 0 writes 'out'
}

__global__ void second_child_learns_of_the_first(int *marks, const int *parent, float *boxes) {
  int node = blockIdx.x * blockDim.x + threadIdx.x, other;
  boxes[node] = node;
  while ((other = atomicExch(&marks[parent[node]], node)) != -1) { // expect: fence (no fix): nothing releases that
    __threadfence();
    boxes[parent[node]] = boxes[other] + boxes[node];
    node = parent[node];
  }
}

__global__ void acquires_what_nobody_releases(int *ready, float *data, float *out, int from, int to) {
  if (threadIdx.x != 0)
    return;
  if (blockIdx.x == 0) {
    data[to] = 1;
    atomicExch(ready, 1); // expect: fence: nothing releases that
  } else {
    while (atomicAdd(ready, 0) == 0) {}
    __threadfence();
    out[blockIdx.x] = data[from];
  }
}

__global__ void solves_as_it_polls(const int *columns, const int *ends, volatile float *x, volatile int *solved) {
  const int row = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int at = ends[row]; at < ends[row + 1];) {
    while (solved[columns[at]] == 1)
      sum += x[columns[at++]];
    if (columns[at] == row) {
      x[row] = sum;
      solved[row] = 1; // expect: fence: nothing releases that
      return;
    }
  }
}

__global__ void counts_down_as_it_waits(const int *rows, const int *ends, float *sums, int *pending) {
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float own = 0;
  for (int at = ends[column]; at < ends[column + 1];) {
    if (rows[at] != column) {
      atomicAdd(&sums[rows[at]], own);
      atomicSub(&pending[rows[at++]], 1); // expect: fence: nothing releases that
    } else if (((volatile int *)pending)[column] == 1) {
      __threadfence();
      own = sums[column];
      ++at;
    }
  }
}

__global__ void scales_its_own_slice(const int *starts, const int *next, float *x, int *pending) {
  while (((volatile int *)pending)[blockIdx.x] != 0) {}
  __threadfence();
  x[starts[blockIdx.x]] *= 2;
  atomicSub(&pending[next[blockIdx.x]], 1);
}
