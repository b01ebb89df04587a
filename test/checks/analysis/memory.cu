// RUN: %python %S/../check.py %s %t %no_races --arch=sm_90
// What is known of a place lasts until something may store to it.

__device__ void centre(float *x, float mean) { x[threadIdx.x] -= mean; }
__device__ float twice(const float *x) { return 2 * x[threadIdx.x]; }

__global__ void reloads(float *top, float *x, float *y, float mean) {
  const int i = threadIdx.x;
  if (x[i] > 0) {
    y[i] = twice(x);
    atomicMax((int *)top, __float_as_int(x[i]));
  }
  if (x[i] > 0) {
    x[i] = logf(x[i]);
    atomicMax((int *)top, __float_as_int(x[i])); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(top, x[i]);
  }
  if (x[i] > 0) {
    centre(x, mean);
    atomicMax((int *)top, __float_as_int(x[i])); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(top, x[i]);
  }
  if (x[i] > 0) {
    atomicAdd(x + i, -mean);
    atomicMax((int *)top, __float_as_int(x[i])); // expect: minmax-sign (unsafe)
    // FIXED: tl_atomic::store_max(top, x[i]);
  }
  if (x[i] > 0) atomicMax((int *)top, __float_as_int(x[i + 1])); // expect: minmax-sign (unsafe)
  // FIXED: if (x[i] > 0) tl_atomic::store_max(top, x[i + 1]);
  if (const float kept = x[i]; kept > 0) {
    x[i] = -1;
    atomicMax((int *)top, __float_as_int(kept));
  }
}

__global__ void through_shared_memory(float *top, const float *x) {
  __shared__ float sizes[256], values[256];
  const int i = threadIdx.x;
  sizes[i] = fabsf(x[i]);
  values[i] = x[i];
  for (int half = 128; half > 0; half /= 2) {
    __syncthreads();
    if (i < half) {
      sizes[i] = fmaxf(sizes[i], sizes[i + half]);
      values[i] = fmaxf(values[i], values[i + half]);
    }
  }
  if (i == 0) atomicMax((int *)top, __float_as_int(sizes[0]));
  if (i == 0) atomicMax((int *)&top[1], __float_as_int(values[0])); // expect: minmax-sign (unsafe)
  // FIXED: if (i == 0) tl_atomic::store_max(&top[1], values[0]);
}

struct Stats { int count; float4 *sums; };
struct Params { Stats stats; int *bins; int own[4]; };
__device__ void count(Stats &s) { atomicAdd(&s.count, 1); }
__device__ void add(const Stats &s, float4 v) { atomicAdd(s.sums, v); }
// FIXED: __device__ void add(const Stats &s, float4 v) { tl_atomic::store_add(s.sums, v); }
__device__ void add_copy(Stats s, float4 v) { atomicAdd(s.sums, v); }
// FIXED: __device__ void add_copy(Stats s, float4 v) { tl_atomic::store_add(s.sums, v); }

__global__ void parameters(Params p, Params *far, float4 v) {
  atomicAdd(&p.stats.count, 1); // expect: address-space (no fix)
  atomicAdd(&p.own[threadIdx.x % 4], 1); // expect: address-space (no fix)
  count(p.stats); // expect: address-space (no fix)

  atomicAdd(p.bins, 1);
  add(p.stats, v);
  count(far->stats);

  __shared__ float4 tile;
  const Stats near{0, &tile};
  add(near, v); // expect: address-space
  add_copy(near, v); // expect: address-space
}

__device__ void add_in_block(int *p) {
  asm volatile("red.shared.add.u32 [%0], 1;" ::"r"((unsigned)__cvta_generic_to_shared(p)));
}
__global__ void pointers_from_the_host(Params p) {
  __shared__ int bins[8];
  add_in_block(p.bins); // expect: address-space (no fix)
  p.bins = bins;
  add_in_block(p.bins);
}
