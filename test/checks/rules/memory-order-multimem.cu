// RUN: %python %S/../check.py %s %t --arch=sm_90
#include <cuda/atomic>

// The acquire of a barrier is for the wait that follows its arrival.
__device__ void arrive(unsigned *inbox, cuda::memory_order order) {
  if (order == cuda::memory_order_relaxed || order == cuda::memory_order_acquire)
    asm volatile("multimem.red.relaxed.sys.add.u32 [%0], 1;" ::"l"(inbox) : "memory");
  else
    asm volatile("multimem.red.release.sys.add.u32 [%0], 1;" ::"l"(inbox) : "memory");
}

__device__ void signal(unsigned *inbox, cuda::memory_order order) {
  asm volatile("multimem.red.relaxed.sys.add.u32 [%0], 1;" ::"l"(inbox) : "memory");
}

__global__ void kernel(unsigned *inbox) {
  arrive(inbox, cuda::memory_order_acquire);
  arrive(inbox, cuda::memory_order_acq_rel);
  signal(inbox, cuda::memory_order_release); // expect: memory-order (no fix): drops the release order
}
