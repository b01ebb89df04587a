// Sums within a warp what its threads add to the same cells.

#ifndef TL_ATOMIC_DETAIL_WARP_CUH
#define TL_ATOMIC_DETAIL_WARP_CUH

#include "config.cuh"
#include "convert.cuh"
#include "dispatch.cuh"
#include "shape.cuh"
#include "vector.cuh"

namespace tl_atomic::detail {

/// What one thread adds to p[0] ... p[Lanes - 1].
template <class Type, int Lanes, unsigned Alignment> struct addend {
  using sum_t =
      conditional_t<is_floating<Type>,
                    conditional_t<is_same_v<Type, double>, double, float>,
                    conditional_t<sizeof(Type) == 8, uint64_t, uint32_t>>;
  static constexpr int count = Lanes;
  static constexpr bool has_redux =
      TL_ATOMIC_ARCH >= 800 && is_same_v<sum_t, uint32_t>;

  Type *p;
  sum_t sums[Lanes];

  TL_ATOMIC_DEVICE void add() const {
    pack<Type, Lanes> values;
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      values.lane[i] = detail::convert_lane<Type>(sums[i]);
    detail::update_lanes<op::add, false, Alignment>(
        p, values, ::cuda::memory_order_relaxed, ::cuda::thread_scope_device);
  }

#if TL_ATOMIC_ARCH >= 700
  TL_ATOMIC_DEVICE bool is_common(unsigned team) const {
    int is_same = 0;
    __match_all_sync(team, reinterpret_cast<uintptr_t>(p), &is_same);
    return is_same;
  }

  /// Sums the whole team's values, if one instruction can.
  TL_ATOMIC_DEVICE void reduce([[maybe_unused]] unsigned team) {
#if TL_ATOMIC_ARCH >= 800
    if constexpr (has_redux) {
#pragma unroll
      for (int i = 0; i < Lanes; ++i)
        sums[i] = __reduce_add_sync(team, sums[i]);
    }
#endif
  }

  /// If not, takes in those of the lane `from`.
  TL_ATOMIC_DEVICE void take([[maybe_unused]] unsigned team,
                             [[maybe_unused]] int from,
                             [[maybe_unused]] bool exists) {
    if constexpr (!has_redux) {
#pragma unroll
      for (int i = 0; i < Lanes; ++i) {
        const sum_t other = __shfl_sync(team, sums[i], from);
        if (exists)
          sums[i] += other;
      }
    }
  }
#endif
};

template <class Type, class Lane, int Lanes>
TL_ATOMIC_DEVICE auto addend_of(Type *p, pack<Lane, Lanes> values) {
  addend<Lane, Lanes, alignof(Type)> own = {detail::first_lane(p), {}};
#pragma unroll
  for (int i = 0; i < Lanes; ++i)
    own.sums[i] =
        detail::convert_lane<typename decltype(own)::sum_t>(values.lane[i]);
  return own;
}

#if TL_ATOMIC_ARCH >= 700

/// Leaves the sums of `team` in its lowest lane, and says whether this is it.
template <class... Addends>
TL_ATOMIC_DEVICE bool sum_over(unsigned team, Addends &...addends) {
  constexpr unsigned everyone = ~0U;
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  const int rank = __popc(team & ((1U << lane) - 1));
  (addends.reduce(team), ...);
  if constexpr (!(Addends::has_redux && ...)) {
    if (team == everyone) {
#pragma unroll
      for (int step = 16; step > 0; step /= 2)
        (addends.take(everyone, lane ^ step, true), ...);
    } else {
      // In each round a lane takes from the next one that is left, and those
      // of odd rank drop out.
      unsigned above = team & (~1U << lane);
#pragma unroll 1
      for (int step = 1; step < __popc(team); step *= 2) {
        const int next = __ffs(static_cast<int>(above)) - 1;
        (addends.take(team, above ? next : lane, above != 0), ...);
        above &= ~__ballot_sync(team, rank & step);
      }
    }
  }
  return rank == 0;
}

#endif

template <class... Addends>
TL_ATOMIC_DEVICE void add_in_warp(Addends... addends) {
#if TL_ATOMIC_ARCH >= 700
  // Among fewer threads the shuffles cost more than the adds that they save.
  constexpr int values = (Addends::count + ...);
  constexpr int smallest_team = values < 3 ? 14 : 8;
  const unsigned team = __activemask();
  bool adds = true;
  if (__popc(team) >= smallest_team && (addends.is_common(team) && ...))
    adds = detail::sum_over(team, addends...);
  // One thread's add must come after what the others did to the cell before,
  // and ahead of what they do next. Shuffles order no memory.
  __syncwarp(team);
  if (adds)
    (addends.add(), ...);
  __syncwarp(team);
#else
  (addends.add(), ...);
#endif
}

/// Turns the first pair into an addend at the end, until none is Left.
template <int Left, class Type, class Value, class... Rest>
TL_ATOMIC_DEVICE void add_pairs(Type *p, Value value, Rest... rest) {
  if constexpr (detail::check_update<op::add, Type, Value>()) {
    const auto own = detail::addend_of(p, detail::operand<Type>(value));
    if constexpr (Left == 1)
      detail::add_in_warp(rest..., own);
    else
      detail::add_pairs<Left - 1>(rest..., own);
  }
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_WARP_CUH
