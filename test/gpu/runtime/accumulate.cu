// The accumulator: right sums, and nothing touched beyond its extent.

#include "scenarios.cuh"

#include <tl_atomic/accumulate.cuh>

template <class T> struct accumulate_call {
  using type = T;
  static constexpr unsigned lanes = 1;

  static __device__ void run(const job & /*work*/, T *cells,
                             const request *call, uint64_t * /*result*/) {
    tl_atomic::accumulator<T>(cells + call->run_start, call->run_length)
        .add(call->cell - call->run_start, as<T>(call->value));
  }
};

template <class... T> static void test_accumulators(scenarios &tests) {
  for (const subject &what :
       {subject_of<accumulate_call<T>>(" accumulator")...})
    tests.run(what, operation::add, /*fetch=*/false);
}

int main(int argc, char **argv) {
  scenarios tests(argc, argv);
  tests.calls_in_a_run = 10;
  test_accumulators<int8_t, uint8_t, int16_t, uint16_t, __half, __nv_bfloat16,
                    __nv_fp8_e4m3, bool, float, int64_t>(tests);
  return tests.finish();
}
