// RUN: %python %S/../check.py %s %t --nvcc=error
#include <cuda_fp16.h>

#if (__CUDA_ARCH__ < 600)
// FIXED: #if defined(__CUDA_ARCH__) && (__CUDA_ARCH__ < 600)
static __inline__ __device__ double atomicAdd(double *p, double v) { return *p += v; } // expect: polyfill: and the host pass too
#endif

__device__ __half atomicAdd(__half *p, __half v) { return *p; } // expect: polyfill
// FIXED: #if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 700
// FIXED-NEXT: __device__ __half atomicAdd(
// FIXED-NEXT: #endif

__device__ long long atomicMax(long long *p, long long v) { return *p; } // expect: polyfill (unsafe): every target has

// No built-in has these parameters.
__device__ short atomicAdd(short *p, short v) { return *p; }

namespace solver {
__device__ float atomicMin(float *p, float v) { return *p; } // note: name lookup stops
// FIXED: using ::atomicMin;
// FIXED-NEXT: __device__ float atomicMin(
__global__ void kernel(float *f, int *n) {
  atomicMin(f, 1.0f);
  atomicMin(n, 1); // expect: polyfill: hides the built-in that takes 'int'
  ::atomicMin(n, 2);
}
} // namespace solver

struct Grid {
  int *cells;
  __device__ void atomicOr(bool *flag, bool v) { *flag |= v; }
  __device__ void mark() { atomicOr(cells, 1); } // expect: polyfill
  // FIXED: mark() { tl_atomic::store_or(cells, 1); }
};

__global__ void kernel(double *d, __half *h, long long *l, short *s) {
  atomicAdd(d, 1.0);
  atomicAdd(h, h[1]);
  atomicMax(l, 1ll);
  atomicAdd(s, short(1));
}
