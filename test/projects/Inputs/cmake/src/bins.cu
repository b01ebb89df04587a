#include "count.cuh"

static_assert(sizeof(NAME) == 4, "the macro keeps its quotes");

__global__ void bins(BIN *bin, const int *key, std::int64_t *total) {
  atomicAdd(&bin[key[threadIdx.x]], 1); // planted: unsupported-dtype
  count(total);
}
