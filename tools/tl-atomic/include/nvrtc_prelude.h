//===- nvrtc_prelude.h - What NVRTC declares by itself ----------*- C++ -*-===//

// NVRTC has no host compiler and no host headers. It has the toolkit's device
// headers built in, as they read with __CUDACC_RTC__. TL_ATOMIC_NVRTC names
// Clang's header for threadIdx and its like.

// NOLINTBEGIN: the names are NVRTC's.

#undef __clang__
#undef __clang_major__
#undef __clang_minor__
#undef __clang_patchlevel__
#undef __clang_version__
#undef __llvm__
#undef __CUDA__
#undef __NVPTX__
#undef __PTX__
#undef __GNUC__
#undef __GNUC_MINOR__
#undef __GNUC_PATCHLEVEL__
#undef __GNUG__
#undef __VERSION__
#undef __linux
#undef __linux__
#undef __gnu_linux__
#undef __unix
#undef __unix__
#undef __x86_64
#undef __x86_64__
#undef __amd64
#undef __amd64__
#undef __aarch64__
#undef __ELF__
#undef _LP64
#undef _GNU_SOURCE
#undef __SIZEOF_INT128__

#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __EDG__ 1
#define __NV_BUILTIN_INITIALIZER_LIST 1
#define __NV_BUILTIN_MOVE_FORWARD 1
#define CUDART_VERSION (__CUDACC_VER_MAJOR__ * 1000 + __CUDACC_VER_MINOR__ * 10)
#define NULL 0
// libcu++ would spell it with a cast, which is no constant to Clang.
#define offsetof __builtin_offsetof
// An older libcu++ would add overloads to <string.h> by one of Clang's
// attributes.
#define _STRING_H_CPLUSPLUS_98_CONFORMANCE_
#define va_start __builtin_va_start
#define va_arg __builtin_va_arg
#define va_end __builtin_va_end

typedef unsigned long size_t;
typedef long ptrdiff_t;
typedef long clock_t;
typedef __builtin_va_list va_list;

#define __CUDA_RUNTIME_H__
#define __DEVICE_LAUNCH_PARAMETERS_H__
#define __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__
#define __THROW
#define _CRTIMP
#define _ACRTIMP
#include <crt/host_config.h>
#include <crt/host_defines.h>

#include <builtin_types.h>
#include <driver_types.h>
#include <library_types.h>
#include <nv/target>
#include <vector_functions.h>
#include <vector_functions.hpp>

#include TL_ATOMIC_NVRTC
#include <crt/device_functions.h>

// Clang declares operator new for each side apart, and this header for both.
#pragma push_macro("__host__")
#undef __host__
#define __host__
#include <crt/common_functions.h>
#pragma pop_macro("__host__")
#undef __CUDA_INCLUDE_COMPILER_INTERNAL_HEADERS__

namespace std {
template <class T>
__device__ constexpr __remove_reference_t(T) &&move(T &&value) noexcept {
  return static_cast<__remove_reference_t(T) &&>(value);
}
template <class T>
__device__ constexpr T &&forward(__remove_reference_t(T) &value) noexcept {
  return static_cast<T &&>(value);
}
template <class T>
__device__ constexpr T &&forward(__remove_reference_t(T) &&value) noexcept {
  return static_cast<T &&>(value);
}
template <class T> class initializer_list {
  const T *first = nullptr;
  size_t count = 0;

public:
  typedef T value_type;
  constexpr initializer_list() = default;
  __device__ constexpr size_t size() const { return count; }
  __device__ constexpr const T *begin() const { return first; }
  __device__ constexpr const T *end() const { return first + count; }
};
} // namespace std

// NOLINTEND
