// RUN: %python %S/../check.py %s %t
// nvcc accepts these variables, so the calls that take them are analysed.
#include <cuda/barrier>
#include <cuda/pipeline>

template <class Barrier> __device__ void arrive(Barrier &barrier, int *p) {
  barrier.arrive_and_wait();
  atomicAdd(p, 1);
}

template <int Stages> __global__ void kernel(int *out) {
  __shared__ cuda::barrier<cuda::thread_scope_block> barriers[Stages];
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, Stages> state;
  init(&barriers[0], 32);
  int mine = 0;
  arrive(barriers[0], out);
  arrive(barriers[0], &mine); // expect: address-space (no fix)
}
template __global__ void kernel<2>(int *);
