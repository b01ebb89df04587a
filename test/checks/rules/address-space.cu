// RUN: %python %S/../check.py %s %t %no_races --arch=sm_90
#include <cuda/atomic>
__constant__ int limits[4];
__device__ int total;
struct Stats {
  int count;
  __device__ void hit() { atomicAdd(&count, 1); } // note: the operation is this atomicAdd
};
struct View { int *cells; };

__device__ void by_value(Stats s) { atomicAdd(&s.count, 1); } // expect: address-space (no fix): in local memory
__device__ void by_reference(Stats &s) { atomicAdd(&s.count, 1); }

__global__ void local(Stats *all, Stats argument, View view, int i) {
  int bins[8] = {};
  atomicAdd(bins + i, 1); // expect: address-space (no fix)
  atomicAdd(&argument.count, 1); // expect: address-space (no fix)
  auto copy = all[i];
  copy.hit(); // expect: address-space (no fix)
  by_value(all[i]);
  by_reference(copy); // expect: address-space (no fix)
  [&] { atomicAdd(bins, 1); }(); // expect: address-space (no fix)
  atomicAdd(&limits[1], 1); // expect: address-space (no fix): constant memory

  auto &same = all[i];
  same.hit();
  by_reference(all[i]);
  View mine = view;
  atomicAdd(mine.cells, 1);
  atomicAdd(&total, 1);
  static int calls;
  atomicAdd(&calls, 1);
  int *p = bins;
  p = view.cells;
  atomicAdd(p, 1);
  // libcu++ handles local memory.
  cuda::atomic_ref<int>(bins[0]).fetch_add(1);
}

__device__ __noinline__ void add4(float4 *p, float4 v) { atomicAdd(p, v); }
// FIXED: __device__ __noinline__ void add4(float4 *p, float4 v) { tl_atomic::store_add(p, v); }
__device__ void add4_anywhere(float4 *p, float4 v) {
  if (__isGlobal(p))
    atomicAdd(p, v);
  else
    atomicAdd(&p->x, v.x);
}

__global__ void shared(float4 *out, int *n, bool staged) {
  __shared__ float4 tile[4];
  __shared__ int hits;
  extern __shared__ char dynamic[];
  atomicAdd((float2 *)(dynamic + 8), make_float2(1, 2)); // expect: address-space: for global memory only
  // FIXED: tl_atomic::store_add((float2 *)(dynamic + 8), make_float2(1, 2));
  add4(staged ? tile : out, out[1]); // expect: address-space: can be in shared memory
  asm volatile("red.global.add.u32 [%0], 1;" ::"l"(&hits)); // expect: address-space (no fix)
  asm volatile("red.shared.add.u32 [%0], 1;" ::"l"(n)); // expect: address-space (no fix): for shared memory only

  add4(out, tile[0]);
  add4_anywhere(tile, out[1]);
  atomicAdd(&tile[0].x, 1.0f);
  asm volatile("red.shared.add.u32 [%0], 1;" ::"r"(unsigned(__cvta_generic_to_shared(&hits))));
  float4 *target = staged ? tile : out;
  if (!staged) atomicAdd(target, out[2]);
}

__global__ void table(int *out) {
  int scratch[1];
  int *targets[2] = {scratch, out};
  atomicAdd(targets[1], 1);
}
