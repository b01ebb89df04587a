// The other libraries' real headers, where they are on the include path.
#pragma once

#include "measure.cuh"
#include "random_updates.cuh"

#include <cuda/atomic>

template <class T> __device__ auto ref(T *p) {
  return cuda::atomic_ref<T, cuda::thread_scope_device>(*p);
}

/// The same cell, as a framework's own half and bf16 classes.
template <class Half, class BFloat16, class T> __device__ auto *wrapped(T *p) {
  using type = std::conditional_t<
      std::is_same_v<T, __half>, Half,
      std::conditional_t<std::is_same_v<T, __nv_bfloat16>, BFloat16, T>>;
  return reinterpret_cast<type *>(p);
}

/// The usual hand-written min or max: a loop that starts from a plain load, and
/// leaves as soon as its value loses.
template <bool Max, class T> __device__ void early_exit(T *p, T value) {
  using word = std::conditional_t<sizeof(T) == 8, unsigned long long, unsigned>;
  const unsigned offset = reinterpret_cast<uintptr_t>(p) % 4;
  auto *at = reinterpret_cast<word *>(reinterpret_cast<char *>(p) - offset);
  const word mask = ~word{0} >> 8 * (sizeof(word) - sizeof(T)) << 8 * offset;
  word bits = 0;
  memcpy(&bits, &value, sizeof(T));
  for (word seen = *at;;) {
    const word shifted = seen >> 8 * offset;
    T old;
    memcpy(static_cast<void *>(&old), &shifted, sizeof(T));
    if (Max ? old >= value : old <= value)
      return;
    const word found = atomicCAS(at, seen, (seen & ~mask) | bits << 8 * offset);
    if (found == seen)
      return;
    seen = found;
  }
}

/// The other one: an integer min or max, chosen by the sign bit.
template <bool Max> struct by_sign_bit {
  template <class T> __device__ void operator()(const update<T, 1> &u) const {
    using word = std::conditional_t<sizeof(T) == 8, long long, int>;
    using unsigned_word = std::make_unsigned_t<word>;
    const T value = u.value();
    word bits;
    memcpy(&bits, &value, sizeof(T));
    auto *forward = reinterpret_cast<word *>(u.at());
    auto *reverse = reinterpret_cast<unsigned_word *>(u.at());
    if (bits >= 0)
      Max ? atomicMax(forward, bits) : atomicMin(forward, bits);
    else
      Max ? atomicMin(reverse, unsigned_word(bits))
          : atomicMax(reverse, unsigned_word(bits));
  }
};

template <bool Max> struct by_atomic_ref {
  template <class T> __device__ void operator()(const update<T, 1> &u) const {
    Max ? ref(u.at()).fetch_max(u.value(), cuda::memory_order_relaxed)
        : ref(u.at()).fetch_min(u.value(), cuda::memory_order_relaxed);
  }
};

// A contender is a statement about `u`, an update.
#define CONTENDER(NAME, ...)                                                   \
  .add(NAME, [] __device__(const update_type &u) { __VA_ARGS__; })
#define OURS(...) CONTENDER("tl_atomic", __VA_ARGS__)
#define BUILT_IN(...) CONTENDER("built-in", __VA_ARGS__)
#define ATOMIC_REF(...) CONTENDER("atomic_ref", __VA_ARGS__)

#if __has_include(<ATen/native/cuda/KernelUtils.cuh>)
#include <ATen/native/cuda/KernelUtils.cuh>
template <class T> __device__ auto *for_torch(T *p) {
  return wrapped<c10::Half, c10::BFloat16>(p);
}
#define PYTORCH(...) CONTENDER("gpuAtomic", __VA_ARGS__)
#define PYTORCH_FAST(...) CONTENDER("fastAtomicAdd", __VA_ARGS__)
#else
#define PYTORCH(...)
#define PYTORCH_FAST(...)
#endif

#if __has_include(<tl_templates/cuda/atomic.h>)
#include <tl_templates/cuda/atomic.h>
template <class T> __device__ auto *for_tilelang(T *p) {
  return wrapped<cutlass::half_t, cutlass::bfloat16_t>(p);
}
#define TILELANG(...) CONTENDER("TileLang", __VA_ARGS__)
#else
#define TILELANG(...)
#endif
