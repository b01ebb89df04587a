// RUN: %python %S/../check.py %s %t --strict
// Cells that are read with acquire, where the payload's other use is out of sight.
#include <cooperative_groups.h>
#include <cuda/atomic>

using Key = cuda::atomic<unsigned long long, cuda::thread_scope_device>;
constexpr unsigned long long Locked = ~0ull;

template <cuda::memory_order Order> __device__ void assign(Key *keys, float **rows, unsigned long long key, int at) {
  unsigned long long seen = key;
  if (!keys[at].compare_exchange_strong(seen, Locked, cuda::memory_order_acquire, cuda::memory_order_relaxed))
    return;
  rows[at][0] = 1;
  keys[at].store(key, Order);
}

__global__ void releases(Key *keys, float **rows, const unsigned long long *wanted) {
  assign<cuda::memory_order_release>(keys, rows, wanted[threadIdx.x], wanted[threadIdx.x] % 128);
}

__global__ void gives_back_relaxed(Key *keys, float **rows, const unsigned long long *wanted) {
  unsigned long long key = wanted[threadIdx.x], seen = key;
  if (!keys[key % 128].compare_exchange_strong(seen, Locked, cuda::memory_order_acquire, cuda::memory_order_relaxed))
    return;
  rows[key % 128][0] = 1;
  keys[key % 128].store(key, cuda::memory_order_relaxed); // expect: fence: another thread may see this signal on 'keys' before what thread 0 of block 0 wrote to 'rows', as nothing releases that; add __threadfence() before it
  // FIXED: __threadfence();
}

__global__ void gives_back_untouched(Key *keys, float *log, const unsigned long long *wanted) {
  unsigned long long key = wanted[threadIdx.x], seen = key;
  if (keys[key % 128].compare_exchange_strong(seen, Locked, cuda::memory_order_acquire, cuda::memory_order_relaxed))
    keys[key % 128].store(key, cuda::memory_order_relaxed);
}

using Slot = cuda::atomic_ref<int, cuda::thread_scope_device>;

__global__ void claims_one_way_relaxed(int *keys, float *scores, const int *picks) {
  int at = picks[blockIdx.x], key = picks[at], empty = 0;
  if (Slot(keys[at]).compare_exchange_strong(key, -1, cuda::memory_order_relaxed)) // expect: fence: 'keys'
    scores[at] = 1;
  else if (Slot(keys[at]).compare_exchange_strong(empty, -1, cuda::memory_order_acquire))
    scores[at] = 0;
  else
    return;
  Slot(keys[at]).store(picks[at], cuda::memory_order_release);
}

__global__ void tells_peer_after_grid(float **inboxes, unsigned **counts, int peer) {
  inboxes[peer][blockIdx.x * blockDim.x + threadIdx.x] = 1;
  cooperative_groups::this_grid().sync();
  if (blockIdx.x == 0 && threadIdx.x == 0)
    cuda::atomic_ref<unsigned>(*counts[peer]).store(1, cuda::memory_order_relaxed); // expect: fence: a peer or the host
}
