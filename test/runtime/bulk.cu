// Bulk reductions, and the plain form's fallback.
// RUN: %nvcc -I%runtime -arch=sm_90 -ptx %s -o %t.ptx
// RUN: FileCheck %s < %t.ptx
// RUN: ptxas -arch=sm_90 %t.ptx -o %t.cubin
// RUN: %nvcc -I%runtime -arch=sm_80 -ptx %s -o - | FileCheck %s --check-prefix=SM80
// RUN: not %nvcc -I%runtime -arch=sm_80 -DUNGUARDED -ptx %s -o - 2>&1 \
// RUN:   | FileCheck %s --check-prefix=REFUSED

#include <tl_atomic/bulk_tensor.cuh>

using namespace tl_atomic;
#define KERNEL extern "C" __global__ void

// CHECK-LABEL: .entry plain(
// CHECK: fence.proxy.async.shared::cta
// CHECK: cp.reduce.async.bulk.global.shared::cta.bulk_group.add.u64
// CHECK: cp.async.bulk.commit_group
// CHECK: cp.reduce.async.bulk.global.shared::cta.bulk_group.min.s64
// CHECK: cp.reduce.async.bulk.global.shared::cta.bulk_group.xor.b64
// CHECK: cp.async.bulk.wait_group.read 1
// CHECK: cp.async.bulk.wait_group 0
// SM80-NOT: cp.
// SM80: red.relaxed.gpu.global.add.u64
// SM80: red.relaxed.gpu.global.min.s64
// SM80-NOT: cp.
KERNEL plain(long *p) {
  alignas(16) __shared__ long tile[64];
  bulk_fence();
  bulk_reduce<bulk_op::add>(p, tile, 64);
  bulk_reduce<bulk_op::min>(p, tile, 64);
  bulk_reduce<bulk_op::bit_xor>(p, tile, 64);
  bulk_wait_read<1>();
  bulk_wait();
}

// CHECK-LABEL: .entry tensor(
// CHECK: cp.reduce.async.bulk.tensor.3d.global.shared::cta.max.tile.bulk_group
// REFUSED: tl_atomic: a tensor reduce needs sm_90 or later
// REFUSED: 1 error detected
KERNEL tensor(const __grid_constant__ tensor_map<bulk_op::max, __half, 3> map) {
#if __CUDA_ARCH__ >= 900 || defined(UNGUARDED)
  alignas(128) __shared__ __half tile[64];
  bulk_reduce(map, tile, {1, 2, 3});
#endif
}
