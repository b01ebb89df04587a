#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <ATen/cuda/Atomic.cuh>
#include <torch/library.h>

template <class T> __global__ void scatterKernel(T *sums, float *peak, const T *values, const int64_t *index) {
  const T value = values[threadIdx.x];
  gpuAtomicAdd(&sums[index[threadIdx.x]], value);
  atomicMax(peak, static_cast<float>(value)); // planted: unsupported-dtype
}

__global__ void countKernel(int16_t *counts, const int64_t *index) {
  atomicSub(&counts[index[threadIdx.x]], 1); // planted: unsupported-dtype
}

void scatter(at::Tensor sums, at::Tensor peak, at::Tensor counts, const at::Tensor &values, const at::Tensor &index) {
  AT_DISPATCH_FLOATING_TYPES_AND_HALF(values.scalar_type(), "scatter", [&] {
    scatterKernel<<<1, values.numel()>>>(sums.data_ptr<scalar_t>(), peak.data_ptr<float>(),
                                         values.data_ptr<scalar_t>(), index.data_ptr<int64_t>());
  });
  countKernel<<<1, index.numel()>>>(counts.data_ptr<int16_t>(), index.data_ptr<int64_t>());
}

TORCH_LIBRARY(planted, library) { library.def("scatter", scatter); }
