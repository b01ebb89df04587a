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

template <class T>
inline constexpr bits_t<T> sign_bit = bits_t<T>(1) << (8 * sizeof(T) - 1);

/// The greatest magnitude that is not a NaN.
template <class T>
inline constexpr uint64_t top_magnitude =
    is_same_v<T, double>          ? 0x7ff0000000000000
    : is_same_v<T, float>         ? 0x7f800000
    : is_same_v<T, __nv_bfloat16> ? 0x7f80
    : is_same_v<T, __half>        ? 0x7c00
    : is_same_v<T, __nv_fp8_e5m2> ? 0x7c
                                  : 0x7e;

// Floats are compared by their bits, so that -ftz and -ffast-math cannot
// change the outcome.

template <class T> TL_ATOMIC_DEVICE bool has_sign(T x) {
  return (detail::to_bits(x) & sign_bit<T>) != 0;
}

template <class T> TL_ATOMIC_DEVICE bool is_nan(T x) {
  if constexpr (is_floating<T>)
    return bits_t<T>(detail::to_bits(x) & (sign_bit<T> - 1)) >
           bits_t<T>(top_magnitude<T>);
  else
    return false;
}

/// An integer that sorts as x does, with -0 below +0.
template <class T> TL_ATOMIC_DEVICE auto rank(T x) {
  if constexpr (is_floating<T>)
    return bits_t<T>(detail::has_sign(x) ? ~detail::to_bits(x)
                                         : detail::to_bits(x) | sign_bit<T>);
  else
    return x;
}

/// Whether min or max would replace the cell by the value.
template <class Op, class T> TL_ATOMIC_DEVICE bool replaces(T cell, T value) {
  if (detail::is_nan(value))
    return false;
  return detail::is_nan(cell) ||
         (is_same_v<Op, op::maximum>
              ? detail::rank(value) > detail::rank(cell)
              : detail::rank(value) < detail::rank(cell));
}

template <class T> TL_ATOMIC_DEVICE T negate(T x) {
  if constexpr (is_floating<T>)
    return detail::from_bits<T>(detail::to_bits(x) ^ sign_bit<T>);
  else
    return detail::from_bits<T>(bits_t<T>(0) - detail::to_bits(x));
}

/// The cell's next value. Subtraction arrives as addition, and the bitwise
/// operations are always single instructions.
template <class Op, class T> TL_ATOMIC_DEVICE T apply(T cell, T value) {
  const bits_t<T> count = detail::to_bits(cell);
  const bits_t<T> operand = detail::to_bits(value);
  if constexpr (is_same_v<Op, op::exchange>)
    return value;
  else if constexpr (is_extremum<Op>)
    return detail::replaces<Op>(cell, value) ? value : cell;
  else if constexpr (is_same_v<Op, op::increment>)
    return detail::from_bits<T>(count >= operand ? 0 : count + 1);
  else if constexpr (is_same_v<Op, op::decrement>)
    return detail::from_bits<T>(count == 0 || count > operand ? operand
                                                              : count - 1);
  else if constexpr (is_half<T>)
    return __hadd(cell, value);
  else if constexpr (is_floating<T>) // Float is wide enough to round fp8 once.
    return detail::convert_lane<T>(detail::widen(cell) + detail::widen(value));
  else
    return detail::from_bits<T>(count + operand);
}

template <class Op, class T, int N>
TL_ATOMIC_DEVICE pack<T, N> apply(pack<T, N> cell, pack<T, N> value) {
  if constexpr (is_same_v<Op, op::add> && is_half<T> && N == 2) {
    using pair = conditional_t<is_same_v<T, __half>, __half2, __nv_bfloat162>;
    return detail::bit_cast<pack<T, N>>(
        __hadd2(detail::bit_cast<pair>(cell), detail::bit_cast<pair>(value)));
  } else {
#pragma unroll
    for (int i = 0; i < N; ++i)
      cell.lane[i] = detail::apply<Op>(cell.lane[i], value.lane[i]);
    return cell;
  }
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_OPERATIONS_CUH
