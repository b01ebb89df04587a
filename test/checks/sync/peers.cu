// RUN: %python %S/../check.py %s %t
// The other side of these hand-offs is a peer GPU or the host.
#include <cuda/atomic>

using Flag = cuda::atomic_ref<unsigned, cuda::thread_scope_system>;

__global__ void acquires_and_never_releases(unsigned *to_host, unsigned *from_host, float *data) {
  data[0] = 1;
  Flag(*to_host).store(1, cuda::memory_order_relaxed); // expect: fence: a peer or the host may see this signal
  // FIXED: data[0] = 1;
  // FIXED-NEXT: __threadfence_system();
  while (Flag(*from_host).load(cuda::memory_order_acquire) == 0) {}
}

__global__ void __launch_bounds__(256) reads_early(unsigned *ready, float **peers, float *out, int peer) {
  if (threadIdx.x == 0)
    while (Flag(*ready).load(cuda::memory_order_acquire) == 0) {}
  out[threadIdx.x] = peers[peer][threadIdx.x]; // expect: barrier (unsafe): while thread 0 of block 0 still waits
}

__global__ void __launch_bounds__(256) reads_its_input_meanwhile(unsigned *ready, const float *in, float *out) {
  if (threadIdx.x == 0)
    while (Flag(*ready).load(cuda::memory_order_acquire) == 0) {}
  const float value = in[threadIdx.x];
  __syncthreads();
  out[threadIdx.x] = value;
}

__global__ void greets(volatile int *mine, const volatile int *theirs, float *sent, int token) {
  sent[threadIdx.x] = 1;
  __threadfence_block(); // expect: scope: hands 'sent' to a peer or the host
  __syncthreads();
  if (threadIdx.x == 0) {
    *mine = token;
    while (*theirs != token) {}
  }
}
