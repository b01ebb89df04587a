// RUN: %python %S/../check.py %s %t
#include <cassert>
#include <cuda/atomic>

__device__ void release(int *lock) {
  __threadfence();
  atomicExch(lock, 0);
}

__global__ void keeps(int *lock, int *used, int capacity) {
  while (atomicCAS(lock, 0, 1) != 0) {} // expect: lock (unsafe): still held
  __threadfence();
  if (*used == capacity)
    return; // note: this path keeps the lock
  // FIXED: { release(lock); return; }
  *used += blockIdx.x;
  release(lock);
}

__global__ void stale(cuda::atomic<int> *lock, int *sum) {
  int expected = 0;
  while (!lock->compare_exchange_weak(expected, 1)) {} // expect: lock: expects the value of a held lock
  // FIXED: { expected = 0; }
  *sum += blockIdx.x;
  lock->store(0);
}

__global__ void unguarded(int *lock, int *sum) {
  if (blockIdx.x == 0) {
    *sum = 0; // expect: lock (no fix): without the lock 'lock'
    return;
  }
  while (atomicExch(lock, 1)) {}
  __threadfence();
  *sum += 1;
  release(lock);
}

__global__ void every_path(int *lock, int *used, int capacity, bool wanted) {
  if (wanted)
    while (atomicCAS(lock, 0, 1) != 0) {}
  __threadfence();
  assert(*used >= 0);
  if (wanted && *used == capacity) {
    release(lock);
    return;
  }
  if (wanted) {
    *used += blockIdx.x;
    release(lock);
  }
}

__global__ void tries(int *lock, int *sum) {
  for (bool done = false; !done;) {
    if (atomicCAS(lock, 0, 1) == 0) {
      __threadfence();
      *sum += threadIdx.x;
      release(lock);
      done = true;
    }
  }
}

__global__ void gives_back(int *rows, int *columns, const int *at) {
  if (!atomicExch(&rows[at[threadIdx.x]], 1) && atomicExch(&columns[at[threadIdx.x + 32]], 1))
    rows[at[threadIdx.x]] = 0;
}

__global__ void claims(int *owner, int *count) {
  if (atomicCAS(owner, -1, threadIdx.x) == -1)
    *count += 1;
}

__global__ void tries_a_bit(unsigned *locks, unsigned *heads, const int *queue) {
  const int own = queue[blockIdx.x * blockDim.x + threadIdx.x];
  if (atomicOr(&locks[own], 1u) == 0) {
    __threadfence();
    heads[own] += atomicAdd(&heads[own + 1], 1u);
    __threadfence();
    atomicExch(&locks[own], 0u);
  }
}

struct Frame {
  int lock;
  volatile int users;
};

__global__ void volatile_state_under_a_lock(Frame *frame) {
  if (threadIdx.x != 0)
    return;
  while (atomicCAS(&frame->lock, 0, 1)) {}
  __threadfence();
  if (frame->users == 0)
    frame->users = blockIdx.x;
  atomicExch(&frame->lock, 0); // expect: fence: may see this signal on 'lock' before what thread 0 of block 0 wrote to 'users'
}

__global__ void takes_lock_plainly(int *lock, int *total) {
  __shared__ bool mine;
  if (threadIdx.x == 0) {
    while (atomicCAS(lock, 0, 1) != 0) {}
    atomicExch(lock, 0);
  }
  do {
    __syncthreads();
    if (threadIdx.x == 0) {
      const int old = *lock;
      if (old == 0)
        *lock = 1; // expect: lost-update (no fix): 'lock'
      mine = old == 0;
    }
    __syncthreads();
  } while (!mine);
  if (threadIdx.x == 0) {
    atomicAdd(total, blockIdx.x);
    __threadfence();
    atomicExch(lock, 0);
  }
}

__device__ void turn(int *state, int from, int to) {
  while (atomicCAS(state, from, to) != from) {}
}

// A swap that spins frees this lock, and the count under it hands nothing over.
__global__ void frees_by_spinning(int *states, int *size, int *count, int *items, int pops) {
  if (blockIdx.x < pops) {
    turn(states, 0, 1);
    __threadfence();
    if (atomicSub(count, 1) == 1)
      *size = items[0];
    __threadfence();
    turn(states, 1, 0);
    return;
  }
  turn(states, 0, 1);
  __threadfence();
  items[*size] = blockIdx.x;
  *size += 1;
  atomicAdd(count, 1);
  if (*size == 64) {
    turn(states + 1, 0, 1);
    __threadfence();
    turn(states + 1, 1, 0);
  }
  __threadfence();
  turn(states, 1, 0);
}
