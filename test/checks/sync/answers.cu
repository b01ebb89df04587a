// RUN: %python %S/../check.py %s %t
// One thread waits for a peer or the host, and answers it, for its whole block.
#include <cuda/atomic>

using Flag = cuda::atomic_ref<unsigned, cuda::thread_scope_system>;

__global__ void __launch_bounds__(256) answers_early(const volatile int *asked, volatile int *answered, volatile float *halo, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    if (threadIdx.x == 0)
      while (*asked != round) {}
    __syncthreads();
    halo[threadIdx.x] = round;
    if (threadIdx.x == 0)
      *answered = round + 1; // expect: barrier (unsafe): before thread 32 of block 0 writes 'halo'
    // FIXED: halo[threadIdx.x] = round;
    // FIXED-NEXT: __syncthreads();
  }
}

__global__ void __launch_bounds__(256) frees_early(unsigned *filled, unsigned *freed, const float *inbox, float *out) {
  if (threadIdx.x == 0)
    while (Flag(*filled).load(cuda::memory_order_acquire) == 0) {}
  __syncthreads();
  const float value = inbox[threadIdx.x];
  if (threadIdx.x == 0)
    Flag(*freed).store(1, cuda::memory_order_release); // expect: barrier (unsafe): before thread 32 of block 0 reads 'inbox'
  out[threadIdx.x] = value;
}

__global__ void __launch_bounds__(256) reports_progress(volatile int *progress, float *out, int rounds) {
  for (int round = 0; round < rounds; ++round) {
    out[round * 256 + threadIdx.x] = round;
    if (threadIdx.x == 0)
      *progress = round;
  }
}

// Nothing comes later that the wait could be for.
__global__ void __launch_bounds__(256) leaves_wait_to_one(const volatile int *arrived, const volatile float *inbox, float *out) {
  if (threadIdx.x == 0)
    while (*arrived == 0) {}
  out[threadIdx.x] = inbox[threadIdx.x]; // expect: barrier (unsafe): while thread 0 of block 0 still waits
}
