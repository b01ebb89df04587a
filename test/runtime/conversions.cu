// Values are converted numerically, and rounded once.
// RUN: %nvcc -I%runtime -arch=sm_90 -ptx %s -o - | FileCheck %s

#include <tl_atomic/atomic.cuh>

using namespace tl_atomic;
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry half_from_double(
// CHECK-NOT: cvt.rn.f32.f64
// CHECK: cvt.rn.f16.f64
KERNEL half_from_double(__half *p, double v) { store(p, v); }

// CHECK-LABEL: .entry bfloat_from_long(
// CHECK: cvt.rn.bf16.s64
KERNEL bfloat_from_long(__nv_bfloat16 *p, long v) { store(p, v); }

// CHECK-LABEL: .entry fp8_from_float(
// CHECK: cvt.rn.satfinite.e4m3x2.f32
KERNEL fp8_from_float(__nv_fp8_e4m3 *p, float v) { store(p, v); }

// CHECK-LABEL: .entry int_from_float(
// CHECK: cvt.rni.f32.f32
// CHECK: red.relaxed.gpu.global.add.u32
KERNEL int_from_float(int *p, float v) { store_add(p, v); }

// CHECK-LABEL: .entry long_from_short(
// CHECK: {{ld.param.s16|cvt.s64.s16}}
KERNEL long_from_short(unsigned long *p, short v) { store_add(p, v); }

// CHECK-LABEL: .entry pair_from_floats(
// CHECK-COUNT-2: cvt.rn.f16.f32
// CHECK: red.relaxed.gpu.global.add.noftz.f16x2
KERNEL pair_from_floats(__half2 *p, float2 v) { store_add(p, v); }

// CHECK-LABEL: .entry floats_from_halves(
// CHECK-COUNT-2: cvt.f32.f16
// CHECK: add.v2.f32
KERNEL floats_from_halves(float *p, const __half *v) { store_add<2>(p, v); }

// CHECK-LABEL: .entry floats_from_packed_bits(
// CHECK-COUNT-4: cvt.f32.bf16
// CHECK: add.v4.f32
KERNEL floats_from_packed_bits(float *p, uint2 v) {
  store_add<4>(p, unpack<__nv_bfloat16>(v));
}

// CHECK-LABEL: .entry same_type(
// CHECK-NOT: cvt.{{.*}}f16
// CHECK: st.relaxed.gpu.global.b16
KERNEL same_type(__half *p, __half v) { store(p, v); }
