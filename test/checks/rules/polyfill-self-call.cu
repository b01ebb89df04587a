// RUN: %python %S/../check.py %s %t
#include <cstdint>
using Word = unsigned long long;

__device__ size_t atomicAdd(size_t *p, size_t v) { // note: the call resolves to this overload
  return atomicAdd(reinterpret_cast<uint64_t *>(p), uint64_t(v)); // expect: polyfill (no fix): calls itself
}

__device__ void atomicOr(size_t *p, size_t v) {
  if (v == 0)
    return;
  atomicOr((uint64_t *)p, (uint64_t)v); // expect: polyfill (no fix)
}

template <class T> __device__ T atomicXor(T *p, T v) {
  if constexpr (sizeof(T) == 8)
    return atomicXor((uint64_t *)p, (uint64_t)v); // expect: polyfill (no fix)
  else
    return atomicXor((unsigned *)p, (unsigned)v);
}

__device__ size_t atomicMax(size_t *p, size_t v) { return atomicMax((Word *)p, Word(v)); }

// These end.
__device__ long atomicSub(long *p, long v) {
  if (v > 0)
    return atomicSub(p, v / 2) + atomicAdd((Word *)p, Word(v / 2 - v));
  return 0;
}
__device__ long atomicAnd(long *p, long v) {
  const Word old = *p;
  return atomicCAS((Word *)p, old, old & v) == old ? old : atomicAnd(p, v);
}

__global__ void kernel(size_t *n) { atomicXor(n, size_t(1)); }
