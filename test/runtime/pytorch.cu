// c10's types need no set-up, whichever header comes first.
// DEFINE: %{nvcc} = %nvcc -I%runtime %{torch} --expt-relaxed-constexpr -arch=sm_90 \
// DEFINE:   -D__CUDA_NO_HALF_OPERATORS__ -D__CUDA_NO_HALF_CONVERSIONS__ \
// DEFINE:   -D__CUDA_NO_BFLOAT16_CONVERSIONS__ -D__CUDA_NO_HALF2_OPERATORS__ -ptx %s -o -
// RUN: %{nvcc} -DFIRST | FileCheck %s
// RUN: %{nvcc} | FileCheck %s

#ifdef FIRST
#include <tl_atomic/atomic.cuh>
#endif
#include <ATen/cuda/Atomic.cuh>

#include <tl_atomic/atomic.cuh>

template <class Wrapper, class Native>
constexpr bool holds =
    std::is_same_v<typename tl_atomic::native_type<Wrapper>::type, Native>;
static_assert(holds<c10::Half, __half> && holds<c10::BFloat16, __nv_bfloat16>);
static_assert(holds<c10::Float8_e4m3fn, __nv_fp8_e4m3> &&
              holds<c10::Float8_e5m2, __nv_fp8_e5m2>);
// These look the same, but have another bias.
static_assert(holds<c10::Float8_e4m3fnuz, c10::Float8_e4m3fnuz> &&
              holds<c10::Float8_e5m2fnuz, c10::Float8_e5m2fnuz>);

// CHECK-LABEL: .entry wrappers(
// CHECK-DAG: cvt.rn.satfinite.e5m2x2.f32
// CHECK-DAG: red.relaxed.gpu.global.add.v2.f32
// CHECK-DAG: red.relaxed.gpu.global.add.noftz.f16x2
extern "C" __global__ void wrappers(c10::Half *h, c10::BFloat16 *b,
                                    c10::Float8_e5m2 *e, c10::complex<float> *z,
                                    c10::complex<c10::Half> *narrow) {
  *h = tl_atomic::fetch_max(h, *b);
  tl_atomic::store_add(e, *h);
  tl_atomic::store_add(z, *narrow);
  tl_atomic::store_add(narrow, *z);
}
