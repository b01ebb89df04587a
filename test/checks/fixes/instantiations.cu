// RUN: %python %S/../check.py %s %t --nvcc=broken
// A fix must be right for every instantiation and expansion, or be withheld.
#include <cstdint>
struct Vec3 { float x, y, z; };
__device__ void atomicAdd(Vec3 *p, Vec3 v) { atomicAdd(&p->x, v.x); }
__device__ float atomicMax(float *p, float v) { return *p; }

template <class T> __device__ void add(T *p) { atomicAdd(p, p[1]); } // expect: unsupported-dtype (no fix)
template <class T> __device__ void top(T *p) { atomicMax(p, p[1]); } // expect: unsupported-dtype (no fix) // note: reaches your own atomicMax
template <class T> __device__ void low(T *p) { atomicMin(p, p[1]); } // expect: unsupported-dtype
// FIXED: low(T *p) { tl_atomic::compat::atomicMin(p, p[1]); }
#define PASTED(op, p) atomic##op(p, 1)

__global__ void kernel(Vec3 *v, float *f, int *n, int64_t *l, int16_t *s) {
  add(v), add(l);
  top(f), top(l);
  low(n);
  low(l); // note: in the instantiation of 'low<long>'
  low(s); // note: in the instantiation of 'low<short>'
  low(s); // note: reached from this call
  PASTED(Sub, l); // expect: unsupported-dtype (no fix)
}
