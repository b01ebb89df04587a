// RUN: %python %S/../check.py %s %t

__global__ void plain(const int *flags, int *out) {
  while (flags[1] == 0) {} // expect: spin-wait: may answer a plain load with its old value
  // FIXED: while (*static_cast<const volatile int *>(&flags[1]) == 0) {}
  int seen;
  do {
    __nanosleep(10);
    seen = __ldg(flags); // expect: spin-wait
    // FIXED: seen = *static_cast<const volatile int *>(flags);
  } while (seen < 2);
  *out = seen;
}

__global__ void polls(const int *flags, int *out) {
  while (*(const volatile int *)flags == 0) {}
  for (int tries = 0; tries < 100 && flags[1] == 0; ++tries) {}
  int seen;
  do
    asm volatile("ld.global.b32 %0, [%1];" : "=r"(seen) : "l"(flags + 2));
  while (!seen);
  int at = 0;
  while (flags[at] != at)
    at = flags[at];
  *out = at;
}

template <int> __global__ void meets(unsigned *arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1u);
    while (atomicAdd(arrived, 0u) < gridDim.x) {} // expect: spin-wait (no fix): no GPU holds that many
  }
}
__global__ void fits(unsigned *arrived) {
  if (threadIdx.x == 0) {
    atomicAdd(arrived, 1u);
    while (atomicAdd(arrived, 0u) < gridDim.x) {}
  }
}
void run(unsigned *arrived) {
  meets<0><<<dim3(100, 100), 1024>>>(arrived); // note: in this launch
  fits<<<100, 1024>>>(arrived);
}

// nvcc takes the load out of these loops, in spite of the fence and the barrier.
__global__ void restricted(int *__restrict__ ready, int *__restrict__ other) {
  while (ready[blockIdx.x] == 0) // expect: spin-wait
    __threadfence();
  while (other[0] == 0) // expect: spin-wait
    __syncthreads();
}

__global__ void stays_until_set(int *starts, int n) {
  for (int k = n - threadIdx.x; k >= 0;) {
    const int start = starts[k]; // expect: spin-wait
    if (start >= 0) {
      starts[start] = k;
      k -= blockDim.x;
    }
  }
}

__global__ void merges(int *a, const int *b, int n) {
  int i = 0, j = 0;
  while (i < n && j < n) {
    if (a[i] < b[j])
      ++i;
    else
      ++j;
  }
  a[n + threadIdx.x] = i;
}

__global__ void plain_lock(int *lock) {
  while (true) {
    if (*lock == 0) { // expect: spin-wait
      *lock = 1;
      break;
    }
  }
}

__global__ void gives_up(int *latch, long long patience) {
  const long long end = clock64() + patience;
  while (!*latch) // expect: spin-wait
    if (clock64() > end)
      break;
}

// The compiler loads again after a vote, but the cache keeps its stale line.
__global__ void warp_polls(int *states) {
  while (__any_sync(~0u, states[threadIdx.x] == 0)) {} // expect: spin-wait
}

__global__ void plain_beside_volatile(int *arrived, volatile int *needed) {
  while (arrived[blockIdx.x] != *needed) {} // expect: spin-wait
  atomicAdd(arrived + blockIdx.x + 1, 1);
}

__global__ void block_fence_keeps_stale_line(int *ready) {
  while (*ready == 0) // expect: spin-wait
    __threadfence_block();
}

__global__ void polls_between_barriers(const int *ready, int *out) {
  while (*ready == 0) // expect: spin-wait
    __syncthreads();
  *out = 1;
}

__global__ void polls_the_second_word(const uint2 *line, unsigned *out) {
  unsigned data, flag;
  do
    asm("ld.global.v2.u32 {%0, %1}, [%2];" : "=r"(data), "=r"(flag) : "l"(line)); // expect: spin-wait (no fix)
  while (flag == 0);
  *out = data;
}

__global__ void retries_without_a_load(int *bottom, int *__restrict__ children, int first) {
  int child = first;
  while (child >= 0) {
    const int cell = atomicSub(bottom, 1);
    if (cell < first)
      continue;
    children[cell] = child;
    child = children[cell + 1];
  }
}

__global__ void gives_up(int *count, bool *met) {
  if (threadIdx.x != 0)
    return;
  atomicAdd(count, 1);
  for (int tries = 0; tries < 1000000 && *count < gridDim.x; ++tries) {} // expect: spin-wait: only another thread's write to 'count' can end this loop
  met[blockIdx.x] = true;
}
