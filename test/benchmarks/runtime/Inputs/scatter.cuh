// Two kernels as they are often written. The first adds the bytes of one float
// as two halves. The second orders negative floats backwards.

#include <cuda_fp16.h>

/// A warp adds one token's 64 gradients to a row of a hashed embedding table.
__global__ void embedding_backward(__half *table, unsigned rows,
                                   const unsigned *tokens,
                                   const float *gradients) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  __half *to = table + tokens[i / 32] % rows * 64 + i % 32 * 2;
  const float *from = gradients + 2 * i;
  atomicAdd(reinterpret_cast<__half2 *>(to),
            *reinterpret_cast<const __half2 *>(from));
}

/// Keeps each bucket's highest score.
__global__ void scatter_max(float *best, unsigned buckets, const unsigned *keys,
                            const float *scores) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  float *to = best + keys[i] % buckets;
  atomicMax(reinterpret_cast<int *>(to), __float_as_int(scores[i]));
}
