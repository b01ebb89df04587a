// RUN: %python %S/../check.py %s %t --arch=sm_90a
#include <cstdint>
#include <cuda.h>
#include <cuda/ptx>
#include <cuda_bf16.h>
#include <cuda_fp16.h>

template <class Op> __device__ void reduce(Op op, const CUtensorMap &map, const void *tile) {
  const int32_t at[1] = {0};
  cuda::ptx::cp_reduce_async_bulk_tensor(cuda::ptx::space_global, cuda::ptx::space_shared, op, &map, at, tile);
}
using cuda::ptx::op_add;
using cuda::ptx::op_max;

__global__ void by_tile(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) unsigned char raw[1024], bytes[128], staged[128];
  reduce(op_add, map, (int16_t *)raw); // expect: tma-dtype (no fix): does not support int16 (the tile's element type)
  reduce(op_add, map, (int64_t *)raw); // expect: tma-dtype (no fix): it accepts float16, bfloat16, float32, int32, uint32, uint64
  reduce(op_add, map, (double *)raw); // expect: tma-dtype (no fix): outside the documented set, although it ran on an H100
  reduce(op_max, map, (float *)raw); // expect: tma-dtype (no fix): max does not support float32
  bytes[threadIdx.x] = 1;
  reduce(op_add, map, bytes); // expect: tma-dtype (no fix): uint8

  reduce(op_add, map, (float *)raw);
  reduce(op_add, map, (uint64_t *)raw);
  reduce(op_add, map, (__nv_bfloat162 *)raw);
  reduce(op_max, map, (int64_t *)raw);
  reduce(op_add, map, raw + 128);
  ((__half *)staged)[threadIdx.x] = __half(1);
  reduce(op_add, map, staged);
}

CUtensorMap encode(CUtensorMapDataType type) {
  CUtensorMap map;
  cuTensorMapEncodeTiled(&map, type, 1, nullptr, nullptr, nullptr, nullptr, nullptr, CU_TENSOR_MAP_INTERLEAVE_NONE, // note: gets its type here
                         CU_TENSOR_MAP_SWIZZLE_NONE, CU_TENSOR_MAP_L2_PROMOTION_NONE, CU_TENSOR_MAP_FLOAT_OOB_FILL_NONE);
  return map;
}

// The tile only stores the bits of bfloat16 values.
__global__ void carrier(const __grid_constant__ CUtensorMap map) {
  __shared__ alignas(128) uint16_t tile[64];
  reduce(op_add, map, tile);
}

struct Maps { CUtensorMap load, store; };
__global__ void by_descriptor(const __grid_constant__ Maps maps) {
  __shared__ alignas(128) __half tile[64];
  reduce(op_add, maps.store, tile); // expect: tma-dtype (no fix): uint16 (the type given to cuTensorMapEncodeTiled)
}

void launch(const Maps &maps) { by_descriptor<<<1, 32>>>(maps); }
void host() {
  carrier<<<1, 32>>>(encode(CU_TENSOR_MAP_DATA_TYPE_BFLOAT16));
  Maps maps;
  maps.load = encode(CU_TENSOR_MAP_DATA_TYPE_FLOAT16);
  maps.store = encode(CU_TENSOR_MAP_DATA_TYPE_UINT16);
  launch(maps);
}
