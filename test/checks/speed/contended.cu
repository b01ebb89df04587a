// RUN: %python %S/../check.py %s %t --advice --arch=sm_80
#include <cuda_fp16.h>

#define THREAD const int i = blockIdx.x * blockDim.x + threadIdx.x

__global__ void total(float *sum, const float *x, int n) {
  THREAD;
  if (i >= n)
    return;
  atomicAdd(sum, x[i] * x[i]); // expect: slow-contended (unsafe): same float32 cell
  // FIXED: tl_atomic::warp_add(sum, x[i] * x[i]);
}

__global__ void by_row(double *sums, const int *row, const int *label, const double *x) {
  THREAD;
  if (label[i] == 3)
    atomicAdd(&sums[row[blockIdx.y]], x[i]); // expect: slow-contended (unsafe)
  // FIXED: tl_atomic::warp_add(&sums[row[blockIdx.y]], x[i]);
}

// nvcc sums neither of these, and their order does not matter.
__global__ void integers(int *by_warp, unsigned long long *wide, const int *x) {
  THREAD;
  atomicAdd(by_warp + i / 32, x[i]); // expect: slow-contended
  atomicAdd(wide, x[i]); // note: the same sum can take this add
  // FIXED: tl_atomic::warp_add(by_warp + i / 32, x[i], wide, x[i]);
}

__device__ void add_to(__half *cell, __half v) { atomicAdd(cell, v); }
__device__ void add_square(float *cell, float v) {
  atomicAdd(cell, v * v); // expect: slow-contended (unsafe)
  // FIXED: tl_atomic::warp_add(cell, v * v);
}
__global__ void helpers(__half *h, float *f, const float *x) {
  add_to(h + blockIdx.x, x[threadIdx.x]); // expect: slow-contended (unsafe)
  // FIXED: tl_atomic::warp_add(h + blockIdx.x, x[threadIdx.x]);
  add_square(f, x[threadIdx.x]);
}

// The shape of Gaussian splatting's backward pass.
__global__ void splat(float *colour, float2 *mean, float *opacity, const int *ids, const float *x, int n) {
  __shared__ int batch[256];
  batch[threadIdx.x] = ids[blockIdx.x * 256 + threadIdx.x];
  __syncthreads();
  for (int j = 0; j < n; ++j) {
    const float alpha = x[j] * threadIdx.x;
    if (alpha < 0.01f)
      continue;
    const int id = batch[j];
    float slope = 0;
    for (int c = 0; c < 3; c++) {
      slope += alpha * c;
      atomicAdd(&colour[id * 3 + c], slope); // expect: slow-contended (unsafe)
    }
    // FIXED: tl_atomic::warp_add<3>(&colour[id * 3], [&](int c) {
    atomicAdd(&mean[id].x, slope); // expect: slow-contended (unsafe)
    atomicAdd(&mean[id].y, -slope);
    atomicAdd(&opacity[id], alpha * slope);
    // FIXED: tl_atomic::warp_add(
    // FIXED-NEXT: &mean[id].x, slope,
    // FIXED-NEXT: &mean[id].y, -slope,
    // FIXED-NEXT: &opacity[id], alpha * slope);
  }
}

__global__ void rows(float *sums, const float *x) {
  atomicAdd(sums + threadIdx.y, x[threadIdx.x]); // expect: slow-contended (unsafe)
  // FIXED: tl_atomic::warp_add(sums + threadIdx.y, x[threadIdx.x]);
}
void launch(float *sums, const float *x) { rows<<<4, dim3(32, 8)>>>(sums, x); }
