// `red` reads nothing, so it cannot acquire, even with a fence after it. Neither
// a fetch whose result is unused nor a store that acquires may become one.
// DEFINE: %{check} = FileCheck %s --implicit-check-not='{{[[:space:]]red\.}}'
// RUN: %nvcc -I%runtime -arch=sm_90 -ptx %s -o - | %{check}

#include <tl_atomic/atomic.cuh>

using namespace tl_atomic;
#define KERNEL extern "C" __global__ void

// The pointers are generic, so each call has code for every address space.
#define EVERY_UPDATE(FORM, ORDER)                                              \
  FORM##_add(cells.i, 1, ORDER);                                               \
  FORM##_sub(cells.l, 1, ORDER);                                               \
  FORM##_min(cells.i, 1, ORDER);                                               \
  FORM##_max(cells.l, 1, ORDER);                                               \
  FORM##_and(cells.i, 1, ORDER);                                               \
  FORM##_or(cells.b, 1, ORDER);                                                \
  FORM##_xor(cells.s, 1, ORDER);                                               \
  FORM##_inc(cells.i, 1, ORDER);                                               \
  FORM##_dec(cells.i, 1, ORDER);                                               \
  FORM##_add(cells.s, 1, ORDER);                                               \
  FORM##_max(cells.f, 1, ORDER);                                               \
  FORM##_max(cells.pair, make_float2(1, 2), ORDER);                            \
  FORM##_add<4>(cells.f, make_float4(1, 2, 3, 4), ORDER);                      \
  FORM##_add<4>(cells.h, make_float4(1, 2, 3, 4), ORDER)

struct Cells {
  bool *b;
  short *s;
  int *i;
  long *l;
  float *f;
  __half *h;
  __half2 *pair;
};
__device__ Cells cells;

// CHECK-LABEL: .entry fetch_relaxed(
// CHECK-DAG: atom.relaxed.gpu.global.add.u32
// CHECK-DAG: atom.relaxed.gpu.shared.add.noftz.f16{{ }}
// CHECK-DAG: atom.relaxed.gpu.global.add.v4.f32
KERNEL fetch_relaxed() { EVERY_UPDATE(fetch, cuda::memory_order_relaxed); }

// CHECK-LABEL: .entry fetch_release(
// CHECK: atom.release.gpu
KERNEL fetch_release() { EVERY_UPDATE(fetch, cuda::memory_order_release); }

// CHECK-LABEL: .entry store_acquire(
// CHECK: atom.acquire.gpu
KERNEL store_acquire() { EVERY_UPDATE(store, cuda::memory_order_acquire); }

// CHECK-LABEL: .entry other_orders(
// CHECK: atom.acquire.gpu.global.add.f32
// CHECK: atom.acq_rel.gpu.global.add.f32
// CHECK: atom.acquire.gpu.global.add.f32
// CHECK: atom.acquire.gpu.global.add.f32
// CHECK: atom.acq_rel.gpu.global.add.f32
// CHECK: atom.acquire.gpu.global.add.f32
KERNEL other_orders(float *p) {
  store_add(p, 1, cuda::memory_order_consume);
  store_add(p, 1, cuda::memory_order_acq_rel);
  store_add(p, 1, cuda::memory_order_seq_cst);
  fetch_add(p, 1, cuda::memory_order_acquire);
  fetch_add(p, 1, cuda::memory_order_acq_rel);
  fetch_add(p, 1, cuda::memory_order_seq_cst);
}

// The one `red` in this file has the form that is ruled out everywhere else.
// CHECK-LABEL: .entry store_relaxed(
// CHECK: {{[[:space:]]red\.}}relaxed.gpu.global.add.f32
KERNEL store_relaxed(float *p) { store_add(p, 1); }
