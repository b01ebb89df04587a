// RUN: %python %S/../check.py %s %t --advice --arch=sm_80 --checks=-*,slow-*
// No operation does what these loops do, or it would be no faster.
#include <cuda_fp16.h>

#define RETRY(WORD, NEXT) \
  int old = *(WORD), assumed; \
  do { assumed = old; old = atomicCAS(WORD, assumed, NEXT); } while (assumed != old)

__device__ void multiplies(int *cell, int v) { RETRY(cell, assumed * v); }
__device__ void saturates(int *cell, int v) { RETRY(cell, min(assumed + v, 1000)); }
__device__ void has_a_sentinel(int *cell, int v) { RETRY(cell, assumed == 12345 ? v : assumed + v); }
__device__ void wraps(int *cell, int v) { RETRY(cell, (assumed + v) % 64); }
__device__ void subtracts_from(int *cell, int v) { RETRY(cell, v - assumed); }
__device__ void by_magnitude(float *cell, float v) {
  RETRY((int *)cell, fabsf(v) > fabsf(__int_as_float(assumed)) ? __float_as_int(v) : assumed);
}
__device__ void converts(float *cell, float v) { RETRY((int *)cell, __float_as_int((float)assumed + v)); }

__device__ void leaves_early(float *cell, float v) {
  int old = __float_as_int(*cell), assumed;
  do {
    assumed = old;
    if (__int_as_float(assumed) >= v)
      break;
    old = atomicCAS((int *)cell, assumed, __float_as_int(fmaxf(v, __int_as_float(assumed))));
  } while (assumed != old);
}

__device__ void counts_its_trips(int *cell, int v, int *trips) {
  int old = *cell, assumed;
  do {
    assumed = old;
    atomicAdd(trips, 1);
    old = atomicCAS(cell, assumed, assumed + v);
  } while (assumed != old);
}

__device__ void add_shared(float *cell, float v) {
  RETRY((int *)cell, __float_as_int(__int_as_float(assumed) + v));
}
__global__ void in_shared_memory(const int *at) {
  __shared__ float tile[64];
  add_shared(tile + at[threadIdx.x], 1);
}

__device__ void add_half(__half *cell, __half v) {
  unsigned short *bits = (unsigned short *)cell, old = *bits, assumed;
  do {
    assumed = old;
    old = atomicCAS(bits, assumed, __half_as_ushort(__ushort_as_half(assumed) + v));
  } while (assumed != old);
}

__device__ void raise(float *cell, float v) {
  RETRY((int *)cell, __float_as_int(fmaxf(__int_as_float(assumed), v)));
}
__global__ void coalesced(float *out, const int *row, int width) {
  raise(out + row[threadIdx.x / width] * width + threadIdx.x % width, 1);
}
