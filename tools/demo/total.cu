__global__ void total(const float *x, float *out) {
  __shared__ float sum;
  if (threadIdx.x == 0)
    sum = 0;
  atomicAdd(&sum, x[blockIdx.x * blockDim.x + threadIdx.x]);
  __syncthreads();
  if (threadIdx.x == 0)
    out[blockIdx.x] = sum;
}
