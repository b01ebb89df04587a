// maxima and minima: min and max at the speed of a cached load, for cells that
// move one way only.

#ifndef TL_ATOMIC_EXTREMA_CUH
#define TL_ATOMIC_EXTREMA_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "atomic.cuh"

namespace tl_atomic {
namespace detail {

/// Whether hardly any thread of a full warp is near its neighbour's address.
/// Then cells are too seldom met again for a load to save an update.
TL_ATOMIC_DEVICE bool is_far_apart(const void *p) {
  constexpr unsigned everyone = ~0U;
  constexpr unsigned near_bytes = 1U << 18;
  if (__activemask() != everyone)
    return false;
  const auto own = static_cast<unsigned>(reinterpret_cast<uintptr_t>(p));
  const bool is_near = (own ^ __shfl_xor_sync(everyone, own, 1)) < near_bytes;
  return __popc(__ballot_sync(everyone, is_near)) < 16;
}

template <class Op, class Type> class extrema {
public:
  __host__ __device__ extrema(Type *first, size_t count)
      : data(first), size(count) {}

  /// Relaxed, at device scope. `index` must be less than the count.
  template <class Value>
  TL_ATOMIC_DEVICE void add(size_t index, Value value) const {
    if constexpr (lane_count<Type> != 1)
      detail::update<Op, false>(data + index, value, relaxed, device);
    else if constexpr (detail::check_update<Op, Type, Value>())
      offer(index, detail::convert<lane_t<Type>>(value));
  }

private:
  static constexpr auto relaxed = ::cuda::memory_order_relaxed;
  static constexpr auto device = ::cuda::thread_scope_device;
  static constexpr bool is_max = is_same_v<Op, op::maximum>;

  template <class Lane>
  TL_ATOMIC_DEVICE void offer(size_t index, Lane value) const {
    Lane *p = detail::first_lane(data + index);
    const auto cell = field<Lane>::at(p);
    if (in_global(p)) {
      // At block scope the load is served by L1. A value that loses to an old
      // content of the cell loses to all later ones.
      if (is_far_apart(p)
              ? detail::is_nan(value)
              : !detail::replaces<Op>(
                    cell.get(cell.load(::cuda::thread_scope_block)), value))
        return;
      if constexpr (is_one_of<Lane, float, double>) {
        using forward =
            instruction<Op, ::cuda::std::make_signed_t<bits_t<Lane>>>;
        using reverse =
            instruction<conditional_t<is_max, op::minimum, op::maximum>,
                        bits_t<Lane>>;
        if (detail::has_sign(value))
          reverse::template run<false>(p, value, relaxed, device);
        else
          forward::template run<false>(p, value, relaxed, device);
        return;
      } else if constexpr (instruction<Op, pack<Lane, 2>>::exists) {
        // The neighbour is offered the infinity that loses to every number.
        constexpr uint32_t loser =
            top_magnitude<Lane> | (is_max ? sign_bit<Lane> : 0);
        if (detail::owns_word(data, size, index)) {
          instruction<Op, pack<Lane, 2>>::template run<false>(
              cell.word, cell.set(loser << 16 | loser, value), relaxed, device);
          return;
        }
      }
    }
    detail::update_scalar<Op, false>(p, value, relaxed, device);
  }

  Type *data;
  size_t size;
};

} // namespace detail

/// Keeps the greatest value that each of `count` elements is given.
///
/// The contract: no element is NaN at the start, and from the first add until
/// the last is ordered before the next access, nothing else writes them.
/// Afterwards each holds what store_max would have left. Bytes outside the
/// elements never change.
template <class Type> using maxima = detail::extrema<detail::op::maximum, Type>;

/// The same for the least.
template <class Type> using minima = detail::extrema<detail::op::minimum, Type>;

} // namespace tl_atomic

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_EXTREMA_CUH
