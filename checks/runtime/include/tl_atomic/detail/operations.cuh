// What each operation computes, apart from how it is made atomic.

#ifndef TL_ATOMIC_DETAIL_OPERATIONS_CUH
#define TL_ATOMIC_DETAIL_OPERATIONS_CUH

#include "config.cuh"
#include "convert.cuh"
#include "shape.cuh"

namespace tl_atomic::detail {

namespace op {
struct add {};
struct subtract {};
struct minimum {};
struct maximum {};
struct bit_and {};
struct bit_or {};
struct bit_xor {};
struct increment {};
struct decrement {};
struct exchange {};
} // namespace op

template <class Op>
inline constexpr bool is_additive = is_one_of<Op, op::add, op::subtract>;
template <class Op>
inline constexpr bool is_extremum = is_one_of<Op, op::minimum, op::maximum>;
template <class Op>
inline constexpr bool is_bitwise =
    is_one_of<Op, op::bit_and, op::bit_or, op::bit_xor>;

template <class Type>
inline constexpr bits_t<Type> sign_bit =
    bits_t<Type>(1) << (8 * sizeof(Type) - 1);

/// The greatest magnitude that is not a NaN.
template <class Type>
inline constexpr uint64_t top_magnitude =
    is_same_v<Type, double>          ? 0x7ff0000000000000
    : is_same_v<Type, float>         ? 0x7f800000
    : is_same_v<Type, __nv_bfloat16> ? 0x7f80
    : is_same_v<Type, __half>        ? 0x7c00
    : is_same_v<Type, __nv_fp8_e5m2> ? 0x7c
                                     : 0x7e;

// Floats are compared by their bits, so that -ftz and -ffast-math cannot
// change the outcome.

template <class Type> TL_ATOMIC_DEVICE bool has_sign(Type x) {
  return (detail::to_bits(x) & sign_bit<Type>) != 0;
}

template <class Type> TL_ATOMIC_DEVICE bool is_nan(Type x) {
  if constexpr (is_floating<Type>)
    return bits_t<Type>(detail::to_bits(x) & (sign_bit<Type> - 1)) >
           bits_t<Type>(top_magnitude<Type>);
  else
    return false;
}

/// An integer that sorts as x does, with -0 below +0.
template <class Type> TL_ATOMIC_DEVICE auto rank(Type x) {
  if constexpr (is_floating<Type>)
    return bits_t<Type>(detail::has_sign(x)
                            ? ~detail::to_bits(x)
                            : detail::to_bits(x) | sign_bit<Type>);
  else
    return x;
}

/// Whether min or max would replace the cell by the value.
template <class Op, class Type>
TL_ATOMIC_DEVICE bool replaces(Type cell, Type value) {
  if (detail::is_nan(value))
    return false;
  return detail::is_nan(cell) ||
         (is_same_v<Op, op::maximum>
              ? detail::rank(value) > detail::rank(cell)
              : detail::rank(value) < detail::rank(cell));
}

template <class Type> TL_ATOMIC_DEVICE Type negate(Type x) {
  if constexpr (is_floating<Type>)
    return detail::from_bits<Type>(detail::to_bits(x) ^ sign_bit<Type>);
  else
    return detail::from_bits<Type>(bits_t<Type>(0) - detail::to_bits(x));
}

/// Whether Type has __hadd and __hadd2. Before sm_80, CUDA 12.1's bf16 has not.
template <class Type>
inline constexpr bool has_half_add =
    is_same_v<Type, __half> || (is_half<Type> && TL_ATOMIC_ARCH >= 800);

/// A sum that -ftz does not flush.
TL_ATOMIC_DEVICE float add_unflushed(float a, float b) {
  float sum;
  asm("add.rn.f32 %0, %1, %2;" : "=f"(sum) : "f"(a), "f"(b));
  return sum;
}

/// The cell's next value. Subtraction arrives as addition.
template <class Op, class Type>
TL_ATOMIC_DEVICE Type apply(Type cell, Type value) {
  const bits_t<Type> count = detail::to_bits(cell);
  const bits_t<Type> operand = detail::to_bits(value);
  if constexpr (is_same_v<Op, op::exchange>)
    return value;
  else if constexpr (is_extremum<Op>)
    return detail::replaces<Op>(cell, value) ? value : cell;
  else if constexpr (is_same_v<Op, op::bit_and>)
    return cell & value;
  else if constexpr (is_same_v<Op, op::bit_or>)
    return cell | value;
  else if constexpr (is_same_v<Op, op::bit_xor>)
    return cell ^ value;
  else if constexpr (is_same_v<Op, op::increment>)
    return detail::from_bits<Type>(count >= operand ? 0 : count + 1);
  else if constexpr (is_same_v<Op, op::decrement>)
    return detail::from_bits<Type>(count == 0 || count > operand ? operand
                                                                 : count - 1);
  else if constexpr (has_half_add<Type>)
    return __hadd(cell, value);
  // Float is wide enough that its rounding never changes that of bf16 or fp8.
  else if constexpr (is_same_v<Type, __nv_bfloat16>)
    return __float2bfloat16_rn(
        add_unflushed(detail::widen(cell), detail::widen(value)));
  else if constexpr (is_floating<Type>)
    return detail::convert_lane<Type>(detail::widen(cell) +
                                      detail::widen(value));
  else
    return detail::from_bits<Type>(count + operand);
}

template <class Op, class Type, int Lanes>
TL_ATOMIC_DEVICE pack<Type, Lanes> apply(pack<Type, Lanes> cell,
                                         pack<Type, Lanes> value) {
  if constexpr (is_same_v<Op, op::add> && has_half_add<Type> && Lanes == 2) {
    using pair =
        conditional_t<is_same_v<Type, __half>, __half2, __nv_bfloat162>;
    return detail::bit_cast<pack<Type, Lanes>>(
        __hadd2(detail::bit_cast<pair>(cell), detail::bit_cast<pair>(value)));
  } else {
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      cell.lane[i] = detail::apply<Op>(cell.lane[i], value.lane[i]);
    return cell;
  }
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_OPERATIONS_CUH
