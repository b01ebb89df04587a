// RUN: %python %S/../check.py %s %t --nvcc=broken
template <bool InCluster> __device__ void publish() {
  if (InCluster)
    asm volatile("fence.acq_rel.cluster;" ::: "memory");
  else
    asm volatile("fence.acq_rel.gpu;" ::: "memory");
}

__global__ void targets(unsigned *p, unsigned bar) {
  publish<false>();
  asm volatile("fence.proxy.async;"); // expect: unsupported-arch (no fix): fence.proxy.async needs sm_90
  asm volatile("mbarrier.arrive.shared.b64 _, [%0], 2;" ::"r"(bar)); // expect: unsupported-arch (no fix)
  asm volatile("mbarrier.arrive.shared.b64 _, [%0];" ::"r"(bar));
  asm volatile("multimem.red.add.u32 [%0], 1;" ::"l"(p)); // expect: unsupported-arch (no fix): put it under
}

__global__ void malformed(unsigned *p, unsigned v, long long n) {
  asm volatile("red.add.b32 [%0], %1;" ::"l"(p), "r"(v)); // expect: unsupported-dtype (no fix): such as .u32
  asm volatile("red.and.u32 [%0], %1;" ::"l"(p), "r"(v)); // expect: unsupported-dtype (no fix): write .b32
  asm volatile("red.exch.b32 [%0], %1;" ::"l"(p), "r"(v)); // expect: unsupported-dtype (no fix): use atom
  asm volatile("red.add.u32 [%0], %1;" ::"l"(p), "l"(n)); // expect: unsupported-dtype (no fix): registers of 32 bits
  asm volatile("ld.acquire.b32 %0, [%1];" : "=r"(v) : "l"(p)); // expect: memory-order (no fix): needs a scope
  asm volatile("fence.acq_rel;"); // expect: memory-order (no fix): needs a scope
  asm volatile("red.local.add.u32 [%0], 1;" ::"l"(p)); // expect: address-space (no fix): .local has no atomics
  asm volatile("ld.acquire.gpu.u8 %0, [%1];" : "=r"(v) : "l"(p));
}
