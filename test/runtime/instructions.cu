// Each architecture gets its best instruction, in the right state space.
// DEFINE: %{check} = FileCheck %s --implicit-check-not=.local --check-prefixes=CHECK
// RUN: %nvcc -I%runtime -arch=sm_75 -ptx %s -o - | %{check},OLD
// RUN: %nvcc -I%runtime -arch=sm_90 -ptx %s -o - | %{check},SM90

#include <tl_atomic/accumulate.cuh>
#include <tl_atomic/atomic.cuh>

using namespace tl_atomic;
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry integers(
// CHECK-NOT: {{isspacep|bra|atom}}
// CHECK: red.relaxed.gpu.global.add.u64
// CHECK: red.relaxed.gpu.global.min.s64
// CHECK: red.relaxed.gpu.global.max.u64
// CHECK: red.relaxed.gpu.global.add.u32
// CHECK: red.relaxed.gpu.global.max.s32
// CHECK: red.relaxed.gpu.global.and.b32
// CHECK: red.relaxed.gpu.global.inc.u32
// CHECK: atom.relaxed.gpu.global.dec.u32
// CHECK: atom.relaxed.gpu.global.xor.b64
// CHECK: atom.relaxed.gpu.global.exch.b32
// CHECK: atom.relaxed.gpu.global.cas.b64
// CHECK-NOT: bra
KERNEL integers(long *l, unsigned long *u, int *i) {
  store_add(l, 1);
  store_min(l, 1);
  store_max(u, 1);
  store_sub(i, 1);
  store_max(i, 1U);
  store_and(i, 1);
  store_inc(i, 9);
  compare_and_swap(u, fetch_dec(i, 9), exchange(i, fetch_xor(l, 1)));
}

// CHECK-LABEL: .entry shared_memory(
// CHECK-NOT: isspacep
// CHECK: red.relaxed.gpu.shared.add.f64
// CHECK: red.relaxed.gpu.shared.add.noftz.f16 [
// CHECK: red.relaxed.gpu.shared.add.noftz.f16x2
// CHECK-COUNT-4: red.relaxed.gpu.shared.add.f32
// CHECK-NOT: .v4.f32
KERNEL shared_memory(float4 v) {
  __shared__ double d;
  __shared__ __half h;
  __shared__ __half2 pair;
  __shared__ float4 four;
  store_add(&d, 1);
  store_add(&h, 1);
  store_add(&pair, make_float2(v.x, v.y));
  store_add(&four, v);
}

// nvcc 13.0 aborts if __isGlobal is given the address of this member as it is.
// CHECK-LABEL: .entry generic_pointer(
// CHECK-DAG: isspacep.global
// CHECK-DAG: isspacep.shared
// CHECK-DAG: st.relaxed.gpu.global.b8
// CHECK-DAG: st.relaxed.gpu.shared.b8
// CHECK-DAG: st.relaxed.gpu.b8
struct Record {
  int key;
  char flag;
};
KERNEL generic_pointer(Record **records) {
  store(&(*records)[threadIdx.x].flag, 1);
}

// CHECK-LABEL: .entry narrow_without_a_loop(
// CHECK: ld.relaxed.gpu.global.b16
// CHECK: st.relaxed.gpu.global.b8
// CHECK: red.relaxed.gpu.global.xor.b32
// CHECK: red.relaxed.gpu.global.or.b32
// CHECK-NOT: .cas
KERNEL narrow_without_a_loop(short *s, bool *b) {
  store(b, load(s));
  store_xor(s, 1);
  store_add(b, true);
}

// CHECK-LABEL: .entry narrow_add(
// CHECK-DAG: red.relaxed.gpu.global.add.u32
// CHECK-DAG: atom.relaxed.gpu.global.cas.b32
// CHECK-DAG: match.any.sync
// CHECK-DAG: nanosleep
KERNEL narrow_add(short *p, int v) { store_add(p, v); }

// A padded pair would touch the neighbour: only the accumulator may use it.
// CHECK-LABEL: .entry half_add(
// CHECK-NOT: noftz.f16x2
// CHECK: atom.relaxed.gpu.global.cas.b32
// CHECK-NOT: noftz.f16x2
KERNEL half_add(__half *p, float v) { store_add(p, v); }

// CHECK-LABEL: .entry half_accumulate(
// CHECK: red.relaxed.gpu.global.add.noftz.f16x2
KERNEL half_accumulate(__half *p, size_t size, float v) {
  accumulator<__half>(p, size).add(threadIdx.x, v);
}

// CHECK-LABEL: .entry double_max(
// CHECK-DAG: ld.relaxed.gpu.global.b64
// CHECK-DAG: atom.relaxed.gpu.global.max.s64
// CHECK-DAG: atom.relaxed.gpu.global.min.u64
KERNEL double_max(double *p, double v) { store_max(p, v); }

// CHECK-LABEL: .entry eight_halves(
// OLD-COUNT-4: red.relaxed.gpu.global.add.noftz.f16x2
// SM90: red.relaxed.gpu.global.add.noftz.v4.f16x2
KERNEL eight_halves(__half *p, const float *v) { store_add<8>(p, v); }

// CHECK-LABEL: .entry four_bfloats(
// OLD: atom.relaxed.gpu.global.cas.b32
// SM90: atom.relaxed.gpu.global.add.noftz.v2.bf16x2
KERNEL four_bfloats(__nv_bfloat16 *p, float4 v, uint2 *old) {
  *old = fetch_add<4>(p, v);
}

// CHECK-LABEL: .entry four_floats(
// OLD-COUNT-4: red.relaxed.gpu.global.add.f32
// SM90-NOT: bra
// SM90: red.relaxed.gpu.global.add.v4.f32
KERNEL four_floats(float4 *p, float4 v) { store_add(p, v); }

// CHECK-LABEL: .entry four_ints(
// CHECK-COUNT-4: red.relaxed.gpu.global.add.u32
// CHECK-NOT: f32
KERNEL four_ints(int *p, int4 v) { store_add<4>(p, v); }

// CHECK-LABEL: .entry pair_max(
// OLD: atom.relaxed.gpu.global.cas.b32
// SM90: red.relaxed.gpu.global.max.noftz.v2.f16
KERNEL pair_max(__half2 *p, __half2 v) { store_max(p, v); }
