// RUN: %python %S/../check.py %s %t %no_races --arch=sm_90a
// An address is misaligned if some thread or trip certainly has it so.
#include <cstdint>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

__device__ int thread_number() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void by_thread(__half *h, float *f, __half2 v, float4 w, int n, int width) {
  const int i = thread_number();
  if (i < n) atomicAdd((__half2 *)&h[i], v); // expect: misaligned: thread 1 of block 0
  // FIXED: if (i < n) tl_atomic::store_add<2>(&h[i], v);
  atomicAdd((float4 *)(f + 2 * i), w); // expect: misaligned: aligned to 16 bytes
  // FIXED: tl_atomic::store_add<4>(f + 2 * i, w);
  atomicAdd((__half2 *)(h + blockIdx.x * width + threadIdx.x), v); // expect: misaligned
  // FIXED: tl_atomic::store_add<2>(h + blockIdx.x * width + threadIdx.x, v);
  atomicAdd((__half2 *)(h + 3 * blockIdx.y), v); // expect: misaligned: block (0, 1, 0)
  // FIXED: tl_atomic::store_add<2>(h + 3 * blockIdx.y, v);
  atomicAdd((__half2 *)(h + threadIdx.x % 32), v); // expect: misaligned
  // FIXED: tl_atomic::store_add<2>(h + threadIdx.x % 32, v);
  atomicAdd((__half2 *)(h + threadIdx.x / 32), v); // expect: misaligned: thread 32
  // FIXED: tl_atomic::store_add<2>(h + threadIdx.x / 32, v);
  if (i % 2 == 0) atomicAdd((float4 *)(f + i), w); // expect: misaligned: thread 2
  // FIXED: if (i % 2 == 0) tl_atomic::store_add<4>(f + i, w);
  if (i % 2 != 0) atomicAdd((__half2 *)(h + i), v); // expect: misaligned: is not in thread 1
  // FIXED: if (i % 2 != 0) tl_atomic::store_add<2>(h + i, v);

  atomicAdd((__half2 *)h + i, v);
  atomicAdd((__half2 *)(h + (i & ~1)), v);
  atomicAdd((__half2 *)(h + i / 2 * 2), v);
  atomicAdd((__half2 *)(h + i - i % 2), v);
  atomicAdd((float4 *)(f + (i << 2)), w);
  atomicAdd((__half2 *)(h + blockIdx.x * width + 2 * threadIdx.x), v);
  atomicAdd((__half2 *)(h + i * width), v);
}

__global__ void guards(__half *h, const int *offsets, __half2 v, int n) {
  const int i = thread_number();
  if (i % 2 == 0) atomicAdd((__half2 *)(h + i), v);
  if (!(threadIdx.x & 1) && i + 1 < n) atomicAdd((__half2 *)(h + threadIdx.x), v);
  if (threadIdx.x == 0) atomicAdd((__half2 *)(h + threadIdx.x), v);
  if (threadIdx.x % 32 == 0) atomicAdd((__half2 *)(h + i), v);
  if (uintptr_t(h + i) % sizeof(__half2) == 0) atomicAdd((__half2 *)(h + i), v);
  if (offsets[i]) atomicAdd((__half2 *)(h + i), v);
  atomicAdd((__half2 *)(h + offsets[i]), v);
  atomicAdd((__half2 *)(i & 1 ? h + i - 1 : h + i), v);
  if (i % 2 != 0) atomicAdd((__half2 *)(h + i - 1), v);
  if (uintptr_t(h) % 4 != 0) atomicAdd((__half2 *)(h + 2 * i + 1), v);
  if (const bool is_low = uintptr_t(h + i) % 4 == 0; !is_low && i > 0) atomicAdd((__half2 *)(h + i - 1), v);
  atomicAdd((__half2 *)((char *)(h + i) - (size_t(h + i) & 2)), v);
  atomicAdd((__half2 *)(size_t(h + i) & ~size_t(3)), v);
  const bool is_even = (i & 1) == 0;
  if (!is_even) return;
  atomicAdd((__half2 *)(h + i), v);
}

struct Options { int mode, count; };
__global__ void modes(__half *h, __half2 v, Options options, int step, int n) {
  const int i = thread_number();
  if (options.mode == 2 && i < options.count) atomicAdd((__half2 *)(h + i), v); // expect: misaligned
  // FIXED: if (options.mode == 2 && i < options.count) tl_atomic::store_add<2>(h + i, v);
  if (step % 2 == 0) atomicAdd((__half2 *)(h + i * step), v);
  if (n == 1 && i < n) atomicAdd((__half2 *)(h + i), v);
}

__global__ void trips(__nv_bfloat16 *b, float *f, __nv_bfloat162 v, float4 w, int n) {
  for (int i = 0; i < n; ++i)
    atomicAdd((__nv_bfloat162 *)(b + i), v); // expect: misaligned: on its next trip
    // FIXED: tl_atomic::store_add<2>(b + i, v);
  for (int i = 0; i < 16; i += 2)
    atomicAdd((float4 *)&f[i], w); // expect: misaligned
    // FIXED: tl_atomic::store_add<4>(&f[i], w);
  for (float *p = f; p < f + n; p += 3)
    atomicAdd((float4 *)p, w); // expect: misaligned
    // FIXED: tl_atomic::store_add<4>(p, w);
  for (int i = thread_number(); i < n; i += blockDim.x * gridDim.x)
    atomicAdd((__nv_bfloat162 *)(b + i), v); // expect: misaligned
    // FIXED: tl_atomic::store_add<2>(b + i, v);
  for (int i = threadIdx.x; i < n; i += 2 * blockDim.x)
    atomicAdd((__nv_bfloat162 *)(b + i), v); // expect: misaligned
    // FIXED: tl_atomic::store_add<2>(b + i, v);

  for (int i = 0; i < n; i += 4) atomicAdd((float4 *)&f[i], w);
  for (int i = 0; i < 1; ++i) atomicAdd((float4 *)&f[i], w);
  for (int i = 2 * threadIdx.x; i < n; i += 2 * blockDim.x) atomicAdd((__nv_bfloat162 *)(b + i), v);
  for (int i = 0; i < n; ++i) {
    if (i & 3) continue;
    atomicAdd((float4 *)&f[i], w);
  }
  for (int i = 0; i < n; ++i) {
    atomicAdd((__nv_bfloat162 *)(b + i), v);
    ++i;
  }
}

__global__ void one_thread(__half *h, __half2 v) { atomicAdd((__half2 *)(h + threadIdx.x), v); }
__global__ void one_block(__half *h, __half2 v) { atomicAdd((__half2 *)(h + blockIdx.x + 2 * threadIdx.x), v); }
__global__ void one_row(__half *h, __half2 v) { atomicAdd((__half2 *)(h + threadIdx.y + 2 * threadIdx.x), v); }
__global__ void one_warp(__half *h, __half2 v) { atomicAdd((__half2 *)(h + threadIdx.x / 32), v); }
__global__ void __launch_bounds__(1) bounded(__half *h, __half2 v) { atomicAdd((__half2 *)(h + threadIdx.x), v); }
__global__ void even_blocks(__half *h, __half2 v) { atomicAdd((__half2 *)(h + blockIdx.x * blockDim.x), v); }
__global__ void odd_blocks(__half *h, __half2 v) {
  atomicAdd((__half2 *)(h + blockIdx.x * blockDim.x), v); // expect: misaligned
  // FIXED: tl_atomic::store_add<2>(h + blockIdx.x * blockDim.x, v);
}
__global__ void two_rows(__half *h, __half2 v) {
  atomicAdd((__half2 *)(h + threadIdx.y + 2 * threadIdx.x), v); // expect: misaligned: thread (0, 1, 0)
  // FIXED: tl_atomic::store_add<2>(h + threadIdx.y + 2 * threadIdx.x, v);
}
void launch(__half *h, __half2 v, int blocks) {
  one_thread<<<blocks, 1>>>(h, v);
  one_block<<<1, 128>>>(h, v);
  one_row<<<blocks, 128>>>(h, v);
  one_warp<<<blocks, 32>>>(h, v);
  even_blocks<<<blocks, 64>>>(h, v);
  odd_blocks<<<blocks, 33>>>(h, v);
  const dim3 block(32, 2);
  two_rows<<<blocks, block>>>(h, v);
}

struct Particle { float mass, position[4]; };
struct alignas(16) Padded { float position[4], mass; };
struct Odd { float position[4], mass; };
__global__ void records(Particle *p, Padded *padded, Odd *odd, float4 w) {
  atomicAdd((float4 *)p->position, w); // expect: misaligned
  // FIXED: tl_atomic::store_add<4>(p->position, w);
  atomicAdd((float4 *)odd[threadIdx.x].position, w); // expect: misaligned
  // FIXED: tl_atomic::store_add<4>(odd[threadIdx.x].position, w);
  atomicAdd((float4 *)padded[threadIdx.x].position, w);
  __shared__ __align__(4) __half skewed[8][33], even[8][34];
  atomicAdd((__half2 *)&skewed[threadIdx.y][2 * threadIdx.x], __half2()); // expect: misaligned
  // FIXED: tl_atomic::store_add<2>(&skewed[threadIdx.y][2 * threadIdx.x], __half2());
  atomicAdd((__half2 *)&even[threadIdx.y][2 * threadIdx.x], __half2());
}

__device__ void reduce_tile(const CUtensorMap *map, const void *tile) {
  asm volatile("cp.reduce.async.bulk.tensor.2d.global.shared::cta.add.tile.bulk_group [%0, {%1, %1}], [%2];" ::"l"(map),
               "r"(0), "r"((unsigned)__cvta_generic_to_shared(tile)) : "memory");
}
__global__ void tiles(const __grid_constant__ CUtensorMap map, int stage) {
  extern __shared__ __align__(1024) char pool[];
  __shared__ alignas(128) float tile[4][48];
  reduce_tile(&map, pool + 64); // expect: misaligned (no fix): aligned to 128 bytes
  reduce_tile(&map, pool + 4096 * stage + 16); // expect: misaligned (no fix)
  reduce_tile(&map, tile[1]); // expect: misaligned (no fix)
  reduce_tile(&map, pool + 4096 * stage + 128);
  reduce_tile(&map, tile[2]);
  reduce_tile(&map, pool + stage);
}
