// From the caller's types to lanes and bits. Whatever is not supported stops
// here, at exactly one static_assert.

#ifndef TL_ATOMIC_DETAIL_DISPATCH_CUH
#define TL_ATOMIC_DETAIL_DISPATCH_CUH

#include "../lanes.cuh"
#include "cas_loop.cuh"
#include "config.cuh"
#include "convert.cuh"
#include "operations.cuh"
#include "ptx.cuh"
#include "scalar.cuh"
#include "shape.cuh"
#include "vector.cuh"

namespace tl_atomic::detail {

// Each check_ function is true, or fails to compile and is false. Its caller
// then instantiates nothing that would add a second error.

template <class T> __host__ __device__ constexpr bool check_writable() {
  static_assert(!::cuda::std::is_const_v<T>,
                "tl_atomic: the destination is const");
  return !::cuda::std::is_const_v<T>;
}

template <class T, class V> __host__ __device__ constexpr bool check_operand() {
  constexpr bool valid = detail::is_operand<T, V>();
  if constexpr (lane_count<T> == 1)
    static_assert(valid, "tl_atomic: the value is not a number; specialise "
                         "tl_atomic::native_type for a wrapper class, or use "
                         "store_add<N> for several lanes");
  else
    static_assert(valid, "tl_atomic: the value must have as many lanes as the "
                         "destination; tl_atomic::unpack<Lane> reads packed "
                         "bits as lanes");
  return valid;
}

template <class Op, class T, class V>
__host__ __device__ constexpr bool check_update() {
  if constexpr (!detail::check_writable<T>())
    return false;
  else if constexpr (lane_count<T> == 0)
    static_assert(never<T>, "tl_atomic: the destination is not a number; "
                            "specialise tl_atomic::native_type for a wrapper "
                            "class");
  else if constexpr (is_complex<T> && !is_additive<Op>)
    static_assert(never<T>, "tl_atomic: complex numbers have only add and sub");
  else if constexpr (!is_additive<Op> && !is_extremum<Op> &&
                     (lane_count<T> != 1 || is_floating<lane_t<T>>))
    static_assert(never<T>, "tl_atomic: and, or, xor, inc and dec need an "
                            "integer or bool destination");
  else
    return detail::check_operand<T, V>();
  return false;
}

template <int N, class T, class V>
__host__ __device__ constexpr bool check_add_lanes() {
  if constexpr (N != 2 && N != 4 && N != 8)
    static_assert(never<T>, "tl_atomic: an add has 2, 4 or 8 lanes");
  else if constexpr (lane_count<T> > 1)
    static_assert(never<T>, "tl_atomic: with a number of lanes, the "
                            "destination is a pointer to the first scalar");
  else if constexpr (detail::check_update<op::add, T, int>())
    return detail::check_operand<pack<lane_t<T>, N>, V>();
  return false;
}

/// For load, store, exchange and compare-and-swap, which only move bits.
template <class T> __host__ __device__ constexpr bool check_cell() {
  if constexpr (::cuda::std::is_void_v<T>)
    static_assert(never<T>, "tl_atomic: the destination has no type");
  else if constexpr (sizeof(T) != sizeof(bits_t<T>) || alignof(T) < sizeof(T))
    static_assert(never<T>, "tl_atomic: load, store, exchange and "
                            "compare_exchange need a type of 1, 2, 4 or 8 "
                            "bytes that is aligned to its size");
  else if constexpr (lane_count<T> == 0 &&
                     !::cuda::std::is_trivially_copyable_v<remove_cv_t<T>>)
    static_assert(never<T>,
                  "tl_atomic: the destination is not trivially copyable");
  else
    return true;
  return false;
}

template <class T, class V> __host__ __device__ constexpr bool check_assign() {
  if constexpr (!detail::check_writable<T>())
    return false;
  else if constexpr (!detail::check_cell<T>())
    return false;
  else if constexpr (lane_count<T> != 0)
    return detail::check_operand<T, V>();
  else if constexpr (::cuda::std::is_convertible_v<V, remove_cv_t<T>> ||
                     (::cuda::std::is_enum_v<T> && is_integral_v<V>))
    return true;
  else
    static_assert(never<T>, "tl_atomic: the value does not convert to the "
                            "destination's type");
  return false;
}

/// Stands for the result of a call that failed its check.
template <class T> __device__ T rejected();

template <class T> TL_ATOMIC_DEVICE void *address_of(T *p) {
  return const_cast<remove_cv_t<T> *>(p);
}

/// The bits that a T holds after it is assigned the value.
template <class T, class V>
TL_ATOMIC_DEVICE bits_t<T> assigned_bits(const V &value) {
  if constexpr (lane_count<T> != 0)
    return detail::to_bits(detail::operand<T>(value));
  else
    return detail::to_bits(static_cast<remove_cv_t<T>>(value));
}

template <class Op, bool Fetch, class T, class V>
TL_ATOMIC_DEVICE remove_cv_t<T> update(T *p, const V &value, memory_order order,
                                       thread_scope scope) {
  if constexpr (detail::check_update<Op, T, V>())
    return detail::bit_cast<remove_cv_t<T>>(
        detail::update_lanes<Op, Fetch, alignof(T)>(
            detail::first_lane(p), detail::operand<T>(value), order, scope));
  else
    return detail::rejected<remove_cv_t<T>>();
}

template <int N, bool Fetch, class T, class V>
TL_ATOMIC_DEVICE lanes<remove_cv_t<T>, N>
add_lanes(T *p, const V &value, memory_order order, thread_scope scope) {
  using result = lanes<remove_cv_t<T>, N>;
  if constexpr (detail::check_add_lanes<N, T, V>())
    return detail::bit_cast<result>(
        detail::update_lanes<op::add, Fetch, alignof(T)>(
            detail::first_lane(p), detail::convert_lanes<lane_t<T>, N>(value),
            order, scope));
  else
    return detail::rejected<result>();
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_DISPATCH_CUH
