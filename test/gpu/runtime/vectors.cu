// Adds of several lanes at every alignment, and vector and complex
// destinations.

#include "scenarios.cuh"

#include <cuda/std/complex>
#include <tl_atomic/atomic.cuh>

template <class T, int N> struct lanes_call {
  using type = T;
  static constexpr unsigned lanes = N;

  static __device__ void run(const job &work, T *cells, const request *call,
                             uint64_t *result) {
    T values[N];
    for (int i = 0; i < N; ++i)
      values[i] = as<T>(call[i].value);
    T *p = cells + call->cell;
    if (!work.fetch)
      return tl_atomic::store_add<N>(p, values, call->order, call->scope);
    const auto old =
        tl_atomic::fetch_add<N>(p, values, call->order, call->scope);
    for (int i = 0; i < N; ++i)
      result[i] = bits_of(old[i]);
  }
};

template <class Vector, class T, bool Ordered> struct vector_call {
  using type = T;
  static constexpr unsigned lanes = sizeof(Vector) / sizeof(T);

  static __device__ void run(const job &work, T *cells, const request *call,
                             uint64_t *result) {
    T values[lanes];
    for (unsigned i = 0; i < lanes; ++i)
      values[i] = as<T>(call[i].value);
    auto *p = reinterpret_cast<Vector *>(cells + call->cell);
    Vector old = {};
    if (work.op == operation::add)
      old = tl_atomic::fetch_add(p, values, call->order, call->scope);
    if (work.op == operation::sub)
      old = tl_atomic::fetch_sub(p, values, call->order, call->scope);
    if constexpr (Ordered) {
      if (work.op == operation::min)
        old = tl_atomic::fetch_min(p, values, call->order, call->scope);
      if (work.op == operation::max)
        old = tl_atomic::fetch_max(p, values, call->order, call->scope);
    }
    memcpy(static_cast<void *>(values), static_cast<void *>(&old), sizeof(old));
    for (unsigned i = 0; i < lanes; ++i)
      result[i] = bits_of(values[i]);
  }
};

template <class T, int... N> static void test_lanes(scenarios &tests) {
  for (const subject &what :
       {subject_of<lanes_call<T, N>>(" x" + std::to_string(N))...})
    for (const bool fetch : {true, false})
      tests.run(what, operation::add, fetch);
}

template <class Vector, class T, bool Ordered = true>
static void test_vector(scenarios &tests) {
  using call = vector_call<Vector, T, Ordered>;
  const subject what =
      subject_of<call>(Ordered ? " vector" : " complex", call::lanes);
  tests.run(what, operation::add, true);
  tests.run(what, operation::sub, true);
  if (Ordered) {
    tests.run(what, operation::min, true);
    tests.run(what, operation::max, true);
  }
}

int main(int argc, char **argv) {
  scenarios tests(argc, argv);
  test_lanes<__half, 2, 3, 4, 8>(tests);
  test_lanes<__nv_bfloat16, 2, 4, 8>(tests);
  test_lanes<float, 1, 2, 3, 4, 6, 8, 9>(tests);
  test_lanes<__nv_fp8_e4m3, 2, 8>(tests);
  test_lanes<bool, 2>(tests);
  test_lanes<int8_t, 2, 3, 4>(tests);
  test_lanes<uint16_t, 4>(tests);
  test_lanes<int32_t, 4>(tests);
  test_lanes<int64_t, 2>(tests);
  test_lanes<double, 2>(tests);
  test_vector<__half2, __half>(tests);
  test_vector<__nv_bfloat162, __nv_bfloat16>(tests);
  test_vector<float4, float>(tests);
  test_vector<short2, int16_t>(tests);
  test_vector<cuda::std::complex<float>, float, false>(tests);
  test_vector<cuda::std::complex<double>, double, false>(tests);
  return tests.finish();
}
