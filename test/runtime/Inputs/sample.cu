// A cut through the runtime that reaches each of its algorithms.

#include "every_operation.cuh"

SCALAR(short);
SCALAR(long);
SCALAR(__half);
SCALAR(float);
LANES(__nv_bfloat16);
LANES(__nv_fp8_e5m2);
COMPOSITE(cuda::std::complex<double>);
BULK(__half);
