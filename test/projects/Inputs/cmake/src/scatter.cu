#include <count.cuh>
#include <cuda_fp16.h>

__global__ void scatter(float2 *wide, __half2 *narrow, float2 v, std::int64_t *total) {
  atomicAdd(wide, v);   // planted: unsupported-arch
  atomicAdd(narrow, v); // planted: missing-cast
  count(total);
}
