// The epilogue of a split-K product: every block adds a tile of its own, from
// shared memory, into the output. Here a slot is an element of the output.
#pragma once

#include "measure.cuh"

#include <tl_atomic/bulk.cuh>

constexpr unsigned tile_size = 4096;

enum class flush { oracle, built_in, vector, bulk };

template <flush How, class T>
__global__ void epilogue(T *output, unsigned size) {
  alignas(128) __shared__ unsigned char bytes[tile_size * sizeof(T)];
  T *tile = reinterpret_cast<T *>(bytes);
  const unsigned random = hash(blockIdx.x * blockDim.x + threadIdx.x);
  for (unsigned i = 0; i < tile_size / block_size; ++i)
    tile[i * block_size + threadIdx.x] =
        static_cast<T>(random >> i & 1 ? 1 : -1);
  if constexpr (How == flush::bulk)
    tl_atomic::bulk_fence();
  __syncthreads();

  output += blockIdx.x * tile_size % size;
  if constexpr (How == flush::bulk) {
    if (threadIdx.x == 0) {
      tl_atomic::bulk_reduce<tl_atomic::bulk_op::add>(output, tile, tile_size);
      tl_atomic::bulk_wait_read();
    }
  } else {
    constexpr unsigned lanes = (How == flush::vector ? 16 : 4) / sizeof(T);
    for (unsigned i = threadIdx.x * lanes; i < tile_size;
         i += block_size * lanes) {
      if constexpr (How == flush::vector)
        tl_atomic::store_add<lanes>(output + i, tile + i);
      else if constexpr (std::is_same_v<T, __half>)
        atomicAdd(reinterpret_cast<__half2 *>(output + i),
                  *reinterpret_cast<const __half2 *>(tile + i));
      else
        atomicAdd(output + i, tile[i]);
    }
  }
}

/// Eight elements for each update of the other cases.
template <flush How, class T>
void launch_epilogue(void *output, unsigned size, unsigned updates) {
  epilogue<How>
      <<<8 * updates / tile_size, block_size>>>(static_cast<T *>(output), size);
}

template <class T>
void time_epilogue(stopwatch &watch, const std::string &type) {
  watch.run<T>({type + " split-K epilogue",
                {all_updates, tile_size},
                [](unsigned size) { return size; },
                launch_epilogue<flush::oracle, int>,
                {{"tl_atomic", launch_epilogue<flush::vector, T>},
                 {"bulk_reduce", launch_epilogue<flush::bulk, T>},
                 {"built-in", launch_epilogue<flush::built_in, T>}}});
}
