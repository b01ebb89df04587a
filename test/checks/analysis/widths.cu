// RUN: %python %S/../check.py %s %t %no_races
// A cast that is meant stays quiet, and its near twin does not.
#include <cstdint>
#include <cuda_fp16.h>
using u64 = unsigned long long;

__global__ void clears(uint16_t *flags, int *pairs, __half *h, float *f, u64 *out) {
  const int i = threadIdx.x;
  atomicExch((unsigned *)(flags + 4 * i), 0);
  out[0] = atomicExch((u64 *)&pairs[2 * i], 0ull);
  out[1] = atomicExch(reinterpret_cast<unsigned *>(h) + i, 0u);
  out[2] = atomicExch((u64 *)f, 0);
  __shared__ alignas(8) int two[2];
  atomicExch((u64 *)two, 0);

  atomicExch((unsigned *)(flags + 4 * i), 1); // expect: type-pun (unsafe): wider
  // FIXED: tl_atomic::exchange(flags + 4 * i, 1);
  __shared__ int one;
  atomicExch((u64 *)&one, 0); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::exchange(&one, 0);
}

struct alignas(8) Range { unsigned begin, end; };

__global__ void two_counters(u64 *word, u64 *other, unsigned *halves, Range *range, unsigned hits, unsigned misses) {
  atomicAdd((unsigned *)word, hits);
  atomicAdd((unsigned *)word + 1, misses);
  atomicAdd((u64 *)halves, u64(hits) << 32 | misses);
  atomicAdd((u64 *)halves, (1ull << 32) + 1);
  atomicAdd((u64 *)range, u64(hits) << 32);
  atomicAdd((unsigned *)other, hits); // expect: type-pun (unsafe): narrower
  // FIXED: tl_atomic::store_add(other, hits);
}

__global__ void sentinels(int *first, long long *wide, const int *values, int n, int level) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicMin((unsigned *)first, i);
  atomicMin((unsigned *)&first[values[i]], (unsigned)i);
  atomicMin((u64 *)wide, (u64)blockIdx.x);
  for (int j = threadIdx.x; j < n; j += blockDim.x)
    if (values[j] == 0) atomicMin((unsigned *)first, j);
  if (level >= 0) atomicMin((unsigned *)first, level);

  atomicMin((unsigned *)first, values[i]); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_min(first, values[i]);
  atomicMax((unsigned *)first, i); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(first, i);
}

// Names are no evidence: only a use of the same cell as its own type is.
__global__ void read_as_declared(float *scratch_pool, float *raw, float *out) {
  atomicAdd((int *)(scratch_pool + blockIdx.x), 1); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(scratch_pool + blockIdx.x, 1);
  *out = scratch_pool[blockIdx.x];
  raw[threadIdx.x] = 1.0f;
  atomicAdd((int *)&raw[threadIdx.x], 1); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(&raw[threadIdx.x], 1);
}
__global__ void counter_after_the_data(float *weights, int n) {
  weights[threadIdx.x] = 0;
  atomicAdd((unsigned *)(weights + n), 1);
}
__global__ void counter_before_the_data(float *partial, float v) {
  partial[1 + blockIdx.x] = v;
  atomicAdd((unsigned *)partial, 1);
}
__global__ void only_counts(float *totals) { atomicAdd((int *)totals + threadIdx.x, 1); }

template <class T> __global__ void counters_after_the_sums(T *scratch, int columns) {
  unsigned *counters = (unsigned *)&scratch[columns];
  atomicInc(&counters[blockIdx.x], gridDim.y);
}
template __global__ void counters_after_the_sums(float *, int);
