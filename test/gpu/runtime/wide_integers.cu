// Every operation on 32- and 64-bit integers.

#include "scalar.cuh"

int main(int argc, char **argv) {
  scenarios tests(argc, argv);
  test_scalar<int32_t>(tests);
  test_scalar<uint32_t>(tests);
  test_scalar<int64_t>(tests);
  test_scalar<uint64_t>(tests);
  return tests.finish();
}
