// The other libraries' real headers, where they are on the include path.
#pragma once

#include "measure.cuh"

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
