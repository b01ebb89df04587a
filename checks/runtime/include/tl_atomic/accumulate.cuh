// accumulator: narrow adds at the speed of 32-bit ones, at the price of
// touching neighbouring elements.

#ifndef TL_ATOMIC_ACCUMULATE_CUH
#define TL_ATOMIC_ACCUMULATE_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "atomic.cuh"

namespace tl_atomic {
namespace detail {

/// Adds to one half of a pair, and -0 to the other. That leaves any number as
/// it is, but rewrites a NaN as the canonical one.
template <class Type> TL_ATOMIC_DEVICE void add_padded(Type *p, Type value) {
  const auto cell = field<Type>::at(p);
  instruction<op::add, pack<Type, 2>>::template run<false>(
      cell.word, cell.set(0x80008000U, value), ::cuda::memory_order_relaxed,
      ::cuda::thread_scope_device);
}

/// Adds to the whole word, and then takes back what carried into a neighbour.
/// Taking it back may borrow from the next one, which is repaid in turn.
template <class Type>
TL_ATOMIC_DEVICE void add_and_repair(Type *p, Type value) {
  using add = instruction<op::add, uint32_t>;
  constexpr uint32_t lane_starts = sizeof(Type) == 1 ? 0x01010100 : 0x00010000;
  constexpr auto order = ::cuda::memory_order_relaxed;
  constexpr auto scope = ::cuda::thread_scope_device;

  const auto cell = field<Type>::at(p);
  // Adding the 0xffff that stands for -1 would nearly always carry.
  bool down = detail::has_sign(value);
  uint32_t amount = cell.set(0, down ? detail::negate(value) : value);
  for (; amount != 0; down = !down) {
    const uint32_t step = down ? 0 - amount : amount;
    const uint32_t old = add::run<true>(cell.word, step, order, scope);
    amount = (old ^ amount ^ (old + step)) & lane_starts;
  }
}

} // namespace detail

/// Sums into `count` elements that nobody looks at until the sums are complete.
///
/// The contract: from the first add until the last is ordered before the next
/// access (by the end of the kernel, say), no thread reads or writes any of the
/// elements except through an accumulator. Meanwhile an element may hold a
/// value that is no partial sum. Afterwards each holds what store_add would
/// have left, except that a NaN may have lost its payload. Bytes outside the
/// elements never change.
template <class Type> class accumulator {
public:
  __host__ __device__ accumulator(Type *first, size_t count)
      : data(first), size(count) {}

  /// Relaxed, at device scope. `index` must be less than the count.
  template <class Value>
  TL_ATOMIC_DEVICE void add(size_t index, Value value) const {
    if constexpr (detail::check_update<detail::op::add, Type, Value>()) {
      using lane = detail::lane_t<Type>;
      if constexpr (sizeof(Type) < 4 && detail::lane_count<Type> == 1) {
        lane *p = detail::first_lane(data + index);
        if constexpr (detail::is_integer<lane>) {
          if (detail::owns_word(data, size, index))
            return detail::add_and_repair(p, detail::convert<lane>(value));
        } else if constexpr (detail::instruction<
                                 detail::op::add,
                                 detail::pack<lane, 2>>::exists) {
          if (detail::owns_word(data, size, index) && detail::in_global(p))
            return detail::add_padded(p, detail::convert<lane>(value));
        }
      }
      tl_atomic::store_add(data + index, value);
    }
  }

private:
  Type *data;
  size_t size;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_ACCUMULATE_CUH
