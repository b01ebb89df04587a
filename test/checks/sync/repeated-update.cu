// RUN: %python %S/../check.py %s %t
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
namespace cg = cooperative_groups;

template <class T> __device__ T warp_sum(T v) {
  for (int distance = 16; distance; distance /= 2)
    v += __shfl_xor_sync(~0u, v, distance);
  return v;
}

__global__ void totals(const float *x, float *sum, int *count, int *peak) {
  const float mine = x[threadIdx.x], total = warp_sum(mine);
  atomicAdd(sum, total); // expect: repeated-update (unsafe): same total of their warp
  // FIXED: if (threadIdx.x % warpSize == 0) atomicAdd(sum, total);
  atomicAdd(count, __popc(__ballot_sync(~0u, mine > 0))); // expect: repeated-update (no fix)
  atomicAdd(&sum[1], mine / total);
  atomicAdd(&sum[2], total / 32);
  atomicAdd(&sum[3 + threadIdx.x], total);
  atomicMax(peak, __reduce_max_sync(~0u, int(mine)));
  if (mine > 0)
    atomicAdd(&sum[40], total);
}

__global__ void groups(const int *x, int *sum) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  const int total = cg::reduce(warp, x[threadIdx.x], cg::plus<int>());
  atomicAdd(sum, total); // expect: repeated-update (unsafe)
  if (warp.thread_rank() == 0)
    atomicAdd(sum + 1, total);
}

__global__ void of_the_block(const int *x, int *sum) {
  __shared__ int total;
  total = 0;
  __syncthreads();
  atomicAdd(&total, x[threadIdx.x]);
  __syncthreads();
  atomicAdd(sum, total); // expect: repeated-update (unsafe): same total of their block
  // FIXED: if (threadIdx.x + threadIdx.y + threadIdx.z == 0) atomicAdd(sum, total);
}

template <int Threads> __global__ void adds_share_of_ratio(const float *in, float *out) {
  __shared__ float sums[Threads];
  sums[threadIdx.x] = in[threadIdx.x];
  for (int half = Threads / 2; half > 0; half /= 2) {
    __syncthreads();
    if (threadIdx.x < half)
      sums[threadIdx.x] += sums[threadIdx.x + half];
  }
  __syncthreads();
  atomicAdd(out, -(sums[0] / (Threads * sqrtf(in[Threads]))));
}

template __global__ void adds_share_of_ratio<128>(const float *, float *);
