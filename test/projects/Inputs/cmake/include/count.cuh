#pragma once

#include <cstdint>

inline __device__ void count(std::int64_t *total) {
  atomicAdd(total, 1); // planted: unsupported-dtype
}
