// RUN: %python %S/../check.py %s %t %no_races --arch=sm_90
#include <cstdint>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__global__ void arithmetic(float *f, int *n, double *d, __nv_bfloat16 *b, const __nv_bfloat16 *src, float v) {
  atomicAdd((int *)f, __float_as_int(v)); // expect: type-pun (unsafe): updates an object of type 'float' as int32
  // FIXED: tl_atomic::store_add(f, v);
  n[3] = 0;
  atomicAdd(reinterpret_cast<float *>(n + 3), 1.0f); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(n + 3, 1.0f);
  d[1] = *d;
  atomicAdd((float *)d, v); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(d, v);
  atomicAdd((__half2 *)b, *(const __half2 *)src); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add<2>(b, src);
  atomicMax((int *)f, (int)v); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_max(f, v);
  asm volatile("red.global.add.f32 [%0], %1;" ::"l"(n), "f"(v)); // expect: type-pun (no fix)
}

__device__ void add_word(unsigned *word, unsigned by) { atomicAdd(word, by); }

__global__ void width(int16_t *s, uint8_t *bytes, bool *flag, int *n, int64_t *wide, uint8_t one) {
  atomicAdd((int *)(s + threadIdx.x), n[0]); // expect: type-pun (unsafe): wider
  // FIXED: tl_atomic::store_add(s + threadIdx.x, n[0]);
  atomicAdd((unsigned *)&bytes[threadIdx.x], one); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(&bytes[threadIdx.x], one);
  atomicExch((int *)flag, 1); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::exchange(flag, 1);
  atomicAdd((unsigned long long *)n, 1); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(n, 1);
  add_word((unsigned *)s, 1); // expect: type-pun (no fix)
  atomicAdd((int *)wide, 1); // expect: type-pun (unsafe): narrower
  // FIXED: tl_atomic::store_add(wide, 1);
  __shared__ int count;
  atomicOr((unsigned long long *)&count, wide[0]); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_or(&count, wide[0]);
}

struct alignas(4) Tally { uint16_t hits, misses; };
struct Complex { float re, im; };

__global__ void idioms(char *pool, uint8_t *bitmap, Tally *tally, uint16_t *counts, float *f, float *workspace,
                       float *buffer, Complex *z, __half *h, void *opaque, int i) {
  atomicAdd((int *)(pool + 16), 1);
  atomicAdd((float *)(pool + i), 1.0f);
  atomicAdd((float *)opaque, 1.0f);
  atomicOr((unsigned *)bitmap + i / 32, 1u << i % 32);
  atomicAdd((unsigned *)tally, 1u << 16);
  atomicAdd((unsigned *)tally, 1);
  atomicAdd((unsigned *)counts + i / 2, 1u << 16 * (i & 1));
  atomicAdd((unsigned *)(uintptr_t(counts + i) & ~uintptr_t(3)), 1);
  atomicExch((int *)f, __float_as_int(1.0f));
  atomicCAS((unsigned *)f, 0, __float_as_uint(f[1]));
  atomicOr((unsigned *)f, 0x80000000u);
  atomicAdd((int *)(workspace + i), 1);
  int *bins = (int *)(buffer + 256);
  atomicAdd(&bins[i], 1);
  atomicAdd((float2 *)z, make_float2(1, 2));
  atomicAdd((float4 *)f + i, make_float4(1, 2, 3, 4));
  atomicAdd((__half2 *)(h + 2 * i), __floats2half2_rn(1, 2));
  atomicAdd((__half *)counts, h[0]);

  extern __shared__ float dynamic[];
  atomicAdd((unsigned *)dynamic, 1);
}

__global__ void two_words(unsigned long long *sum, unsigned v) {
  const unsigned old = atomicAdd((unsigned *)sum, v);
  if (old + v < old) atomicAdd((unsigned *)sum + 1, 1);
}

__global__ void views(int *counts, uint8_t *hits, float *buffer, float v) {
  float *view = reinterpret_cast<float *>(counts);
  counts[threadIdx.x] = 1;
  atomicAdd(view + threadIdx.x, v); // expect: type-pun (no fix)
  atomicAdd((unsigned *)(hits + blockIdx.x * blockDim.x + threadIdx.x), 1); // expect: type-pun (unsafe)
  // FIXED: tl_atomic::store_add(hits + blockIdx.x * blockDim.x + threadIdx.x, 1);

  unsigned *arrivals = (unsigned *)(buffer + 1024);
  atomicAdd(arrivals, 1);
  __shared__ float tile[64];
  int *reused = (int *)tile;
  atomicAdd(&reused[threadIdx.x], 1);
}

__global__ void by_parity(uint16_t *counts, const int *weights, int i) {
  if (i % 2 == 0)
    atomicAdd((unsigned *)&counts[i], 1);
  else
    atomicAdd((unsigned *)&counts[i - 1], 65536);
  extern __shared__ int words[];
  atomicAdd((float *)&words[4], float(weights[i]));
}

// Adding zero reads the bits, whatever they mean.
__device__ double sum;
__global__ void reads_by_adding_zero(unsigned long long *out) { *out = atomicAdd((unsigned long long *)&sum, 0ull); }
