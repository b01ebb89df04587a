// Inputs/scatter.cuh before and after `tl-atomic --fix`. run.py puts the fixed
// copy on the include path if the command is built.
#pragma once

#include "measure.cuh"

#if __has_include(<scatter.fixed.cuh>)

// First, so that the kernels' own includes do nothing inside the namespaces.
#include <cuda_fp16.h>
#include <tl_atomic/atomic.cuh>

namespace before {
#include "Inputs/scatter.cuh"
}
namespace after {
#include <scatter.fixed.cuh>
}

template <rule Rule> __global__ void fill(unsigned *keys, float *values) {
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  keys[i] = hash(i + 1);
  values[i] = static_cast<float>(value_of<Rule, float>(hash(keys[i]), 0));
}

/// Each key names a row of `Columns` cells, which `Threads` threads update.
template <rule Rule, unsigned Columns, unsigned Threads>
__global__ void scatter_oracle(int *cells, unsigned rows, const unsigned *keys,
                               const float *values) {
  constexpr unsigned lanes = Columns / Threads;
  const unsigned i = blockIdx.x * blockDim.x + threadIdx.x;
  int *to = cells + keys[i / Threads] % rows * Columns + i % Threads * lanes;
  for (unsigned lane = 0; lane < lanes; ++lane)
    combine<Rule>(to + lane, static_cast<int>(values[i * lanes + lane]));
}

template <class T>
using scatter_kernel = void (*)(T *, unsigned, const unsigned *, const float *);

template <class T>
void launch_scatter(scatter_kernel<T> kernel, unsigned threads, void *cells,
                    unsigned rows, const unsigned *keys, const float *values) {
  kernel<<<threads / block_size, block_size>>>(static_cast<T *>(cells), rows,
                                               keys, values);
}

template <rule Rule, unsigned Columns, unsigned Threads, class T>
void time_scatter(stopwatch &watch, const char *name, scatter_kernel<T> faulty,
                  scatter_kernel<T> fixed) {
  constexpr unsigned lanes = Columns / Threads;
  const device_array<unsigned> keys(lanes * all_updates);
  const device_array<float> values(lanes * all_updates);
  fill<Rule><<<lanes * all_updates / block_size, block_size>>>(keys.data(),
                                                               values.data());
  const auto launcher_of = [&](auto kernel) -> launcher {
    return [&, kernel](void *cells, unsigned slots, unsigned updates) {
      launch_scatter(kernel, updates, cells, slots / Threads, keys.data(),
                     values.data());
    };
  };
  watch.run<T>({name,
                {all_updates, 4096, 64},
                [](unsigned slots) { return slots * lanes; },
                launcher_of(scatter_oracle<Rule, Columns, Threads>),
                {{"tl_atomic", launcher_of(fixed)},
                 {"before --fix", launcher_of(faulty)}}});
}

inline void time_fixed_kernels(stopwatch &watch) {
  time_scatter<rule::sum, 64, 32>(watch, "scatter-add after --fix",
                                  before::embedding_backward,
                                  after::embedding_backward);
  time_scatter<rule::max, 1, 1>(watch, "scatter-max after --fix",
                                before::scatter_max, after::scatter_max);
}

#else
inline void time_fixed_kernels(stopwatch & /*watch*/) {}
#endif
