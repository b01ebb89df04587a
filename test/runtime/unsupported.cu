// Each unsupported call is one static_assert, and no other error.
// RUN: not %nvcc -I%runtime -arch=sm_90 -ptx %s -o - 2>&1 | FileCheck %s
// RUN: not %clang --cuda-path=%cuda -isystem %cuda/include/cccl -I%runtime \
// RUN:   -Wno-unknown-cuda-version --cuda-gpu-arch=sm_90 --cuda-device-only \
// RUN:   -ferror-limit=0 -fsyntax-only %s 2>&1 | FileCheck %s

#include <cuda/std/complex>
#include <tl_atomic/accumulate.cuh>
#include <tl_atomic/bulk_tensor.cuh>

using namespace tl_atomic;

struct Opaque {
  short bits;
};
struct Loose {
  short a, b;
};
struct Counted {
  __device__ Counted(const Counted &);
  int count;
};
struct Narrow {
  char bits;
};
template <> struct tl_atomic::native_type<Narrow> {
  using type = __half;
};
template <class Cell> __device__ Cell *cell();

__global__ void calls() {
  const float three[3] = {};
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination is const
  store_add(cell<const int>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination is not a number
  fetch_add(cell<Opaque>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination is not a number
  fetch_max(cell<__int128>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination is not a number
  accumulator<Loose>(nullptr, 1).add(0, 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: the value is not a number
  store_add(cell<float>(), Opaque());
  // CHECK-DAG: error: {{.*}}tl_atomic: the value is not a number
  store(cell<float>(), float2());
  // CHECK-DAG: error: {{.*}}tl_atomic: and, or, xor, inc and dec need an integer
  fetch_or(cell<float>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: complex numbers have only add and sub
  store_max(cell<cuda::std::complex<float>>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: warp_add takes pairs of a pointer and a value
  warp_add(cell<float>(), 1, cell<float>());
  // CHECK-DAG: error: {{.*}}tl_atomic: the value must have as many lanes
  store_add<4>(cell<float>(), three);
  // CHECK-DAG: error: {{.*}}tl_atomic: the value must have as many lanes
  fetch_add<4>(cell<__half>(), uint2());
  // CHECK-DAG: error: {{.*}}tl_atomic: the value must have as many lanes
  store_add(cell<float2>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: with a number of lanes, the destination is
  store_add<2>(cell<float2>(), float2());
  // CHECK-DAG: error: {{.*}}tl_atomic: load, store, exchange and compare_exchange need
  load(cell<Loose>());
  // CHECK-DAG: error: {{.*}}tl_atomic: load, store, exchange and compare_exchange need
  compare_and_swap(cell<double2>(), double2(), float2());
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination is not trivially copyable
  load(cell<Counted>());
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination has no type
  store(cell<void>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: the value does not convert
  exchange(cell<Opaque>(), 1.0);
  // CHECK-DAG: error: {{.*}}tl_atomic: the destination is not a number
  store_add(cell<Narrow>(), 1);
  // CHECK-DAG: error: {{.*}}tl_atomic: unpack<Lane> needs a scalar Lane type
  unpack<double>(uint1());
  // CHECK-DAG: error: {{.*}}tl_atomic: a bulk add needs 32- or 64-bit integers
  bulk_reduce<bulk_op::add>(cell<short>(), cell<short>(), 8);
  // CHECK-DAG: error: {{.*}}tl_atomic: a bulk and, or or xor needs
  bulk_reduce<bulk_op::bit_or>(cell<__half>(), cell<__half>(), 8);
  // CHECK-DAG: error: {{.*}}tl_atomic: a bulk reduce cannot convert
  bulk_reduce<bulk_op::add>(cell<__half>(), cell<float>(), 8);
  // CHECK-DAG: error: {{.*}}tl_atomic: a bulk min or max needs
  bulk_reduce(*cell<tensor_map<bulk_op::max, float, 1>>(), three, {0});
  // CHECK-DAG: error: {{.*}}tl_atomic: PTX does not define a tensor add of double
  (void)sizeof(tensor_map<bulk_op::add, double, 1>);
  // CHECK-DAG: error: {{.*}}tl_atomic: a tensor has 1 to 5 dimensions
  (void)sizeof(tensor_map<bulk_op::add, float, 6>);
}
// CHECK: {{^}}26 errors
