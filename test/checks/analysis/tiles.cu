// RUN: %python %S/../check.py %s %t --arch=sm_90
// The source of a bulk reduction must be aligned in each thread and trip.
#include <cuda.h>

__global__ void stages(const CUtensorMap *map) {
  __shared__ alignas(128) float tile[2][48];
  for (int stage = 0; stage < 2; ++stage)
    asm volatile("cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group [%0, {0}], [%1];" // expect: misaligned (no fix): 128 bytes
                 :: "l"(map), "r"(unsigned(__cvta_generic_to_shared(tile[stage]))));
}

__global__ void rows(float *out) {
  __shared__ alignas(16) float odd[32][6], even[32][8];
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], 16;" // expect: misaligned (no fix): the source of
               :: "l"(out), "r"(unsigned(__cvta_generic_to_shared(odd[threadIdx.x]))));
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], 16;"
               :: "l"(out), "r"(unsigned(__cvta_generic_to_shared(even[threadIdx.x]))));
}
