// RUN: %python %S/../check.py %s %t
// A thread reads from global memory what it has just stored there.

__global__ void reads_back(float *top, float *error, const float *a, const float *b) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  error[i] = fabsf(a[i] - b[i]);
  atomicMax((int *)top, __float_as_int(error[i]));
  error[i] = a[i] - b[i];
  atomicMax((int *)top, __float_as_int(error[i])); // expect: minmax-sign (unsafe)
  // FIXED: tl_atomic::store_max(top, error[i]);
}
