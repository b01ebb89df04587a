// What --doctor parses, to see that Clang and the toolkit fit together.

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <vector>
#if __has_include(<cuda/atomic>) && __CUDA_ARCH__ >= 700
#include <cuda/atomic>
#endif

__global__ void count(int *total) { atomicAdd(total, 1); }

void launch(std::vector<int *> totals) { count<<<1, 1>>>(totals[0]); }
