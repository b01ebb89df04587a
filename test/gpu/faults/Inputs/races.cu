// One kernel for each check of synchronisation. Run with a kernel's name, this
// prints "wrong" if any of its runs goes wrong, "hangs" or "right".
//
// tl-atomic --fix --unsafe-fixes mends most. BY_HAND selects what the message
// advises for the kinds that have no fix.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cuda/atomic>
#include <string>
#include <thread>

// Each kernel counts its wrong results in *bad. The flags start at zero.
#define ARGUMENTS int *data, int *flags, int *bad, int run

// The reader has the payload's line in its cache, and only acquires in its block.
__global__ void scope(ARGUMENTS) {
  const int pair = blockIdx.x / 2 * 64;
  if (blockIdx.x % 2 == 0) {
    __nanosleep(20000);
    data[pair] = run;
    __threadfence();
    atomicExch(&flags[pair], 1);
  } else if (data[pair + 1] == 0) {
    while (atomicAdd(&flags[pair], 0) == 0) {}
    __threadfence_block();
    if (data[pair] != run)
      atomicAdd(bad, 1);
  }
}

// The same with no acquire at all.
__global__ void fence(ARGUMENTS) {
  const int pair = blockIdx.x / 2 * 64;
  if (blockIdx.x % 2 == 0) {
    __nanosleep(20000);
    data[pair] = run;
    __threadfence();
    atomicExch(&flags[pair], 1);
  } else if (data[pair + 1] == 0) {
    while (atomicAdd(&flags[pair], 0) == 0) {}
    if (data[pair] != run)
      atomicAdd(bad, 1);
  }
}

__global__ void barrier(ARGUMENTS) {
  __shared__ int count;
  if (threadIdx.x == 0)
    count = 0;
  __syncthreads();
  atomicAdd(&count, 1);
  if (count != blockDim.x)
    atomicAdd(bad, 1);
}

__global__ void lost_update(ARGUMENTS) { flags[0] += 1; }

__global__ void repeated_update(ARGUMENTS) {
  int sum = 1 + data[threadIdx.x];
  for (int distance = 16; distance; distance /= 2)
    sum += __shfl_xor_sync(~0u, sum, distance);
  atomicAdd(flags, sum);
}

__global__ void uninitialized(ARGUMENTS) {
  __shared__ int count;
#ifdef BY_HAND
  count = 0;
  __syncthreads();
#endif
  atomicAdd(&count, 1);
  __syncthreads();
  if (threadIdx.x == 0)
    atomicAdd(flags, count);
}

__global__ void lock(ARGUMENTS) {
  cuda::atomic_ref<int, cuda::thread_scope_device> held(flags[64]);
  int expected = 0;
  while (!held.compare_exchange_strong(expected, 1)) {
    __nanosleep(64);
  }
  data[0] += 1;
  held.store(0);
}

__global__ void spin_wait(ARGUMENTS) {
  if (blockIdx.x == 1) {
    while (flags[0] == 0) {}
    data[0] = flags[0];
  } else {
    __nanosleep(200000);
    atomicExch(flags, 2);
  }
}

// The host gives up on a kernel that spins for three seconds.
void finish() {
  for (int waits = 0; cudaStreamQuery(nullptr) == cudaErrorNotReady; ++waits) {
    if (waits == 30000) {
      puts("hangs");
      fflush(stdout);
      _Exit(0);
    }
    std::this_thread::sleep_for(std::chrono::microseconds(100));
  }
}

int read(const int *cell) {
  int value = 0;
  if (cudaMemcpy(&value, cell, sizeof value, cudaMemcpyDefault))
    exit(1);
  return value;
}

int main(int, char **argv) {
  const std::string name = argv[1];
  int *data, *flags, *bad;
  if (cudaMalloc(&data, 1 << 16) || cudaMalloc(&flags, 1 << 16) || cudaMalloc(&bad, 4) || cudaMemset(bad, 0, 4))
    return 1;
  bool wrong = false;
  for (int run = 1; run <= 2000 && !wrong; ++run) {
    cudaMemset(data, 0, 1 << 16);
    cudaMemset(flags, 0, 1 << 16);
// `cell` must end up with the number of threads.
#define CASE(kernel, blocks, threads, cell)                                                        \
  if (name == #kernel) {                                                                           \
    kernel<<<blocks, threads>>>(data, flags, bad, run);                                            \
    finish();                                                                                      \
    wrong = read(bad) || (cell && read(cell) != blocks * threads);                                 \
  }
    const int *const none = nullptr;
    CASE(scope, 64, 1, none)
    CASE(fence, 64, 1, none)
    CASE(barrier, 528, 256, none)
    CASE(lost_update, 16, 256, flags)
    CASE(repeated_update, 16, 256, flags)
    CASE(uninitialized, 528, 256, flags)
    CASE(lock, 64, 1, data)
    CASE(spin_wait, 2, 1, data)
  }
  puts(wrong ? "wrong" : "right");
}
