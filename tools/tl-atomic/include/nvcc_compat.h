//===- nvcc_compat.h - What nvcc declares and Clang does not ----*- C++ -*-===//

// Included before every unit, in place of Clang's CUDA wrapper. The result is
// only analysed and never compiled, so declarations are enough.

#ifndef TL_ATOMIC_NVCC_COMPAT_H
#define TL_ATOMIC_NVCC_COMPAT_H

#pragma clang system_header

// NOLINTBEGIN: the names are nvcc's.

// Clang's texture reads would be a third of all that it includes by itself.
#define __CLANG_CUDA_TEXTURE_INTRINSICS_H__
template <class... T>
__attribute__((device)) void __nv_tex_surf_handler(const char *, T...);

#ifdef TL_ATOMIC_NVRTC
#include "nvrtc_prelude.h"
#else
#include "nvcc_prelude.h"
#endif

// A value's type is not deduced, so that it converts as it would in a call.
template <class T> struct __tl_atomic_value_of {
  typedef __remove_cv(T) type;
};
#define TL_ATOMIC_VALUE typename __tl_atomic_value_of<T>::type

// Loads and stores with a cache hint. Clang has some, for some types.
template <class T> __device__ T __ldca(const T *);
template <class T> __device__ T __ldcg(const T *);
template <class T> __device__ T __ldcs(const T *);
template <class T> __device__ T __ldcv(const T *);
template <class T> __device__ T __ldlu(const T *);
template <class T> __device__ void __stcg(T *, TL_ATOMIC_VALUE);
template <class T> __device__ void __stcs(T *, TL_ATOMIC_VALUE);
template <class T> __device__ void __stwb(T *, TL_ATOMIC_VALUE);
template <class T> __device__ void __stwt(T *, TL_ATOMIC_VALUE);

#if CUDART_VERSION >= 12080
#define __CUDACC_DEVICE_ATOMIC_BUILTINS__ 1

#define TL_ATOMIC_BUILTIN(result, name, ...)                                   \
  template <class T>                                                           \
  __device__ result __nv_atomic_##name(T *, __VA_ARGS__,                       \
                                       int = __NV_THREAD_SCOPE_SYSTEM);
#define TL_ATOMIC_UPDATE(name)                                                 \
  TL_ATOMIC_BUILTIN(void, name, TL_ATOMIC_VALUE, int)                          \
  TL_ATOMIC_BUILTIN(TL_ATOMIC_VALUE, fetch_##name, TL_ATOMIC_VALUE, int)
TL_ATOMIC_UPDATE(add)
TL_ATOMIC_UPDATE(sub)
TL_ATOMIC_UPDATE(min)
TL_ATOMIC_UPDATE(max)
TL_ATOMIC_UPDATE(and)
TL_ATOMIC_UPDATE(or)
TL_ATOMIC_UPDATE(xor)
TL_ATOMIC_BUILTIN(void, load, TL_ATOMIC_VALUE *, int)
TL_ATOMIC_BUILTIN(TL_ATOMIC_VALUE, load_n, int)
TL_ATOMIC_BUILTIN(void, store, const TL_ATOMIC_VALUE *, int)
TL_ATOMIC_BUILTIN(void, store_n, TL_ATOMIC_VALUE, int)
TL_ATOMIC_BUILTIN(void, exchange, const TL_ATOMIC_VALUE *, TL_ATOMIC_VALUE *,
                  int)
TL_ATOMIC_BUILTIN(TL_ATOMIC_VALUE, exchange_n, TL_ATOMIC_VALUE, int)
TL_ATOMIC_BUILTIN(bool, compare_exchange, TL_ATOMIC_VALUE *,
                  const TL_ATOMIC_VALUE *, bool, int, int)
TL_ATOMIC_BUILTIN(bool, compare_exchange_n, TL_ATOMIC_VALUE *, TL_ATOMIC_VALUE,
                  bool, int, int)
__device__ void __nv_atomic_thread_fence(int, int = __NV_THREAD_SCOPE_SYSTEM);
#undef TL_ATOMIC_UPDATE
#undef TL_ATOMIC_BUILTIN
#endif
#undef TL_ATOMIC_VALUE

__device__ void *__nv_aligned_device_malloc(size_t, size_t);

// Cooperative groups offers clusters to other compilers only on request.
#define _CG_CLUSTER_INTRINSICS_AVAILABLE

// To Clang, an extended lambda is like any other.
#define __nv_is_extended_device_lambda_closure_type(...) false
#define __nv_is_extended_device_lambda_with_preserved_return_type(...) false
#define __nv_is_extended_host_device_lambda_closure_type(...) false

// The repairs of a second parse put these in. The first wraps each operand of
// arithmetic on a void pointer, which GNU C counts in bytes.
template <class T> struct __tl_atomic_byte_pointer {
  __host__ __device__ operator T *() const;
  template <class U> __host__ __device__ explicit operator U() const;
  template <class U> __host__ __device__ T *operator+(U) const;
  template <class U> __host__ __device__ T *operator-(U) const;
  template <class U>
  __host__ __device__ long operator-(__tl_atomic_byte_pointer<U>) const;
  template <class U> __host__ __device__ T *&operator+=(U) const;
  template <class U> __host__ __device__ T *&operator-=(U) const;
  __host__ __device__ T *&operator++() const;
  __host__ __device__ T *&operator--() const;
  __host__ __device__ T *operator++(int) const;
  __host__ __device__ T *operator--(int) const;
};
template <class U, class T>
__host__ __device__ T *operator+(U, __tl_atomic_byte_pointer<T>);
template <class T, class = __remove_cvref(T)> struct __tl_atomic_operand {
  typedef T type;
};
template <class T> struct __tl_atomic_operand<T, void *> {
  typedef __tl_atomic_byte_pointer<void> type;
};
template <class T> struct __tl_atomic_operand<T, const void *> {
  typedef __tl_atomic_byte_pointer<const void> type;
};
template <class T> struct __tl_atomic_operand<T, volatile void *> {
  typedef __tl_atomic_byte_pointer<volatile void> type;
};
template <class T>
__host__ __device__ typename __tl_atomic_operand<T>::type
__tl_atomic_bytes(T &&);

// An object that takes only its own class.
template <class T> struct __tl_atomic_assignee {
  T &object;
  __host__ __device__ T &operator=(const T &value) const {
    return object = value;
  }
  void operator=(const __tl_atomic_assignee &) volatile = delete;
};
template <class T>
__host__ __device__ __tl_atomic_assignee<T> __tl_atomic_assigned(T &object) {
  return {object};
}

// threadIdx and its like, with the types that nvcc gives them.
#ifdef __CUDA_BUILTIN_VARS_H
#define __TL_ATOMIC_COPY(TYPE, NAME)                                           \
  __device__ inline const TYPE __tl_atomic_copy(                               \
      const __cuda_builtin_##NAME##_t &) {                                     \
    return {NAME.x, NAME.y, NAME.z};                                           \
  }
__TL_ATOMIC_COPY(uint3, threadIdx)
__TL_ATOMIC_COPY(uint3, blockIdx)
__TL_ATOMIC_COPY(dim3, blockDim)
__TL_ATOMIC_COPY(dim3, gridDim)
#undef __TL_ATOMIC_COPY
#endif

// An object of which a constant expression needs only the type.
template <class T> struct __tl_atomic_object {
  static T value;
};
template <class T, class = __remove_cvref(T)> struct __tl_atomic_stand_in {
  static constexpr T get() {
    return static_cast<T>(__tl_atomic_object<__remove_reference_t(T)>::value);
  }
};
template <class T, class U> struct __tl_atomic_stand_in<T, U *> {
  static constexpr U *get() { return &__tl_atomic_object<U>::value; }
};
template <class T>
constexpr auto __tl_atomic_unknown()
    -> decltype(__tl_atomic_stand_in<T>::get()) {
  return __tl_atomic_stand_in<T>::get();
}

#if defined(TL_ATOMIC_NVRTC) && defined(TL_ATOMIC_NVRTC_DEFAULT_DEVICE)
#pragma clang force_cuda_host_device begin
#endif

// NOLINTEND

#endif // TL_ATOMIC_NVCC_COMPAT_H
