// maxima and minima: right results, and nothing touched beyond their extent.

#include "scenarios.cuh"

#include <tl_atomic/extrema.cuh>

template <class T> struct extrema_call {
  using type = T;
  static constexpr unsigned lanes = 1;

  static __device__ void run(const job &work, T *cells, const request *call,
                             uint64_t * /*result*/) {
    T *first = cells + call->run_start;
    const unsigned index = call->cell - call->run_start;
    if (work.op == operation::max)
      tl_atomic::maxima<T>(first, call->run_length)
          .add(index, as<T>(call->value));
    else
      tl_atomic::minima<T>(first, call->run_length)
          .add(index, as<T>(call->value));
  }
};

template <class... T> static void test_extrema(scenarios &tests) {
  for (const subject &what : {subject_of<extrema_call<T>>(" extrema")...})
    for (const operation op : {operation::max, operation::min})
      tests.run(what, op, /*fetch=*/false);
}

int main(int argc, char **argv) {
  scenarios tests(argc, argv);
  tests.calls_in_a_run = 10;
  tests.cells_hold_numbers = true;
  test_extrema<float, double, __half, __nv_bfloat16, __nv_fp8_e5m2, int8_t,
               uint32_t, int64_t, bool>(tests);
  return tests.finish();
}
