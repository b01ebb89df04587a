// RUN: %python %S/../check.py %s %t
// Each GPU runs the same kernel, with tables of all the ranks' buffers.
#include <cooperative_groups.h>
#include <cuda/atomic>

template <cuda::thread_scope Scope = cuda::thread_scope_system> using Flag = cuda::atomic_ref<int, Scope>;

__global__ void __launch_bounds__(256) exchanges(int **buffers, int **flags, int *out, int rank, int ranks) {
  buffers[rank][threadIdx.x] = rank;
  __syncthreads();
  if (threadIdx.x < ranks) {
    Flag<>(flags[threadIdx.x][rank]).store(1, cuda::memory_order_release);
    while (Flag<>(flags[rank][threadIdx.x]).load(cuda::memory_order_acquire) == 0) {}
  }
  __syncthreads();
  out[threadIdx.x] = buffers[ranks - 1][threadIdx.x];
}

__global__ void __launch_bounds__(256) signals_early(int **buffers, int **flags, int *out, int rank, int ranks) {
  buffers[rank][threadIdx.x] = rank;
  if (threadIdx.x < ranks) {
    Flag<>(flags[threadIdx.x][rank]).store(1, cuda::memory_order_release); // expect: barrier (unsafe): before thread 32 of block 0 writes 'buffers'
    // FIXED: buffers[rank][threadIdx.x] = rank;
    // FIXED-NEXT: __syncthreads();
    while (Flag<>(flags[rank][threadIdx.x]).load(cuda::memory_order_acquire) == 0) {}
  }
  __syncthreads();
  out[threadIdx.x] = buffers[ranks - 1][threadIdx.x];
}

__global__ void __launch_bounds__(256) reads_early(int **buffers, int **flags, int *out, int rank, int ranks) {
  if (threadIdx.x < ranks) {
    Flag<>(flags[threadIdx.x][rank]).store(1, cuda::memory_order_release);
    while (Flag<>(flags[rank][threadIdx.x]).load(cuda::memory_order_acquire) == 0) {}
  }
  out[threadIdx.x] = buffers[ranks - 1][threadIdx.x]; // expect: barrier (unsafe): still waits on 'flags'
}

__global__ void signals_the_device_alone(int **flags, int rank, int ranks) {
  if (threadIdx.x < ranks) {
    atomicExch(&flags[threadIdx.x][rank], 1); // expect: scope: leaves out the peer
    while (atomicAdd_system(&flags[rank][threadIdx.x], 0) == 0) {}
  }
}

__global__ void __launch_bounds__(256) sends_unreleased(int **buffers, int **flags, int peer) {
  buffers[peer][threadIdx.x] = peer;
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd_system(flags[peer], 1); // expect: fence: a peer or the host may see this signal
}

__global__ void __launch_bounds__(256) releases_to_its_block(int *buffer, int *flag) {
  buffer[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0) {
    __threadfence_block(); // expect: scope: hands 'buffer' to a peer or the host
    atomicExch_system(flag, 1);
  }
}

__global__ void __launch_bounds__(256) shows_progress(int *out, int *progress) {
  out[threadIdx.x] = 1;
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd_system(progress, 1);
}

__global__ void __launch_bounds__(256) carves_one_buffer(int **buffers, const int *in, int *out, int rank, int peer, int start) {
  buffers[peer][start + threadIdx.x] = in[threadIdx.x];
  __syncthreads();
  if (threadIdx.x == 0) {
    Flag<>(buffers[peer][0]).store(1, cuda::memory_order_relaxed); // expect: fence: nothing releases that
    while (Flag<>(buffers[rank][0]).load(cuda::memory_order_acquire) == 0) {}
  }
  __syncthreads();
  out[threadIdx.x] = buffers[rank][start + threadIdx.x];
}

struct Signals {
  int *flags[2];
  float *buffers[2];
};

__global__ void __launch_bounds__(256) keeps_the_buffers_in_an_array(Signals all, int *own, float *out, int rank) {
  float *buffers[2];
  for (int i = 0; i < 2; ++i)
    buffers[i] = all.buffers[(rank + i) % 2];
  if (threadIdx.x < 2) {
    Flag<>(all.flags[threadIdx.x][rank]).store(1, cuda::memory_order_release);
    while (Flag<>(own[threadIdx.x]).load(cuda::memory_order_acquire) == 0) {}
  }
  for (int i = 0; i < 2; ++i)
    out[i * 256 + threadIdx.x] = buffers[i][threadIdx.x]; // expect: barrier (unsafe): still waits on 'own'
}

// The flag is cleared for the next launch, long after all have waited on it.
__global__ void clears_flag_late(volatile int **flags, int **counts, int rank, int peer) {
  while (flags[rank][0] != 0) {}
  cooperative_groups::this_grid().sync();
  const int count = counts[peer][blockIdx.x];
  counts[rank][blockIdx.x] = count + 1;
  flags[rank][peer] = 0;
}
