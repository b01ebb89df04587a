// RUN: %python %S/../check.py %s %t -- -std=c++20
// Correct code that resembles an atomic call, or a faulty one.
#include <cstdint>
#include <tl_atomic/atomic.cuh>
#include <type_traits>

template <class T> __device__ auto probe(T *p, int) -> decltype(atomicAdd(p, *p), true) { return true; }
template <class T> __device__ bool probe(T *, ...) { return false; }
template <class T> __device__ void add_if_any(T *p) {
  if constexpr (requires { atomicAdd(p, *p); }) atomicAdd(p, *p);
}

namespace ledger {
__device__ void atomicAdd(short *p, short v) { *p += v; }
__device__ void atomicMax(unsigned *p, unsigned v) { *p = v; }
} // namespace ledger
struct Journal {
  __device__ void atomicAdd(float *p, float v) { *p += v; }
};
__device__ void AtomicAdd(short *p, short v, int) { *p += v; }

template <class T> __device__ void dispatch(T *p, T v) {
  if (std::is_same<T, float>::value)
    atomicAdd((float *)p, *(float *)&v);
  else if (sizeof(T) == 4)
    atomicAdd((int *)p, *(int *)&v);
  else
    atomicAdd((unsigned long long *)p, *(unsigned long long *)&v);
}

__global__ void kernel(short *s, int *n, float *f, int64_t *l) {
  short mine = probe(s, 0) + probe(n, 0);
  add_if_any(s);
  add_if_any(n);
  ledger::atomicAdd(&mine, 1);
  ledger::atomicMax((unsigned *)n, 1);
  float sum = 0;
  Journal().atomicAdd(&sum, 1);
  AtomicAdd(s, 1, 3);
  dispatch(f, sum);
  dispatch(n, 1);
  dispatch(l, l[1]);
  (void)sizeof(atomicAdd(&sum, 1));

  __shared__ float tile[8];
  for (float &cell : tile)
    cell = 0;
  __syncthreads();
  tl_atomic::store_max(f, -1.0f);
  tl_atomic::store_add(s, 0.5f, cuda::memory_order_seq_cst);
  tl_atomic::store_add<4>(tile + 1, f);
}
