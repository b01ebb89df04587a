// RUN: %python %S/../check.py %s %t
// Blocks that count themselves in, and the last to arrive.

#define INDEX (blockIdx.x * blockDim.x + threadIdx.x)

__global__ void last_is_announced_too_late(unsigned *done, int *out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    if (atomicAdd(done, 1u) == gridDim.x - 1)
      last = true;
    else
      last = false;
  }
  if (last && threadIdx.x < 64) // expect: barrier (unsafe): may read 'last' before thread 0 of block 0 clears it
    out[threadIdx.x] = 1;
}

__global__ void last_by_a_bound(float *partial, int *count, float *out, int splits) {
  __shared__ int arrived;
  partial[(blockIdx.x * splits + blockIdx.y) * 128 + threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0)
    arrived = atomicAdd(count + blockIdx.x, 1) + 1; // expect: fence: may see this signal on 'count' before what
    // FIXED: { __threadfence(); arrived = atomicAdd(count + blockIdx.x, 1) + 1; }
  __syncthreads();
  if (arrived < splits)
    return;
  __threadfence();
  float sum = 0;
  for (int split = 0; split < splits; ++split)
    sum += partial[(blockIdx.x * splits + split) * 128 + threadIdx.x];
  out[INDEX] = sum;
}

__global__ void first_few_by_a_bound(float *values, int *count, float *out, int limit) {
  values[INDEX] = 1;
  if (atomicAdd(count, 1) < limit)
    out[INDEX] = values[INDEX];
}

__global__ void generations(float *mid, float *out, unsigned *count, volatile unsigned *round, int n) {
  mid[INDEX] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    const unsigned mine = *round;
    __threadfence();
    if (atomicAdd(count, 1u) == gridDim.x - 1) {
      atomicExch(count, 0u);
      __threadfence();
      *round = mine + 1;
    } else {
      while (*round == mine) {}
    }
    __threadfence();
  }
  __syncthreads();
  out[INDEX] = mid[n - 1 - INDEX];
}

__global__ void generations_with_no_release(float *from, float *to, unsigned *count, volatile unsigned *round, int n) {
  for (int step = 0; step < n; ++step) {
    to[INDEX] = from[(INDEX + 1) % n];
    __syncthreads();
    if (threadIdx.x == 0) {
      const unsigned mine = *round;
      const unsigned before = atomicAdd(count, 1u); // expect: fence: may see this signal on 'count' before what thread 0 of block 0 wrote to a cell
      if (before == gridDim.x - 1) {
        *count = 0;
        __threadfence();
        *round = mine + 1;
      } else {
        while (*round == mine) {}
      }
      __threadfence();
    }
    __syncthreads();
    float *const spare = from;
    from = to;
    to = spare;
  }
}

__global__ void generations_left_to_one_thread(float *mid, float *out, unsigned *count, volatile unsigned *round, int n) {
  mid[INDEX] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    const unsigned mine = *round;
    __threadfence();
    if (atomicAdd(count, 1u) == gridDim.x - 1) {
      atomicExch(count, 0u);
      __threadfence();
      *round = mine + 1;
    } else {
      while (*round == mine) {}
    }
    __threadfence();
  }
  out[INDEX] = mid[n - 1 - INDEX]; // expect: barrier (unsafe): may read 'mid' while thread 0 of block 0 still waits on 'round'
}

__global__ void plain_arrival(unsigned *count) {
  if (threadIdx.x == 0) {
    *count += 1; // expect: lost-update (unsafe): may update 'count' between the read and the write of thread 0 of block 0
    while (*(volatile unsigned *)count < gridDim.x) {}
  }
}

__global__ void last_tells_the_host(float *results, unsigned *count, volatile int *flag) {
  results[INDEX] = 1;
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  const unsigned before = atomicInc(count, gridDim.x - 1); // expect: fence: may see this signal on 'count' before what thread 0 of block 0 wrote to 'results'
  if (before == gridDim.x - 1) {
    __threadfence_system();
    *flag = 1;
  }
}

__global__ void last_tells_the_host_of_all(float *results, unsigned *count, volatile int *flag) {
  results[INDEX] = 1;
  __threadfence_system();
  __syncthreads();
  if (threadIdx.x == 0 && atomicInc(count, gridDim.x - 1) == gridDim.x - 1) {
    __threadfence_system();
    *flag = 1;
  }
}

__global__ void count_down_then_up(float *sum, float *out, int *count, int rounds) {
  if (threadIdx.x != 0)
    return;
  for (int round = 0; round < rounds; ++round) {
    if (atomicSub(count, 1) == 1)
      out[round] = *sum;
    while (*(volatile int *)count != 0) {}
    atomicAdd(sum, 1.0f);
    __threadfence();
    atomicAdd(count, 1);
    while (*(volatile int *)count != gridDim.x) {}
    __threadfence();
  }
}

__global__ void one_thread_fences_too_soon(float *partial, unsigned *done, float *out) {
  partial[INDEX] = 1;
  if (threadIdx.x == 0)
    __threadfence();
  __syncthreads();
  if (threadIdx.x != 0)
    return;
  const unsigned before = atomicAdd(done, 1u); // expect: fence: may see this signal on 'done' before what thread 32 of block 0 wrote to 'partial'
  if (before == gridDim.x - 1) {
    __threadfence();
    *out = partial[32];
  }
}

__global__ void last_scales_listed_sums(const int *list, float *sums, unsigned *done) {
  __shared__ bool last;
  atomicAdd(sums + list[threadIdx.x], 1.0f);
  __threadfence();
  __syncthreads();
  if (threadIdx.x == 0)
    last = atomicAdd(done, 1u) == gridDim.x - 1;
  __syncthreads();
  if (last && blockIdx.x < gridDim.x)
    sums[list[threadIdx.x]] /= gridDim.x;
}

__global__ void __launch_bounds__(256) votes_for_last(unsigned *flags, float *partial, float *out, unsigned blocks) {
  if (threadIdx.x == 0)
    partial[blockIdx.x] = out[blockIdx.x + 1];
  if (__syncthreads_or(threadIdx.x ? 0 : 1 + atomicInc(flags, blocks - 1) < blocks)) // expect: fence: nothing releases
    return;
  __threadfence();
  out[threadIdx.x] = partial[threadIdx.x];
}

// The ranges are data that the counts pass on, though each is tested.
__global__ void climbs_with_ranges(int size, volatile int *lefts, int *children, int *counts, int *out) {
  int node = blockIdx.x * blockDim.x + threadIdx.x;
  for (;;) {
    const int left = lefts[node];
    if (left == 0 && node > size)
      break;
    const int parent = left + size;
    children[parent] = node;
    lefts[parent] = left - 1;
    __threadfence();
    if (atomicAdd(&counts[parent], 1) != 1)
      break;
    __threadfence();
    out[parent] = children[parent];
    node = parent;
  }
}
