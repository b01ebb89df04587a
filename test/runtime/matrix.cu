// Every type and operation assembles for every architecture, in one fat binary.
// RUN: %nvcc -I%runtime --Werror=all-warnings -fatbin %s -o %t.fatbin \
// RUN:   -gencode=arch=compute_75,code=sm_75 -gencode=arch=compute_80,code=sm_80 \
// RUN:   -gencode=arch=compute_90,code=sm_90 -gencode=arch=compute_100,code=sm_100
//
// CUDA 13 has dropped sm_60.
// RUN: %nvcc --list-gpu-arch > %t.architectures
// RUN: not grep -qx compute_60 %t.architectures || \
// RUN:   %nvcc -I%runtime -arch=sm_60 -cubin %s -o %t.cubin

#include "Inputs/every_operation.cuh"

SCALAR(bool);
SCALAR(signed char);
SCALAR(unsigned char);
SCALAR(short);
SCALAR(unsigned short);
SCALAR(int);
SCALAR(unsigned);
SCALAR(long);
SCALAR(unsigned long);
SCALAR(__nv_fp8_e4m3);
SCALAR(__nv_fp8_e5m2);
SCALAR(__half);
SCALAR(__nv_bfloat16);
SCALAR(float);
SCALAR(double);

LANES(signed char);
LANES(unsigned short);
LANES(int);
LANES(long long);
LANES(__nv_fp8_e4m3);
LANES(__half);
LANES(__nv_bfloat16);
LANES(float);
LANES(double);

COMPOSITE(__half2);
COMPOSITE(__nv_bfloat162);
COMPOSITE(__nv_fp8x4_e4m3);
COMPOSITE(float2);
COMPOSITE(float3);
COMPOSITE(float4);
COMPOSITE(int2);
COMPOSITE(double2);
COMPOSITE(cuda::std::complex<float>);
COMPOSITE(cuda::std::complex<double>);

BULK(int);
BULK(long);
BULK(__half);
BULK(__nv_bfloat16);
BULK(float);
BULK(double);
