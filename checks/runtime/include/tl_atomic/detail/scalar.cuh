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

/// Whether a full warp's addresses all lie in different KiB of memory. As a
/// sample, that says that the updates are spread too thin to contend.
TL_ATOMIC_DEVICE bool is_scattered([[maybe_unused]] const void *p) {
#if TL_ATOMIC_ARCH >= 700
  constexpr unsigned everyone = ~0U;
  const auto region =
      static_cast<unsigned>(reinterpret_cast<uintptr_t>(p) / 1024);
  return in_global(p) && __activemask() == everyone &&
         __all_sync(everyone, __popc(__match_any_sync(everyone, region)) == 1);
#else
  return false;
#endif
}

/// Min or max of float or double through the integer instructions. Floats
/// without a sign sort as signed integers do, and those with one as unsigned
/// integers in reverse.
template <class Op, bool Fetch, class Type>
TL_ATOMIC_DEVICE Type float_extremum(Type *p, Type value, memory_order order,
                                     thread_scope scope) {
  constexpr bool is_max = is_same_v<Op, op::maximum>;
  using forward = instruction<Op, ::cuda::std::make_signed_t<bits_t<Type>>>;
  using reverse = instruction<conditional_t<is_max, op::minimum, op::maximum>,
                              bits_t<Type>>;

  // Under contention most values lose, which a load shows far more cheaply.
  // Without it the load would only add a round trip.
  if (is_relaxed(order) && !is_scattered(p)) {
    const Type seen = detail::from_bits<Type>(field<Type>::at(p).load(scope));
    if ((is_max ? seen > value : seen < value) ||
        detail::to_bits(seen) == detail::to_bits(value))
      return seen;
  }
  if (!detail::is_nan(value) && forward::reaches(p)) {
    const Type old = detail::has_sign(value)
                         ? reverse::template run<true>(p, value, order, scope)
                         : forward::template run<true>(p, value, order, scope);
    // As an integer, a NaN of one sign loses to every number, as it should. One
    // of the other sign is still there.
    if (!detail::is_nan(old) || detail::has_sign(old) == is_max)
      return old;
  }
  return detail::cas_update<Op, Fetch>(p, value, order, scope);
}

/// An 8- or 16-bit integer, through its word.
template <class Op, bool Fetch, class Type>
TL_ATOMIC_DEVICE Type update_narrow(Type *p, Type value, memory_order order,
                                    thread_scope scope) {
  const auto cell = field<Type>::at(p);
  if constexpr (is_bitwise<Op> || is_same_v<Op, op::add>) {
    // Only from the top of the word can a sum not carry into a neighbour.
    // In shared memory that saves less than splitting the warp costs.
    const bool is_top = cell.shift == 32 - 8 * sizeof(Type);
    if (is_bitwise<Op> || (is_top && !in_shared(p))) {
      const uint32_t identity = is_same_v<Op, op::bit_and> ? ~0U : 0U;
      return cell.get(instruction<Op, uint32_t>::template run<Fetch>(
          cell.word, cell.set(identity, value), order, scope));
    }
  }
  return detail::cas_update<Op, Fetch>(p, value, order, scope);
}

/// The instruction where it can be used, else a compare-and-swap loop.
template <class Op, bool Fetch, class Type>
TL_ATOMIC_DEVICE Type update_cell(void *p, Type value, memory_order order,
                                  thread_scope scope) {
  if constexpr (instruction<Op, Type>::exists) {
    if (instruction<Op, Type>::reaches(p))
      return instruction<Op, Type>::template run<Fetch>(p, value, order, scope);
  }
  return detail::cas_update<Op, Fetch>(p, value, order, scope);
}

/// What Op comes to on 0 and 1.
template <class Op>
using bool_op = conditional_t<
    is_one_of<Op, op::add, op::maximum>, op::bit_or,
    conditional_t<is_same_v<Op, op::minimum>, op::bit_and,
                  conditional_t<is_same_v<Op, op::subtract>, op::bit_xor, Op>>>;

/// An integer's sign matters only to min and max.
template <class Op, bool Fetch, class Type>
TL_ATOMIC_DEVICE Type update_scalar(Type *p, Type value, memory_order order,
                                    thread_scope scope) {
  if constexpr (is_same_v<Type, bool>)
    return detail::update_narrow<bool_op<Op>, Fetch>(
               reinterpret_cast<uint8_t *>(p), uint8_t(value), order, scope) !=
           0;
  else if constexpr (is_integer<Type> && sizeof(Type) < 4)
    return detail::update_narrow<Op, Fetch>(p, value, order, scope);
  else if constexpr (is_integer<Type> && !is_extremum<Op>)
    return detail::update_cell<Op, Fetch>(p, detail::to_bits(value), order,
                                          scope);
  else if constexpr (is_one_of<Type, float, double> && is_extremum<Op>)
    return detail::float_extremum<Op, Fetch>(p, value, order, scope);
  else
    return detail::update_cell<Op, Fetch>(p, value, order, scope);
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_SCALAR_CUH
