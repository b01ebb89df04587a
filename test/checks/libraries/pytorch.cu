// RUN: %python %S/../check.py %s %t --nvcc=error -- -std=c++17 --expt-relaxed-constexpr %{torch}
#include <ATen/cuda/Atomic.cuh>
#include <c10/util/Float8_e4m3fn.h>

template <class T> __global__ void sound(T *p) {
  gpuAtomicAdd(p, p[1]);
  gpuAtomicMax(p, p[1]);
  gpuAtomicMul(p, p[1]);
  atomicAdd(p, p[1]);
}
template __global__ void sound(int8_t *);
template __global__ void sound(uint8_t *);
template __global__ void sound(int16_t *);
template __global__ void sound(int64_t *);
template __global__ void sound(at::Half *);
template __global__ void sound(at::BFloat16 *);
template __global__ void sound(float *);
template __global__ void sound(double *);

__global__ void kernel(uint16_t *u, c10::Float8_e4m3fn *e, at::Half *h, c10::complex<float> *z, int *n, float x) {
  gpuAtomicAdd(u, 1); // expect: unsupported-dtype: PyTorch has no gpuAtomicAdd
  // FIXED: tl_atomic::store_add(u, 1);
  gpuAtomicAddNoReturn(e, e[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(e, e[1]);
  atomicMax(h, h[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_max(h, h[1]);
  atomicAdd(z, z[1]); // expect: unsupported-dtype
  // FIXED: tl_atomic::store_add(z, z[1]);
  gpuAtomicAdd(n, x); // expect: missing-cast (unsafe)
  // FIXED: tl_atomic::store_add(n, x);
  gpuAtomicAdd(z, z[1]);
  int mine = 0;
  gpuAtomicMax(&mine, 1); // expect: address-space (no fix)
}
