// RUN: %python %S/../check.py %s %t --advice --arch=sm_90
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void written_out(float *out, const int *at, float4 v) {
  float *p = out + 4 * at[threadIdx.x];
  atomicAdd(p + 0, v.x); // expect: slow-adjacent: 4 adds go to adjacent float32 cells
  atomicAdd(p + 1, v.y); // note: this add is one of them
  atomicAdd(p + 2, v.z);
  atomicAdd(p + 3, v.w);
  // FIXED: tl_atomic::store_add<4>(p + 0, {v.x, v.y, v.z, v.w});
}

// The cells decide the order, and the comments stay.
__global__ void shuffled(float3 *out, float *other, const int *at, double v) {
  const int i = at[threadIdx.x];
  atomicAdd(&out[i].z, 3); // expect: slow-adjacent: 3 adds
  // The rest.
  atomicAdd(&other[i], 1);
  const float twice = 2 * v;
  atomicAdd(&out[i].x, v);
  atomicAdd(&out[i].y, twice);
  // FIXED: // The rest.
  // FIXED-NEXT: atomicAdd(&other[i], 1);
  // FIXED-NEXT: const float twice
  // FIXED-NEXT: tl_atomic::store_add<3>(&out[i].x, {v, twice, 3});
}

__global__ void two_arrays(__half *a, __nv_bfloat16 *b, const int *at, float2 v) {
  const size_t i = at[threadIdx.x];
  atomicAdd(&a[i * 2], __float2half(v.x)); // expect: slow-adjacent: float16
  atomicAdd(&b[i << 1], v.x); // expect: slow-adjacent: bfloat16
  atomicAdd(&a[i * 2 + 1], __float2half(v.y));
  atomicAdd(&b[1 + (i << 1)], v.y);
  // FIXED: tl_atomic::store_add<2>(&a[i * 2], {__float2half(v.x), __float2half(v.y)});
  // FIXED: tl_atomic::store_add<2>(&b[i << 1], {v.x, v.y});
}

// The scope stays, and so does the read that a later fence acquires through.
__global__ void ordered(float *out, const int *at, float2 v) {
  atomicAdd_system(out + 2 * at[threadIdx.x], v.x); // expect: slow-adjacent
  atomicAdd_system(out + 2 * at[threadIdx.x] + 1, v.y);
  // FIXED: tl_atomic::fetch_add<2>(out + 2 * at[threadIdx.x], {v.x, v.y}, cuda::memory_order_relaxed, cuda::thread_scope_system);
  __threadfence_system();
}

// A cell that is certainly odd starts no vector.
__global__ void skewed(float *out, const int *at, float v) {
  float *p = out + 4 * at[threadIdx.x];
  atomicAdd(p + 1, v);
  atomicAdd(p + 2, v); // expect: slow-adjacent: 2 adds
  atomicAdd(p + 3, v);
  // FIXED: atomicAdd(p + 1, v);
  // FIXED: tl_atomic::store_add<2>(p + 2, {v, v});
}

template <class T, int N>
__global__ void looped(T *out, const int *at, const T *in) {
  // FIXED-LABEL: void looped(
  // FIXED-NOT: pragma
#pragma unroll
  for (int k = 0; k < N; ++k)
    atomicAdd(&out[at[threadIdx.x] * N + k], in[k]); // expect: slow-adjacent
  // FIXED: tl_atomic::store_add<N>(&out[at[threadIdx.x] * N], [&](int k) {
  // FIXED-NEXT: return in[k]; });
}
template __global__ void looped<__half, 8>(__half *, const int *, const __half *);
template __global__ void looped<float, 19>(float *, const int *, const float *);
template __global__ void looped<float, 1>(float *, const int *, const float *);
template __global__ void looped<int, 3>(int *, const int *, const int *);

#define UNROLL _Pragma("unroll")
__device__ void reduce_add(float *cell, float v) {
  asm volatile("red.relaxed.gpu.global.add.f32 [%0], %1;" ::"l"(cell), "f"(v));
}
__global__ void with_work(float *out, const int *at, const float *in, float *sums) {
  float *row = out + 4 * at[threadIdx.x];
  float sum = 0;
  UNROLL
  for (unsigned k = 0; k < 4; k++) {
    sum += in[k];
    reduce_add(k + row, sum); // expect: slow-adjacent (unsafe)
  }
  // FIXED: float sum = 0;
  // FIXED-NEXT: tl_atomic::store_add<4>(0 + row, [&](unsigned k) {
  // FIXED-NEXT: sum += in[k];
  // FIXED-NEXT: return sum;
  // FIXED-NEXT: });
  sums[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

template <int Step> __global__ void stepped(float *out, const int *at) {
  atomicAdd(out + at[threadIdx.x], 1); // expect: slow-adjacent (no fix)
  atomicAdd(out + at[threadIdx.x] + Step, 1);
}
template __global__ void stepped<1>(float *, const int *);
template __global__ void stepped<2>(float *, const int *);

__global__ void configured(float *out, const int *at) {
  atomicAdd(out + 2 * at[threadIdx.x], 1); // expect: slow-adjacent (no fix)
#ifndef FLAT
  atomicAdd(out + 2 * at[threadIdx.x] + 1, 1);
#endif
}
