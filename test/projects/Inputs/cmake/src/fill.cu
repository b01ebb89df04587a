__global__ void fill(float *p) { p[threadIdx.x] = 0; }
