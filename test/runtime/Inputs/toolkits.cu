// What depends on the toolkit's release: each algorithm, each conversion, and
// each bulk instruction.

#include "every_operation.cuh"

SCALAR(short);
SCALAR(long);
SCALAR(__nv_bfloat16);
SCALAR(float);
LANES(__half);
COMPOSITE(__nv_bfloat162);
COMPOSITE(__nv_fp8x4_e4m3);
COMPOSITE(float4);

template <class... Cell> __global__ void convert(char *p) {
  const auto assign = [&](auto value) {
    (ta::store(reinterpret_cast<Cell *>(p += 8), value), ...);
  };
  (assign(ta::load(reinterpret_cast<Cell *>(p))), ...);
}
template __global__ void convert<long, unsigned, __nv_fp8_e4m3, __nv_fp8_e5m2,
                                 __half, __nv_bfloat16, float, double>(char *);

template <ta::bulk_op Op, class... Cell> __device__ void reduce(void *p) {
  alignas(128) __shared__ char tile[128];
  (ta::bulk_reduce<Op>(static_cast<Cell *>(p), reinterpret_cast<Cell *>(tile),
                       16 / sizeof(Cell)),
   ...);
#if __CUDA_ARCH__ >= 900
  const auto reduce_at = [&](const auto &origin) {
    using map = ta::tensor_map<Op, int, sizeof(origin) / sizeof(int)>;
    ta::bulk_reduce(*static_cast<map *>(p), reinterpret_cast<int *>(tile),
                    origin);
  };
  const int one[1] = {}, two[2] = {}, three[3] = {}, four[4] = {}, five[5] = {};
  reduce_at(one);
  reduce_at(two);
  reduce_at(three);
  reduce_at(four);
  reduce_at(five);
#endif
}

__global__ void every_bulk(void *p) {
  using op = ta::bulk_op;
  ta::bulk_fence();
  reduce<op::add, int, long, __half, __nv_bfloat16, float, double>(p);
  reduce<op::min, int, unsigned, long, unsigned long, __half, __nv_bfloat16>(p);
  reduce<op::max, int, unsigned, long, unsigned long, __half, __nv_bfloat16>(p);
  reduce<op::bit_and, int, long>(p);
  reduce<op::bit_or, int, long>(p);
  reduce<op::bit_xor, int, long>(p);
  ta::bulk_wait_read<1>();
  ta::bulk_wait();
}
