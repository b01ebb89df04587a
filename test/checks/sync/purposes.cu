// RUN: %python %S/../check.py %s %t
// A flag or a count is not always there to hand data over.

// The last to leave a node is no reader of the block's own queue.
__global__ void peels(unsigned *degrees, const unsigned *edges, unsigned *queues, unsigned level) {
  __shared__ unsigned *queue, tail, base;
  if (threadIdx.x == 0) {
    queue = queues + blockIdx.x * 4096;
    tail = 1, base = 0;
  }
  while (true) {
    __syncthreads();
    const unsigned at = base, end = tail;
    __syncthreads();
    if (at == end)
      break;
    if (threadIdx.x == 0)
      base = at + 1;
    const unsigned next = edges[queue[at] * blockDim.x + threadIdx.x];
    if (atomicSub(&degrees[next], 1) == level + 1)
      queue[atomicAdd(&tail, 1)] = next;
  }
}

__global__ void works_until_all_is_done(int *done, int total, int *locks, int *values, const int *picks) {
  __shared__ int seen[32];
  const int warp = threadIdx.x / 32;
  if (threadIdx.x % 32 != 0)
    return;
  seen[warp] = atomicAdd(done, 0);
  for (int at = blockIdx.x; seen[warp] < total; at += gridDim.x) {
    const int pick = picks[at];
    while (atomicCAS(&locks[pick], 0, 1) != 0) {}
    __threadfence();
    values[pick] += 1;
    atomicAdd(done, 1);
    __threadfence();
    atomicExch(&locks[pick], 0);
    seen[warp] = atomicAdd(done, 0);
  }
}

struct Gate {
  volatile int flag;
  unsigned count;
  int sense;
};

// All have read the sense before any stores it.
__global__ void flips_sense(Gate *gate) {
  if (threadIdx.x == 0) {
    const int sense = gate->sense ^ 1;
    __threadfence();
    if (atomicInc(&gate->count, gridDim.x - 1) == gridDim.x - 1)
      gate->flag = sense;
    while (gate->flag != sense) {}
    __threadfence();
    gate->sense = sense;
  }
}

__global__ void any_size_will_do(volatile int *count, int *out) {
  __shared__ int size;
  if (threadIdx.x == 0)
    atomicAdd((int *)count, 1);
  size = *count;
  __syncthreads();
  if (size != 0)
    out[blockIdx.x * blockDim.x + threadIdx.x] = size;
}

__global__ void admits_many(int *taken, int room, int *sum, const int *in) {
  if (atomicAdd(taken, 1) < room)
    *sum += in[threadIdx.x]; // expect: lost-update (unsafe): may update 'sum' between the read and the write of thread 0 of block 0
}

__global__ void admits_the_last(int *taken, int room, int *sum, const int *in) {
  if (atomicAdd(taken, 1) == room)
    *sum += in[threadIdx.x];
}

__global__ void locks_another_key(int *locks, const int *keys, int *values, int *total) {
  const int key = keys[blockIdx.x * blockDim.x + threadIdx.x];
  while (atomicCAS(&locks[key], 0, 1) != 0) {}
  __threadfence();
  values[key] += 1;
  *total += 1; // expect: lost-update (unsafe): may update 'total' between the read and the write of thread 0 of block 0
  // FIXED: atomicAdd(total, 1);
  __threadfence();
  atomicExch(&locks[key], 0);
}

__global__ void locks_for_all(int *lock, int *total, int *other) {
  while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  atomicAdd(other, blockIdx.x);
  *total += threadIdx.x;
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void takes_slots_after_a_wait(volatile int *ready, int *nodes, int *leaves, int *out) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x;
  while (!ready[at]) {}
  __threadfence();
  const int node = *nodes;
  *nodes = node + 2; // expect: lost-update (no fix): may update 'nodes' between the read and the write of thread 0 of block 0
  out[atomicAdd(leaves, 1)] = node;
  __threadfence();
  ready[node] = 1;
}

__global__ void lanes_share_a_lock(int *lock, const int *in, int *out) {
  __shared__ int sum;
  if (threadIdx.x == 0) {
    sum = 0;
    while (atomicCAS(lock, 0, 1) != 0) {}
    __threadfence();
  }
  __syncwarp();
  sum += in[threadIdx.x]; // expect: lost-update (unsafe): may update 'sum' between the read and the write of thread 0 of block 0
  if (threadIdx.x == 0) {
    __threadfence();
    atomicExch(lock, 0);
  }
}
void launch(int *p) { lanes_share_a_lock<<<4, 32>>>(p, p, p); }

// Only the first to come finds the cell unset.
__global__ void first_to_lower(unsigned *least, int *first) {
  if (atomicMin(least, threadIdx.x) == ~0u)
    *first = threadIdx.x;
}

// Nothing shows a second thread.
__global__ void takes_one_slot(int *sum, int *next, int *slots) {
  *sum = atomicAdd(sum, 1);
  slots[atomicAdd(next, 1)] = 1;
}

// The lock is for the doorbell, and what is read after it has no part in that.
__global__ void rings_doorbell(int *lock, unsigned *doorbell, float *staged, const int *slots, float *out) {
  if (threadIdx.x != 0)
    return;
  staged[slots[blockIdx.x]] = blockIdx.x;
  while (atomicCAS(lock, 0, 1) != 0) {}
  atomicMax(doorbell, blockIdx.x);
  atomicExch(lock, 0);
  out[blockIdx.x] = staged[slots[blockIdx.x] + 1];
}

// Only the last block waits, and not for the output.
__global__ void __launch_bounds__(256) finishes(float *out, int *done, int *rounds) {
  out[blockIdx.x * 256 + threadIdx.x] = 1;
  if (threadIdx.x != 0)
    return;
  asm volatile("red.release.gpu.global.add.s32 [%0], 1;" ::"l"(done));
  if (blockIdx.x != gridDim.x - 1)
    return;
  for (int seen = -1; seen != gridDim.x;)
    asm volatile("ld.acquire.gpu.global.b32 %0, [%1];" : "=r"(seen) : "l"(done));
  *rounds = 1;
}

__global__ void __launch_bounds__(256) fills_until_full(const int *keys, int n, int *overflowed) {
  __shared__ int used;
  if (threadIdx.x == 0)
    used = 0;
  __syncthreads();
  for (int at = threadIdx.x; at < n; at += 256) {
    if (keys[at])
      atomicAdd(&used, 1);
    if (used >= 512)
      break;
  }
  __syncthreads();
  *overflowed = used >= 512;
}

// The count of idle warps only tells the others when to stop asking for work.
__global__ void works_until_idle(int *idle, const int *tasks, int *colours, int patience) {
  int at = blockIdx.x * blockDim.x + threadIdx.x, misses = 0;
  for (bool done = false; !done; at += 4096) {
    const int task = tasks[at];
    if (misses < patience && task >= 0)
      colours[task] = colours[tasks[task]] + 1;
    done = atomicAdd(idle, 0) == blockDim.x * gridDim.x / 32;
    if (!done && task < 0 && ++misses == patience && threadIdx.x % 32 == 0)
      atomicAdd(idle, 1);
  }
}

// Whoever writes the mark leaves before the signal.
__global__ void gives_up(int *failed, const int *in, int *arrived, int *out) {
  if (in[blockIdx.x] < 0)
    *failed = 1;
  if (*failed == 1)
    return;
  atomicAdd(arrived, 1);
  while (atomicAdd(arrived, 0) < gridDim.x) {}
  __threadfence();
  out[blockIdx.x] = *failed;
}

// The colour of the round is data, though it is read by an atomic.
__global__ void reads_colour(int *colour, int *size, int *marks, int *out) {
  const int at = blockIdx.x * blockDim.x + threadIdx.x, now = atomicAdd(colour, 0);
  if (atomicMax(&marks[at], now) != now)
    out[at] = *(volatile int *)size;
  if (at == 0) {
    *(volatile int *)size = 0;
    atomicExch(colour, 2);
  }
}

// The thread that finds the queue full only goes on to a new page.
__global__ void __launch_bounds__(64) overflows_page(const int *in, int room, int *page, int *next) {
  __shared__ int used;
  if (threadIdx.x == 0)
    used = 0;
  __syncthreads();
  next[threadIdx.x] = in[threadIdx.x];
  const int slot = atomicAdd(&used, 1);
  page[slot] = threadIdx.x;
  if (slot == room)
    page[-1] = ((volatile int *)next)[0];
}

// The end of the queue only follows a count that the writers have released.
__global__ void advances_end(volatile int *end, const volatile int *filled, int *marks, const int *tasks) {
  marks[tasks[blockIdx.x]] = 1;
  atomicMax((int *)end, *filled);
  while (*end <= blockIdx.x) {}
  __threadfence();
  marks[-1 - blockIdx.x] = marks[tasks[blockIdx.x + gridDim.x]];
}
