// RUN: %python %S/../check.py %s %t
#include <cuda/atomic>

__global__ void ticket(float *partial, unsigned *done, float *out) {
  __shared__ bool last;
  if (threadIdx.x == 0) {
    partial[blockIdx.x] = 1; // note: writes 'partial' here
    last = atomicAdd(done, 1u) == gridDim.x - 1; // expect: fence: nothing releases
    // FIXED: partial[blockIdx.x] = 1;
    // FIXED-NEXT: __threadfence();
  }
  __syncthreads();
  if (last)
    out[threadIdx.x] = partial[threadIdx.x]; // note: reads 'partial' here
}

struct Mailbox { float *mail; int *ready; };
__device__ void post(int *flag) { asm volatile("st.relaxed.gpu.b32 [%0], 1;" ::"l"(flag) : "memory"); } // expect: fence: of 'receive'
__global__ void send(Mailbox box, float v) {
  *box.mail = v;
  post(box.ready);
  // FIXED: *box.mail = v;
  // FIXED-NEXT: __threadfence();
}
__global__ void receive(Mailbox box, float *out) {
  while (*(volatile int *)box.ready == 0); // expect: fence: nothing acquires
  // FIXED: while (*(volatile int *)box.ready == 0);
  // FIXED-NEXT: __threadfence();
  *out = *box.mail;
}

struct Guard {
  int *word;
  __device__ explicit Guard(int *w) : word(w) {
    while (atomicCAS(word, 0, 1) != 0) {}
    __threadfence();
  }
  __device__ ~Guard() { atomicExch(word, 0); } // expect: fence
  // FIXED: ~Guard() { __threadfence(); atomicExch(word, 0); }
};
__global__ void unlock(int *lock, double *sum) {
  Guard held(lock);
  *sum += blockIdx.x;
}

__global__ void late(int *mail, int *ready, int *out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
  if (blockIdx.x == 0) {
    flag.store(1, cuda::memory_order_release);
    *mail = 7; // expect: fence (no fix): after its signal
  } else {
    flag.wait(0, cuda::memory_order_acquire);
    *out = *mail;
  }
}

__global__ void ordered(int *mail, int *ready, int *out) {
  cuda::atomic_ref<int, cuda::thread_scope_device> flag(*ready);
  if (blockIdx.x == 0) {
    *mail = 7;
    flag.store(1, cuda::memory_order_release);
  } else if (flag.load(cuda::memory_order_acquire)) {
    *out = *mail;
  }
}

__global__ void counter_alone(int *out, unsigned *done, unsigned *round) {
  out[blockIdx.x * blockDim.x + threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0 && atomicAdd(done, 1u) == gridDim.x - 1) {
    *done = 0;
    *round += 1;
  }
}

__global__ void queue(const int *in, int *items, int *size, int capacity, int n) {
  for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
    if (const int slot = atomicAdd(size, 1); slot < capacity)
      items[slot] = in[i];
}

// The sums are payload, though what is made of them is tested.
__global__ void looks_back_at_sums(volatile int *states, volatile unsigned *sums, unsigned *out) {
  sums[blockIdx.x] = out[blockIdx.x];
  states[blockIdx.x] = 1; // expect: fence: 'sums'
  unsigned before = 0;
  for (int from = int(blockIdx.x) - 1; from >= 0; --from) {
    while (states[from] == 0) {}
    __threadfence();
    before += sums[from];
  }
  if (before == 0)
    out[blockIdx.x] = 1;
}

__global__ void swaps_back_unreleased(int *state, int *size) {
  while (atomicCAS(state, 0, 1) != 0) {}
  __threadfence();
  *size += blockIdx.x;
  while (atomicCAS(state, 1, 0) != 1) {} // expect: fence: 'size'
}
