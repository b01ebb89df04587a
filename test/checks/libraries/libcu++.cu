// RUN: %python %S/../check.py %s %t --nvcc=broken
#include <cuda/atomic>
#include <cuda/barrier>
#include <cuda/latch>
#include <cuda/ptx>
#include <cuda/semaphore>
namespace ptx = cuda::ptx;

__global__ void orders(cuda::atomic<int> *a, cuda::std::atomic_flag *flag, int *p) {
  a->wait(0, cuda::memory_order_release); // expect: memory-order (unsafe): a load cannot
  // FIXED: a->wait(0, cuda::memory_order_acquire);
  cuda::atomic_ref<int>(*p).wait(0, cuda::memory_order_acq_rel); // expect: memory-order (unsafe)
  flag->clear(cuda::memory_order_acquire); // expect: memory-order (unsafe): a store cannot
  // FIXED: flag->clear(cuda::memory_order_release);
  *p = flag->test(cuda::memory_order_release); // expect: memory-order (unsafe)
  flag->wait(true, cuda::memory_order_release); // expect: memory-order (unsafe)
  cuda::std::atomic_flag_clear_explicit(flag, cuda::memory_order_acq_rel); // expect: memory-order (no fix)
  while (flag->test_and_set(cuda::memory_order_acq_rel))
    flag->wait(true);
  flag->clear();
}

__global__ void waits(cuda::latch<cuda::thread_scope_device> *latch, cuda::binary_semaphore<cuda::thread_scope_device> *lock) {
  __shared__ cuda::barrier<cuda::thread_scope_block> bar;
  init(&bar, 32);
  bar.arrive_and_wait();
  latch->arrive_and_wait();
  lock->acquire();
  lock->release();
}

template <class T> __device__ void bump(T &cell) {
  cuda::atomic_ref<unsigned> ref{cell}; // expect: unsupported-dtype (no fix): cannot refer to an object of type 'int'
  ref.fetch_add(1);
}

__global__ void referents(short *s, long *n, int *i, float *f) {
  cuda::atomic_ref<int>(s[1]).fetch_add(1); // expect: unsupported-dtype (no fix): an atomic_ref to 'int' cannot
  cuda::atomic_ref<long long, cuda::thread_scope_device> ref(*n); // expect: unsupported-dtype (no fix)
  ref += 1;
  bump(*i);
  reinterpret_cast<cuda::atomic<int> *>(f)->fetch_add(1); // expect: type-pun (no fix)
  f[1] = f[0];
}

__global__ void wide(__int128 *p, cuda::atomic<__int128> *locked) {
  p[1] = cuda::atomic_ref<__int128>(*p).exchange(1); // expect: unsupported-arch (no fix): needs sm_90
  p[2] = locked->exchange(1);
}

template <class T> __device__ void spread(T *p) {
  ptx::multimem_red(ptx::sem_relaxed, ptx::scope_sys, ptx::op_add, p, T(1)); // expect: unsupported-dtype (no fix): cuda::ptx::multimem_red has no add for 'float'
}

__global__ void instructions(float *f, unsigned *n) {
  __shared__ alignas(16) float tile[4];
  __shared__ uint64_t bar;
  ptx::cp_reduce_async_bulk(ptx::space_global, ptx::space_shared, ptx::op_max, f, tile, 16); // expect: tma-dtype (no fix): has no max for 'float'
  spread(f);
  ptx::multimem_red(ptx::sem_relaxed, ptx::scope_sys, ptx::op_add, n, 1u); // expect: unsupported-arch (no fix)
  ptx::fence(ptx::sem_sc, ptx::scope_cluster); // expect: unsupported-arch (no fix)
  ptx::mbarrier_try_wait_parity(&bar, 0); // expect: unsupported-arch (no fix)
  ptx::fence(ptx::sem_sc, ptx::scope_gpu);
  ptx::mbarrier_init(&bar, 1);
}
