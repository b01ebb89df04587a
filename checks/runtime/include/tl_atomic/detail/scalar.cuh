// Picks the fastest correct way to update one scalar.
//
// Here and in vector.cuh the result is the old value if Fetch is set, and has
// no meaning otherwise.

#ifndef TL_ATOMIC_DETAIL_SCALAR_CUH
#define TL_ATOMIC_DETAIL_SCALAR_CUH

#include "cas_loop.cuh"
#include "config.cuh"
#include "operations.cuh"
#include "ptx.cuh"
#include "shape.cuh"

namespace tl_atomic::detail {

/// Min or max of float or double through the integer instructions. Floats
/// without a sign sort as signed integers do, and those with one as unsigned
/// integers in reverse.
template <class Op, class T>
TL_ATOMIC_DEVICE T float_extremum(T *p, T value, memory_order order,
                                  thread_scope scope) {
  constexpr bool is_max = is_same_v<Op, op::maximum>;
  using forward = instruction<Op, ::cuda::std::make_signed_t<bits_t<T>>>;
  using reverse =
      instruction<conditional_t<is_max, op::minimum, op::maximum>, bits_t<T>>;

  // Most values lose, and a load is far cheaper than a contended atomic.
  if (is_relaxed(order)) {
    const T seen = detail::from_bits<T>(field<T>::at(p).load(scope));
    if (!detail::replaces<Op>(seen, value))
      return seen;
  }
  if (!detail::is_nan(value)) {
    const T old = detail::has_sign(value)
                      ? reverse::template run<true>(p, value, order, scope)
                      : forward::template run<true>(p, value, order, scope);
    // As an integer, a NaN of one sign loses to every number, as it should. One
    // of the other sign is still there.
    if (!detail::is_nan(old) || detail::has_sign(old) == is_max)
      return old;
  }
  return detail::cas_update<Op>(p, value, order, scope);
}

/// An 8- or 16-bit integer, through its word.
template <class Op, bool Fetch, class T>
TL_ATOMIC_DEVICE T update_narrow(T *p, T value, memory_order order,
                                 thread_scope scope) {
  const auto cell = field<T>::at(p);
  if constexpr (is_bitwise<Op> || is_same_v<Op, op::add>) {
    // Only from the top of the word can a sum not carry into a neighbour.
    if (is_bitwise<Op> || cell.shift == 32 - 8 * sizeof(T)) {
      const uint32_t identity = is_same_v<Op, op::bit_and> ? ~0U : 0U;
      return cell.get(instruction<Op, uint32_t>::template run<Fetch>(
          cell.word, cell.set(identity, value), order, scope));
    }
  }
  return detail::cas_update<Op>(p, value, order, scope);
}

/// What Op comes to on 0 and 1.
template <class Op>
using bool_op = conditional_t<
    is_one_of<Op, op::add, op::maximum>, op::bit_or,
    conditional_t<is_same_v<Op, op::minimum>, op::bit_and,
                  conditional_t<is_same_v<Op, op::subtract>, op::bit_xor, Op>>>;

template <class Op, bool Fetch, class T>
TL_ATOMIC_DEVICE T update_scalar(T *p, T value, memory_order order,
                                 thread_scope scope) {
  // To an integer instruction the sign matters only in min and max.
  using native = instruction<
      Op, conditional_t<is_integer<T> && !is_extremum<Op>, bits_t<T>, T>>;
  if constexpr (is_same_v<T, bool>)
    return detail::update_narrow<bool_op<Op>, Fetch>(
               reinterpret_cast<uint8_t *>(p), uint8_t(value), order, scope) !=
           0;
  else if constexpr (native::exists)
    return native::template run<Fetch>(p, value, order, scope);
  else if constexpr (is_one_of<T, float, double>)
    return detail::float_extremum<Op>(p, value, order, scope);
  else if constexpr (is_integer<T> && sizeof(T) < 4)
    return detail::update_narrow<Op, Fetch>(p, value, order, scope);
  else
    return detail::cas_update<Op>(p, value, order, scope);
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_SCALAR_CUH
