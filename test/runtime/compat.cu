// compat:: is the built-in wherever that takes the call, and the runtime with
// C++'s conversion elsewhere.
// RUN: %nvcc -I%runtime -arch=sm_80 -ptx %s -o - | FileCheck %s --implicit-check-not=cvt.rni

#include <tl_atomic/atomic.cuh>

#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry built_in
// CHECK: cvt.rzi.s32.f32
// CHECK: atom.global.add.u32
// CHECK: atom.global.cta.cas.b32
KERNEL built_in(int *p, float v) {
  tl_atomic::compat::atomicAdd(p, v);
  tl_atomic::compat::atomicCAS_block(p, 1, 2);
}

// CHECK-LABEL: .entry emulated
// CHECK: cvt.rzi.s64.f32
// CHECK: atom.relaxed.sys.global.max.s64
KERNEL emulated(long *p, float v) { tl_atomic::compat::atomicMax_system(p, v); }

// CHECK-LABEL: .entry cut
// CHECK: cvt.rzi.s32.f32
// CHECK: red.relaxed.gpu.global.add.u32
// CHECK: red.relaxed.gpu.global.add.f32
KERNEL cut(int *p, float *f, __half v) {
  tl_atomic::store_add(p, tl_atomic::truncated(v));
  tl_atomic::store_add(f, tl_atomic::truncated(v));
}
