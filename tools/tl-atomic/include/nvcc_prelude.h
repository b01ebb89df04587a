//===- nvcc_prelude.h - What nvcc includes by itself ------------*- C++ -*-===//

// NOLINTBEGIN: the names are nvcc's.

// The wrapper reads headers that nvcc does not, and they use these names, which
// builds often define: -DN=1024.
// clang-format off
#define TL_ATOMIC_TEXT(text) #text
#define TL_ATOMIC_PRAGMA(pragma, name) _Pragma(TL_ATOMIC_TEXT(pragma(name)))
#define TL_ATOMIC_EACH_NAME(pragma) \
  TL_ATOMIC_PRAGMA(pragma, "N") TL_ATOMIC_PRAGMA(pragma, "V") \
  TL_ATOMIC_PRAGMA(pragma, "X") TL_ATOMIC_PRAGMA(pragma, "Y") \
  TL_ATOMIC_PRAGMA(pragma, "X1") TL_ATOMIC_PRAGMA(pragma, "X2") \
  TL_ATOMIC_PRAGMA(pragma, "Width") TL_ATOMIC_PRAGMA(pragma, "Height") \
  TL_ATOMIC_PRAGMA(pragma, "Depth") TL_ATOMIC_PRAGMA(pragma, "Pitch") \
  TL_ATOMIC_PRAGMA(pragma, "Flags") TL_ATOMIC_PRAGMA(pragma, "Format")
// clang-format on
TL_ATOMIC_EACH_NAME(push_macro)
#undef N
#undef V
#undef X
#undef Y
#undef X1
#undef X2
#undef Width
#undef Height
#undef Depth
#undef Pitch
#undef Flags
#undef Format
// CUDA 13.1 expects this of the wrapper, and Clang 22.1.0's lacks it.
#include <features.h>
#if __GLIBC__ * 100 + __GLIBC_MINOR__ >= 242
#define _NV_RSQRT_SPECIFIER noexcept(true)
#else
#define _NV_RSQRT_SPECIFIER
#endif
#include <__clang_cuda_runtime_wrapper.h>
TL_ATOMIC_EACH_NAME(pop_macro)
#undef TL_ATOMIC_EACH_NAME
#undef TL_ATOMIC_PRAGMA
#undef TL_ATOMIC_TEXT

#undef __CUDACC__
#define __CUDACC__ 1

#ifndef __CUDACC_VER_MAJOR__
#define __CUDACC_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDACC_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif
#ifndef __CUDACC_VER_BUILD__
#define __CUDACC_VER_BUILD__ 0
#endif
#ifndef __CUDA_API_VER_MAJOR__
#define __CUDA_API_VER_MAJOR__ (CUDA_VERSION / 1000)
#define __CUDA_API_VER_MINOR__ (CUDA_VERSION % 1000 / 10)
#endif

// nvcc's cuda_runtime.h brings these in, and code relies on it.
#include <assert.h>
#include <limits.h>
#include <math.h>
#include <new>
#include <stddef.h>
#include <stdio.h>
#include <time.h>

// The toolkit's headers for the newer targets. Clang has its own copy of most
// of sm_90_rt.h, so only the rest of that is declared, further down.
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#if __has_include(<crt/sm_100_rt.h>)
#include <crt/sm_100_rt.h>
#endif
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

#if CUDA_VERSION >= 12020 && (!defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 900)
template <bool, class T> struct __tl_atomic_only_if {};
template <class T> struct __tl_atomic_only_if<true, T> {
  typedef T type;
};
#define TL_ATOMIC_WIDE(name, ...)                                              \
  template <class T>                                                           \
  __device__                                                                   \
      typename __tl_atomic_only_if<sizeof(T) == 16 && __alignof(T) >= 16 &&    \
                                       __is_trivially_copyable(T),             \
                                   T>::type                                    \
      name(T *, __VA_ARGS__);
TL_ATOMIC_WIDE(atomicCAS, T, T)
TL_ATOMIC_WIDE(atomicCAS_block, T, T)
TL_ATOMIC_WIDE(atomicCAS_system, T, T)
TL_ATOMIC_WIDE(atomicExch, T)
TL_ATOMIC_WIDE(atomicExch_block, T)
TL_ATOMIC_WIDE(atomicExch_system, T)
#undef TL_ATOMIC_WIDE
#endif

#if !defined(__CUDA_ARCH__) || __CUDA_ARCH__ >= 800
__device__ int __reduce_add_sync(unsigned, int);
#endif

// Host code has min and max too.
#define TL_ATOMIC_EXTREMES(result, left, right)                                \
  __host__ result min(left, right);                                            \
  __host__ result max(left, right);
#define TL_ATOMIC_FAMILY(narrow, wide)                                         \
  TL_ATOMIC_EXTREMES(narrow, narrow, narrow)                                   \
  TL_ATOMIC_EXTREMES(wide, narrow, wide)                                       \
  TL_ATOMIC_EXTREMES(wide, wide, narrow)                                       \
  TL_ATOMIC_EXTREMES(wide, wide, wide)
TL_ATOMIC_FAMILY(int, unsigned)
TL_ATOMIC_FAMILY(long, unsigned long)
TL_ATOMIC_FAMILY(long long, unsigned long long)
TL_ATOMIC_FAMILY(float, double)
#undef TL_ATOMIC_FAMILY
#undef TL_ATOMIC_EXTREMES

#if CUDA_VERSION >= 12080
enum {
  __NV_ATOMIC_RELAXED,
  __NV_ATOMIC_CONSUME,
  __NV_ATOMIC_ACQUIRE,
  __NV_ATOMIC_RELEASE,
  __NV_ATOMIC_ACQ_REL,
  __NV_ATOMIC_SEQ_CST
};
enum {
  __NV_THREAD_SCOPE_THREAD,
  __NV_THREAD_SCOPE_BLOCK,
  __NV_THREAD_SCOPE_CLUSTER,
  __NV_THREAD_SCOPE_DEVICE,
  __NV_THREAD_SCOPE_SYSTEM
};
#endif

// NOLINTEND
