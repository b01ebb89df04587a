// TileLang's and CUTLASS's types need no set-up, whichever header comes first.
// RUN: %nvcc -I%runtime %{tilelang-0.1.8} -DFIRST -w -arch=sm_90 -ptx %s -o - | FileCheck %s
// RUN: %nvcc -I%runtime %{tilelang-0.1.16} -w -arch=sm_90 -ptx %s -o - | FileCheck %s

#ifdef FIRST
#include <tl_atomic/atomic.cuh>
#endif
#include <tl_templates/cuda/atomic.h>
#include <tl_templates/cuda/cuda_fp8.h>

#include <tl_atomic/accumulate.cuh>
#include <tl_atomic/atomic.cuh>
#include <tl_atomic/bulk_tensor.cuh>

#include <cutlass/array.h>
#include <cutlass/complex.h>

template <class Wrapper, class Native>
constexpr bool holds =
    std::is_same_v<typename tl_atomic::native_type<Wrapper>::type, Native>;
static_assert(holds<half_t, __half> && holds<bfloat16_t, __nv_bfloat16>);
static_assert(holds<cutlass::float_e4m3_t, __nv_fp8_e4m3> &&
              holds<cutlass::float_e5m2_t, __nv_fp8_e5m2>);
static_assert(holds<fp8_e4_t, __nv_fp8_e4m3> && holds<fp8_e5_t, __nv_fp8_e5m2>);
static_assert(holds<cutlass::float_ue4m3_t, cutlass::float_ue4m3_t>);

// CHECK-LABEL: .entry generated(
// CHECK-DAG: cvt.rn.f16.f32
// CHECK-DAG: atom.relaxed.gpu.global.add.noftz.f16x2
// CHECK-DAG: atom.relaxed.gpu.global.add.noftz.v2.bf16x2
// CHECK-DAG: cvt.rn.satfinite.e4m3x2.f32
extern "C" __global__ void generated(half_t *h, bfloat16_t *b, fp8_e4_t *e,
                                     float *f, uint2 *packed) {
  static_assert(std::is_same_v<decltype(tl_atomic::fetch_max(h, 1)), half_t>);
  *(half2 *)packed = tl_atomic::fetch_add<2>(h, *(float2 *)f);
  *packed = tl_atomic::fetch_add<4>(b, tl_atomic::unpack<half_t>(*packed));
  tl_atomic::store_add(e, *b);
  tl_atomic::store_add<8>(f, *(fp8_e4_8_t *)e);
}

// CHECK-LABEL: .entry containers(
// CHECK-DAG: red.relaxed.gpu.global.add.v4.f32
// CHECK-DAG: red.relaxed.gpu.global.add.f64
extern "C" __global__ void containers(float *f, cutlass::complex<double> *z,
                                      cutlass::Array<half_t, 4> fragment,
                                      cutlass::tfloat32_t value) {
  tl_atomic::store_add<4>(f, fragment);
  tl_atomic::store_add(z, value);
}
