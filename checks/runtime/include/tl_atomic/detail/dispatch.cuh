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

template <class Type> __host__ __device__ constexpr bool check_writable() {
  static_assert(!::cuda::std::is_const_v<Type>,
                "tl_atomic: the destination is const");
  return !::cuda::std::is_const_v<Type>;
}

template <class Type, class Value>
__host__ __device__ constexpr bool check_operand() {
  constexpr bool valid = detail::is_operand<Type, Value>();
  if constexpr (lane_count<Type> == 1)
    static_assert(valid, "tl_atomic: the value is not a number; specialise "
                         "tl_atomic::native_type for a wrapper class, or use "
                         "store_add<N> for several lanes");
  else
    static_assert(valid, "tl_atomic: the value must have as many lanes as the "
                         "destination; tl_atomic::unpack<Lane> reads packed "
                         "bits as lanes");
  return valid;
}

template <class Op, class Type, class Value>
__host__ __device__ constexpr bool check_update() {
  if constexpr (!detail::check_writable<Type>())
    return false;
  else if constexpr (lane_count<Type> == 0)
    static_assert(
        never<Type>,
        "tl_atomic: the destination is not a number; for a wrapper class, "
        "specialise tl_atomic::native_type with a type of the same size");
  else if constexpr (is_complex<Type> && !is_additive<Op>)
    static_assert(never<Type>,
                  "tl_atomic: complex numbers have only add and sub");
  else if constexpr (!is_additive<Op> && !is_extremum<Op> &&
                     (lane_count<Type> != 1 || is_floating<lane_t<Type>>))
    static_assert(never<Type>, "tl_atomic: and, or, xor, inc and dec need an "
                               "integer or bool destination");
  else
    return detail::check_operand<Type, Value>();
  return false;
}

template <int Lanes, class Type, class Value>
__host__ __device__ constexpr bool check_add_lanes() {
  if constexpr (Lanes < 1)
    static_assert(never<Type>, "tl_atomic: an add has at least one lane");
  else if constexpr (lane_count<Type> > 1)
    static_assert(never<Type>, "tl_atomic: with a number of lanes, the "
                               "destination is a pointer to the first scalar");
  else if constexpr (!detail::check_update<op::add, Type, int>())
    return false;
  else if constexpr (detail::supplies_lanes<Value, Lanes>())
    return true;
  else
    return detail::check_operand<pack<lane_t<Type>, Lanes>, Value>();
  return false;
}

/// For load, store, exchange and compare-and-swap, which only move bits.
template <class Type> __host__ __device__ constexpr bool check_cell() {
  if constexpr (::cuda::std::is_void_v<Type>)
    static_assert(never<Type>, "tl_atomic: the destination has no type");
  else if constexpr (sizeof(Type) != sizeof(bits_t<Type>) ||
                     alignof(Type) < sizeof(Type))
    static_assert(never<Type>, "tl_atomic: load, store, exchange and "
                               "compare_exchange need a type of 1, 2, 4 or 8 "
                               "bytes that is aligned to its size");
  else if constexpr (lane_count<Type> == 0 &&
                     !::cuda::std::is_trivially_copyable_v<remove_cv_t<Type>>)
    static_assert(never<Type>,
                  "tl_atomic: the destination is not trivially copyable");
  else
    return true;
  return false;
}

template <class Type, class Value>
__host__ __device__ constexpr bool check_assign() {
  if constexpr (!detail::check_writable<Type>())
    return false;
  else if constexpr (!detail::check_cell<Type>())
    return false;
  else if constexpr (lane_count<Type> != 0)
    return detail::check_operand<Type, Value>();
  else if constexpr (::cuda::std::is_convertible_v<Value, remove_cv_t<Type>> ||
                     (::cuda::std::is_enum_v<Type> && is_integral_v<Value>))
    return true;
  else
    static_assert(never<Type>, "tl_atomic: the value does not convert to the "
                               "destination's type");
  return false;
}

/// Stands for the result of a call that failed its check.
template <class Type> __device__ Type rejected();

template <class Type> TL_ATOMIC_DEVICE void *address_of(Type *p) {
  return const_cast<remove_cv_t<Type> *>(p);
}

/// The bits that a Type holds after it is assigned the value.
template <class Type, class Value>
TL_ATOMIC_DEVICE bits_t<Type> assigned_bits(const Value &value) {
  if constexpr (lane_count<Type> != 0)
    return detail::to_bits(detail::operand<Type>(value));
  else
    return detail::to_bits(static_cast<remove_cv_t<Type>>(value));
}

template <class Op, bool Fetch, class Type, class Value>
TL_ATOMIC_DEVICE remove_cv_t<Type>
update(Type *p, const Value &value, memory_order order, thread_scope scope) {
  if constexpr (detail::check_update<Op, Type, Value>())
    return detail::bit_cast<remove_cv_t<Type>>(
        detail::update_lanes<Op, Fetch, alignof(Type)>(
            detail::first_lane(p), detail::operand<Type>(value), order, scope));
  else
    return detail::rejected<remove_cv_t<Type>>();
}

template <int Lanes, bool Fetch, class Type, class Value>
TL_ATOMIC_DEVICE lanes<remove_cv_t<Type>, Lanes>
add_lanes(Type *p, const Value &value, memory_order order, thread_scope scope) {
  using result = lanes<remove_cv_t<Type>, Lanes>;
  if constexpr (detail::check_add_lanes<Lanes, Type, Value>())
    return detail::bit_cast<result>(
        detail::update_lanes<op::add, Fetch, alignof(Type)>(
            detail::first_lane(p),
            detail::convert_lanes<lane_t<Type>, Lanes>(value), order, scope));
  else
    return detail::rejected<result>();
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_DISPATCH_CUH
