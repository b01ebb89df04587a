// One kernel for each type, with every operation that the type has.

#include <cuda/std/complex>
#include <tl_atomic/accumulate.cuh>
#include <tl_atomic/atomic.cuh>
#include <tl_atomic/bulk_tensor.cuh>
#include <tl_atomic/extrema.cuh>

namespace ta = tl_atomic;

template <class Cell> __global__ void scalar(Cell *p, Cell value) {
  ta::store(p++, value);
  value = ta::load(static_cast<const Cell *>(p++));
  value = ta::exchange(p++, value);
  value = ta::compare_and_swap(p++, value, 1);
  p += ta::compare_exchange(p, value, 2);
#define BOTH(FETCH, STORE)                                                     \
  value = ta::FETCH(p++, value);                                               \
  ta::STORE(p++, value)
  BOTH(fetch_add, store_add);
  BOTH(fetch_sub, store_sub);
  BOTH(fetch_min, store_min);
  BOTH(fetch_max, store_max);
  if constexpr (cuda::std::is_integral_v<Cell>) {
    BOTH(fetch_and, store_and);
    BOTH(fetch_or, store_or);
    BOTH(fetch_xor, store_xor);
    BOTH(fetch_inc, store_inc);
    BOTH(fetch_dec, store_dec);
  }
  ta::accumulator<Cell>(p, 7).add(threadIdx.x, value);
  ta::maxima<Cell>(p + 8, 7).add(threadIdx.x, value);
  ta::warp_add(p + 16, value, p + 17, 1);
}

template <class Cell> __global__ void lanes(Cell *p, const float *values) {
  ta::store_add<8>(p, values);
  ta::store_add<2>(p + 8, ta::fetch_add<2>(p + 10, values));
  ta::store_add<4>(p + 12, make_int4(1, 2, 3, 4));
  ta::store_add<3>(p + 16, {1, 2, 3});
  ta::warp_add<2>(p + 20, [&](int i) { return values[i]; });
}

template <class Cell> __global__ void composite(Cell *p, Cell *q) {
  Cell value = *q;
  BOTH(fetch_add, store_sub);
}

template <class Cell> __global__ void bulk(Cell *p, unsigned count) {
  extern __shared__ uint4 tile[];
  ta::bulk_fence();
  ta::bulk_reduce<ta::bulk_op::add>(p, reinterpret_cast<Cell *>(tile), count);
  ta::bulk_wait();
}

// Host code too can make an accumulator and a tensor map.
#ifndef __CUDACC_RTC__
inline bool prepare(float *p, ta::tensor_map<ta::bulk_op::add, float, 1> &map) {
  [[maybe_unused]] const ta::accumulator<float> sums(p, 64);
  return map.encode(p, {64}, {1}, {16}) == CUDA_SUCCESS;
}
#endif

#define SCALAR(CELL) template __global__ void scalar(CELL *, CELL)
#define LANES(CELL) template __global__ void lanes(CELL *, const float *)
#define COMPOSITE(CELL) template __global__ void composite(CELL *, CELL *)
#define BULK(CELL) template __global__ void bulk(CELL *, unsigned)
