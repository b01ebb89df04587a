// Every operation on the floating types.

#include "scalar.cuh"

int main(int argc, char **argv) {
  scenarios tests(argc, argv);
  test_scalar<__nv_fp8_e4m3>(tests);
  test_scalar<__nv_fp8_e5m2>(tests);
  test_scalar<__half>(tests);
  test_scalar<__nv_bfloat16>(tests);
  test_scalar<float>(tests);
  test_scalar<double>(tests);
  return tests.finish();
}
