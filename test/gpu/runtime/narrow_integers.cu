// Every operation on bool and on 8- and 16-bit integers.

#include "scalar.cuh"

int main(int argc, char **argv) {
  scenarios tests(argc, argv);
  test_scalar<bool>(tests);
  test_scalar<int8_t>(tests);
  test_scalar<uint8_t>(tests);
  test_scalar<int16_t>(tests);
  test_scalar<uint16_t>(tests);
  return tests.finish();
}
