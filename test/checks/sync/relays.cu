// RUN: %python %S/../check.py %s %t
// Signals that pass on what others have done, and polls beside other work.

#include <cuda/atomic>

__device__ void meet(unsigned *count, volatile unsigned *round) {
  __syncthreads();
  if (threadIdx.x == 0) {
    const unsigned mine = *round;
    __threadfence();
    if (atomicAdd(count, 1) == gridDim.x - 1) {
      *count = 0;
      __threadfence();
      atomicAdd((unsigned *)round, 1);
    }
    while (*round == mine) {}
    __threadfence();
  }
  __syncthreads();
}

__global__ void releases_its_reset(unsigned *count, unsigned *round, int steps) {
  for (int step = 0; step < steps + blockIdx.x / 4096; ++step)
    meet(count, round);
}

__global__ void keeps_its_reset(unsigned *count, volatile unsigned *round, int steps) {
  for (unsigned step = 0; step < steps; ++step) {
    if (atomicAdd(count, 1) == gridDim.x - 1) {
      *count = 0;
      atomicAdd((unsigned *)round, 1); // expect: fence: may see this signal on 'round' before what thread 0 of block 0 wrote to 'count'
    }
    while (*round == step) {}
    __threadfence();
  }
}

using Flag = cuda::atomic_ref<int, cuda::thread_scope_system>;

__global__ void tells_the_host(float *out, unsigned *arrived, int *done) {
  out[blockIdx.x] = 1;
  if (atomicAdd(arrived, 1) == gridDim.x - 1) // expect: fence: may see this signal on 'arrived' before what thread 0 of block 0 wrote to 'out'
    Flag(*done).store(1, cuda::memory_order_release);
}

struct Task {
  int size;
  volatile int active;
};

__global__ void asks_the_host(Task *task, int size) {
  task->size = size;
  __threadfence_block(); // expect: scope: thread 0 of block 0 hands 'size' to a peer or the host through 'active'
  task->active = 1;
  while (task->active) {}
}

struct Job {
  int size;
  volatile int active;
};

__global__ void asks_the_host_properly(Job *job, int size) {
  job->size = size;
  __threadfence_system();
  job->active = 1;
  while (job->active) {}
}

__global__ void keeps_its_ticket(const int *users, float *sums, int *counts, int parts, float *out) {
  __shared__ int tickets[32];
  const int user = users[threadIdx.x];
  atomicAdd(&sums[user], blockIdx.x);
  tickets[threadIdx.x] = atomicAdd(&counts[user], 1) + 1; // expect: fence: may see this signal on 'counts' before what thread 0 of block 0 wrote to 'sums'
  __syncthreads();
  if (tickets[threadIdx.x] == parts)
    out[user] = sums[user];
}

__global__ void polls_and_may_abort(const long *head, long goal, volatile int *abort) {
  for (int spins = 0; *head < goal;) // expect: spin-wait: only another thread's write to 'head' can end this loop
    if (++spins == 100000) {
      spins = 0;
      if (*abort)
        break;
    }
}

struct Link {
  long *head, seen, sent;
  volatile int *abort;
  __device__ bool aborts(int &spins) {
    if (++spins < 100000)
      return false;
    spins = 0;
    return *abort;
  }
  __device__ void wait() {
    int spins = 0;
    while (seen + 8 < sent + 1) {
      seen = *head; // expect: spin-wait: only another thread's write to 'link.head' can end this loop
      // FIXED: seen = *static_cast<const volatile long *>(head);
      if (aborts(spins))
        break;
    }
    ++sent;
  }
};

__global__ void polls_into_a_member(Link link) { link.wait(); }

__global__ void searches(int *keys, int n, int key) {
  for (int at = 0; at < n; ++at)
    if (keys[at] == key) {
      atomicExch(&keys[at], -1);
      return;
    }
}
