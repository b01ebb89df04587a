// RUN: %python %S/../check.py %s %t %no_races --arch=sm_90
#include <cooperative_groups.h>
#include <cuda/atomic>
#include <cuda_fp16.h>
using Word = unsigned long long;

__device__ void raise_to(Word *cell, Word v) { atomicMax(cell, v); }
// FIXED: __device__ void raise_to(Word *cell, Word v) { tl_atomic::store_max(cell, v); }

__global__ void mapped(Word v, __half2 h) {
  __shared__ Word words[2];
  __shared__ __half2 pair;
  __shared__ float sum;
  __shared__ int top;
  const auto cluster = cooperative_groups::this_cluster();
  Word *remote = cluster.map_shared_rank(words, 0);
  atomicOr(remote + 1, v); // expect: address-space: becomes a plain load and store
  // FIXED: tl_atomic::store_or(remote + 1, v);
  atomicAdd(cluster.map_shared_rank(&pair, 0), h); // expect: address-space: add on float16x2
  // FIXED: tl_atomic::store_add(cluster.map_shared_rank(&pair, 0), h);
  raise_to(remote, v); // expect: address-space
  cuda::atomic_ref<Word, cuda::thread_scope_device>(*remote).fetch_min(v); // expect: address-space
  // FIXED: tl_atomic::store_min(remote, v, cuda::memory_order_seq_cst);

  atomicMax(words, v);
  atomicAdd(remote, v);
  atomicCAS(remote, 0, v);
  atomicAdd(cluster.map_shared_rank(&sum, 0), 1.0f);
  atomicMax(cluster.map_shared_rank(&top, 0), 1);
}

__global__ void by_ptx(Word v) {
  __shared__ Word word;
  const unsigned own = __cvta_generic_to_shared(&word);
  unsigned remote;
  asm("mapa.shared::cluster.u32 %0, %1, 0;" : "=r"(remote) : "r"(own));
  asm volatile("red.shared::cluster.max.u64 [%0], %1;" ::"r"(remote), "l"(v)); // expect: address-space (no fix)
  asm volatile("{ .reg .b32 a; mapa.shared::cluster.u32 a, %0, 0; red.shared::cluster.xor.b64 [a], %1; }" ::"r"(own), "l"(v)); // expect: address-space (no fix)
  asm volatile("red.shared::cluster.max.u64 [%0], %1;" ::"r"(own), "l"(v));
  asm volatile("red.shared::cluster.add.u64 [%0], %1;" ::"r"(remote), "l"(v));
}
