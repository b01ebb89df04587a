// One kernel for each kind of silent fault. Run with a kernel's name, this prints
// "right", "wrong", "hangs" or the launch's error.
//
// tl-atomic --fix --unsafe-fixes mends most. BY_HAND selects what the message
// advises for the kinds that have no fix.
#include <chrono>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <cuda.h>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <string>
#include <thread>

using ull = unsigned long long;

__global__ void signed_as_unsigned(int64_t *p, int64_t v) { atomicMin((ull *)p, (ull)v); }
__global__ void signed_in_ptx(int *p, int v) { asm volatile("red.global.max.u32 [%0], %1;" ::"l"(p), "r"(v)); }
__global__ void float_as_int(float *p, float v) { atomicMax((int *)p, __float_as_int(v)); }
__global__ void negative_zero(float *p, float v) {
  if (v >= 0)
    atomicMax((int *)p, __float_as_int(v));
  else
    atomicMin((unsigned *)p, __float_as_uint(v));
}
__global__ void reinterpreted(__half *p, float v) {
  alignas(8) float pair[2] = {v, v};
  atomicAdd((__half2 *)p, *(__half2 *)pair);
}
__global__ void truncated(int *p, float v) { atomicAdd(p, v); }
__global__ void other_arithmetic(float *p, float v) { atomicAdd((int *)p, __float_as_int(v)); }
__global__ void too_wide(int16_t *p, int16_t v) { atomicAdd((int *)p, v); }
__global__ void too_narrow(int64_t *p, int v) { atomicAdd((int *)p, v); }
__global__ void odd_offset(__half *p, float v) { atomicAdd((__half2 *)(p + 1), __float2half2_rn(v)); }

__device__ __noinline__ void add4(float4 *p, float v) { atomicAdd(p, make_float4(v, v, v, v)); }
__global__ void vector_on_shared(float *p, float v) {
  __shared__ float4 sum;
  sum = make_float4(*p, 0, 0, 0);
  add4(v > 0 ? &sum : (float4 *)p, v);
  __syncthreads();
  *p = sum.x;
}

struct Bucket { int count, other; };
__global__ void local_copy(Bucket *p, int v) {
#ifdef BY_HAND
  Bucket &bucket = *p;
#else
  Bucket bucket = *p;
#endif
  atomicAdd(&bucket.count, v);
}

__global__ void nan_spin(float *p, float v) {
  float old = *p, assumed;
  do {
    assumed = old;
    old = __int_as_float(atomicCAS((int *)p, __float_as_int(assumed), __float_as_int(assumed * v)));
  } while (old != assumed);
}

__global__ void sign_spill(int16_t *p, int16_t v) {
  unsigned *word = (unsigned *)(uintptr_t(p) & ~uintptr_t(3)), old = *word, assumed;
  const unsigned shift = (uintptr_t(p) & 2) * 8;
  do {
    assumed = old;
    const int16_t sum = int16_t(old >> shift) + v;
    old = atomicCAS(word, assumed, (old & ~(0xffffu << shift)) | (sum << shift));
  } while (old != assumed);
}

__global__ void carry_spill(uint8_t *p, uint8_t v) {
  unsigned *word = (unsigned *)(uintptr_t(p) & ~uintptr_t(3)), old = *word, assumed;
  const unsigned shift = (uintptr_t(p) & 3) * 8;
  do {
    assumed = old;
    old = atomicCAS(word, assumed, (old & ~(0xffu << shift)) | (((old >> shift & 0xff) + v) << shift));
  } while (old != assumed);
}

#ifdef BY_HAND
using Tile = int32_t;
constexpr CUtensorMapDataType TileType = CU_TENSOR_MAP_DATA_TYPE_INT32;
constexpr unsigned BulkOffset = 0;
#else
using Tile = uint16_t;
constexpr CUtensorMapDataType TileType = CU_TENSOR_MAP_DATA_TYPE_UINT16;
constexpr unsigned BulkOffset = 1;
#endif

__global__ void tensor_type(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) Tile tile[64];
  for (Tile &element : tile)
    element = 3;
  asm volatile("fence.proxy.async.shared::cta;"
               "cp.reduce.async.bulk.tensor.1d.global.shared::cta.add.bulk_group [%0, {0}], [%1];"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(&map),
               "r"(unsigned(__cvta_generic_to_shared(tile))) : "memory");
}

__global__ void bulk_offset(float *p, float v) {
  __shared__ alignas(16) float tile[4];
  for (float &element : tile)
    element = v;
  asm volatile("fence.proxy.async.shared::cta;"
               "cp.reduce.async.bulk.global.shared::cta.bulk_group.add.f32 [%0], [%1], 16;"
               "cp.async.bulk.commit_group; cp.async.bulk.wait_group 0;" ::"l"(p + BulkOffset),
               "r"(unsigned(__cvta_generic_to_shared(tile))) : "memory");
}

template <class T> struct Pair { T first, second; };

// Starts `launch` on two elements, and compares both afterwards.
template <class T, class Launch> int run(Pair<T> cells, Pair<T> wanted, Launch launch) {
  T *device;
  if (cudaMalloc(&device, 1024) || cudaMemset(device, 0, 1024) ||
      cudaMemcpy(device, &cells, sizeof cells, cudaMemcpyDefault))
    return 1;
  launch(device);
  for (int waits = 0; cudaStreamQuery(nullptr) == cudaErrorNotReady; ++waits) {
    if (waits == 300) {
      puts("hangs");
      fflush(stdout);
      _Exit(0);
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  if (const cudaError_t error = cudaMemcpy(&cells, device, sizeof cells, cudaMemcpyDefault))
    puts(cudaGetErrorName(error));
  else
    puts(memcmp(&cells, &wanted, sizeof cells) ? "wrong" : "right");
  return 0;
}

template <class T, class V> int run(void (*kernel)(T *, V), Pair<T> cells, double value, Pair<T> wanted) {
  return run(cells, wanted, [&](T *p) { kernel<<<1, 1>>>(p, V(value)); });
}

void launch_tensor(Tile *p) {
  void *entry = nullptr;
  cudaGetDriverEntryPointByVersion("cuTensorMapEncodeTiled", &entry, 12000, cudaEnableDefault);
  CUtensorMap map;
  const cuuint64_t size = 64, stride = 0;
  const cuuint32_t box = 64, step = 1;
  if (reinterpret_cast<decltype(&cuTensorMapEncodeTiled)>(entry)(
          &map, TileType, 1, p, &size, &stride, &box, &step, CU_TENSOR_MAP_INTERLEAVE_NONE,
          CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE))
    exit(1);
  tensor_type<<<1, 1>>>(map);
}

int main(int, char **argv) {
  const std::string name = argv[1];
#define CASE(kernel, ...) if (name == #kernel) return run(kernel, __VA_ARGS__)
  CASE(signed_as_unsigned, {5, 0}, -7, {-7, 0});
  CASE(signed_in_ptx, {5, 0}, -7, {5, 0});
  CASE(float_as_int, {-5, 0}, -2, {-2, 0});
  CASE(negative_zero, {-5, 0}, -0.0, {-0.0f, 0});
  CASE(reinterpreted, {1, 2}, 3, {4, 5});
  CASE(truncated, {1, 0}, 0.9999, {2, 0});
  CASE(other_arithmetic, {1, 0}, 2, {3, 0});
  CASE(too_wide, {0, 9}, -1, {-1, 9});
  CASE(too_narrow, {0xffffffff, 0}, 1, {0x100000000, 0});
  CASE(odd_offset, {1, 2}, 3, {1, 5});
  CASE(vector_on_shared, {1, 0}, 2, {3, 0});
  CASE(local_copy, {{1, 0}, {}}, 2, {{3, 0}, {}});
  const float nan = __builtin_nanf("0x3fffff"); // The one that GPUs produce.
  CASE(nan_spin, {nan, 0}, 2, {nan, 0});
  CASE(sign_spill, {0, 9}, -1, {-1, 9});
  CASE(carry_spill, {255, 8}, 1, {0, 8});
  CASE(bulk_offset, {1, 2}, 3, {4, 5});
  if (name == "tensor_type")
    return run<Tile>({1, 2}, {4, 5}, launch_tensor);
  return 1;
}
