#include <cstdint>
#include <cuda_fp16.h>

__global__ void histogram(const int *bin, const float2 *weight, int16_t *count,
                          __half2 *sum, int64_t *peak, const int64_t *level) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  atomicAdd(&count[bin[i]], 1);
  atomicAdd(&sum[bin[i]], weight[i]);
  atomicMax((unsigned long long *)peak, (unsigned long long)level[i]);
}
