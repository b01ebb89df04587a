// Orders and scopes reach the instruction, or a fence beside it.
// RUN: %nvcc -I%runtime -arch=sm_75 -ptx %s -o - | FileCheck %s
// RUN: %nvcc --list-gpu-arch > %t.architectures
// RUN: not grep -qx compute_60 %t.architectures || \
// RUN:   %nvcc -I%runtime -arch=sm_60 -ptx %s -o - | FileCheck %s --check-prefix=SM60

#include <tl_atomic/atomic.cuh>

using namespace tl_atomic;
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry fetches(
// CHECK-NOT: fence
// CHECK: atom.relaxed.cta.global.add
// CHECK: atom.acquire.cta.global.add
// CHECK: atom.acquire.gpu.global.add
// CHECK: atom.release.sys.global.add
// CHECK: atom.acq_rel.gpu.global.add
// CHECK: fence.sc.sys
// CHECK: atom.acquire.sys.global.add
KERNEL fetches(int *p) {
  fetch_add(p, 1, cuda::memory_order_relaxed, cuda::thread_scope_thread);
  fetch_add(p, 1, cuda::memory_order_consume, cuda::thread_scope_block);
  fetch_add(p, 1, cuda::memory_order_acquire);
  fetch_add(p, 1, cuda::memory_order_release, cuda::thread_scope_system);
  fetch_add(p, 1, cuda::memory_order_acq_rel, cuda::thread_scope_device);
  fetch_add(p, 1, cuda::memory_order_seq_cst, cuda::thread_scope_system);
}

// `red` cannot acquire.
// CHECK-LABEL: .entry without_a_result(
// CHECK: red.release.cta.global.or
// CHECK: atom.acquire.gpu.global.or
// CHECK: fence.sc.gpu
// CHECK: atom.acquire.gpu.global.or
// SM60-LABEL: .entry without_a_result(
// SM60: membar.cta
// SM60: red.cta.global.or
// SM60-NOT: membar
// SM60: atom.gpu.global.or
// SM60-COUNT-2: membar.gl
// SM60: atom.gpu.global.or
// SM60: membar.gl
KERNEL without_a_result(int *p) {
  store_or(p, 1, cuda::memory_order_release, cuda::thread_scope_block);
  store_or(p, 1, cuda::memory_order_acquire);
  store_or(p, 1, cuda::memory_order_seq_cst);
}

// An order that a load or a store cannot have is strengthened.
// CHECK-LABEL: .entry loads_and_stores(
// CHECK: ld.acquire.sys.global.b64
// CHECK: st.release.cta.global.b64
// CHECK-COUNT-1: fence.sc.gpu
// CHECK: ld.acquire.gpu.global.b64
// CHECK-COUNT-1: fence.sc.gpu
// CHECK: st.relaxed.gpu.global.b64
KERNEL loads_and_stores(double *p) {
  store(p, load(p, cuda::memory_order_acquire, cuda::thread_scope_system),
        cuda::memory_order_release, cuda::thread_scope_block);
  store(p, load(p, cuda::memory_order_release), cuda::memory_order_acquire);
}

// The first attempts carry the order. The shared swap has the caller's scope.
// CHECK-LABEL: .entry retry_loop(
// CHECK-NOT: .gpu
// CHECK-DAG: atom.acq_rel.sys.global.cas.b32
// CHECK-DAG: atom.release.sys.global.or.b32
// CHECK-DAG: atom.relaxed.sys.global.cas.b32
// CHECK-DAG: fence.acq_rel.sys
// CHECK-NOT: .gpu
KERNEL retry_loop(__nv_bfloat16 *p, float v) {
  store_add(p, v, cuda::memory_order_acq_rel, cuda::thread_scope_system);
}

// The thread that swaps for its warp releases and acquires for it too, even when
// relaxed: the callers may have fences of their own.
// CHECK-LABEL: .entry shared_fetch(
// CHECK: match.any.sync
// CHECK-NOT: atom.release
// CHECK: bar.warp.sync
// CHECK-NOT: .cas
// CHECK: atom.release.gpu.global.or.b32
// CHECK: atom.relaxed.gpu.global.cas.b32
// CHECK-NOT: bar.warp.sync
// CHECK: fence.acq_rel.gpu
// CHECK: bar.warp.sync
KERNEL shared_fetch(__half *p, float v) { fetch_add(p, v); }

// These stand in for a narrow store and load where sizes must not be mixed.
// CHECK-LABEL: .entry whole_words(
// CHECK-NOT: {{(ld|st|atom|red)\.[a-z_.]*global[a-z_.]*(8|16)}}
KERNEL whole_words(char *c, short *s, __half *h) {
  exchange(c, compare_and_swap(c + 4, 0, 0));
  exchange(s, compare_and_swap(s + 4, 0, 0));
  exchange(h, compare_and_swap(h + 4, 0, 0));
}

// An ordered max writes even if it changes nothing, so it does not read first.
// CHECK-LABEL: .entry ordered_max(
// CHECK-NOT: ld.relaxed
// CHECK: atom.release.gpu.global.max.s32
KERNEL ordered_max(float *p) { store_max(p, 1, cuda::memory_order_release); }

// CHECK-LABEL: .entry known_at_run_time(
// CHECK-DAG: fence.sc.cta
// CHECK-DAG: fence.sc.gpu
// CHECK-DAG: fence.sc.sys
// CHECK-DAG: red.relaxed.cta
// CHECK-DAG: red.relaxed.gpu
// CHECK-DAG: red.relaxed.sys
// CHECK-DAG: red.release.cta
// CHECK-DAG: red.release.gpu
// CHECK-DAG: red.release.sys
// CHECK-DAG: atom.acquire.cta
// CHECK-DAG: atom.acquire.gpu
// CHECK-DAG: atom.acquire.sys
// CHECK-DAG: atom.acq_rel.cta
// CHECK-DAG: atom.acq_rel.gpu
// CHECK-DAG: atom.acq_rel.sys
KERNEL known_at_run_time(float *p, cuda::memory_order order, cuda::thread_scope scope) {
  store_add(p, 1, order, scope);
}
