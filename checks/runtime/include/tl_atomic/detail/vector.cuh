// Updates several lanes in the widest pieces that their address allows.

#ifndef TL_ATOMIC_DETAIL_VECTOR_CUH
#define TL_ATOMIC_DETAIL_VECTOR_CUH

#include "cas_loop.cuh"
#include "config.cuh"
#include "operations.cuh"
#include "ptx.cuh"
#include "scalar.cuh"

namespace tl_atomic::detail {

/// The most lanes, of N, that one instruction updates. 1 if it is scalar.
template <class Op, class T, int N>
__host__ __device__ constexpr int instruction_width() {
  if constexpr (instruction<Op, pack<T, N>>::exists)
    return N;
  else if constexpr (N % 2 == 0)
    return detail::instruction_width<Op, T, N / 2>();
  else
    return 1;
}

/// Calls update(address, piece) for each Piece of the lanes, and collects the
/// results. Unless Unroll is set, the code of `update` is emitted once.
template <class Piece, bool Unroll, class T, int N, class Update>
TL_ATOMIC_DEVICE pack<T, N> by_pieces(T *p, pack<T, N> value, Update update) {
  constexpr int width = sizeof(Piece) / sizeof(T);
  constexpr int count = N / width;
  auto pieces = detail::bit_cast<pack<Piece, count>>(value);
  constexpr int copies = Unroll ? count : 1;
#pragma unroll copies
  for (int i = 0; i < count; ++i, p += width) {
    const Piece old = update(p, pieces.lane[0]);
    // Rotating keeps the pieces in registers, which indexing by i would not.
#pragma unroll
    for (int j = 1; j < count; ++j)
      pieces.lane[j - 1] = pieces.lane[j];
    pieces.lane[count - 1] = old;
  }
  return detail::bit_cast<pack<T, N>>(pieces);
}

template <unsigned Needed, unsigned Known>
TL_ATOMIC_DEVICE bool is_aligned(const void *p) {
  return Known >= Needed || misalignment<Needed>(p) == 0;
}

/// Alignment is what the destination's type promises of p.
template <class Op, bool Fetch, unsigned Alignment, class T, int N>
TL_ATOMIC_DEVICE pack<T, N>
update_lanes(T *p, pack<T, N> value, memory_order order, thread_scope scope) {
  constexpr bool is_bool = is_same_v<T, bool>;
  if constexpr (is_same_v<Op, op::subtract> && !is_bool) {
#pragma unroll
    for (int i = 0; i < N; ++i)
      value.lane[i] = detail::negate(value.lane[i]);
    return detail::update_lanes<op::add, Fetch, Alignment>(p, value, order,
                                                           scope);
  } else if constexpr (N == 1) {
    return {{detail::update_scalar<Op, Fetch>(p, value.lane[0], order, scope)}};
  } else {
    constexpr int width = detail::instruction_width<Op, T, N>();
    if constexpr (width > 1) {
      using piece = pack<T, width>;
      if (__isGlobal(p) && is_aligned<sizeof(piece), Alignment>(p))
        return detail::by_pieces<piece, true>(p, value, [=](T *at, piece v) {
          return instruction<Op, piece>::template run<Fetch>(at, v, order,
                                                             scope);
        });
    }
    if constexpr (sizeof(T) < 4 && N % 2 == 0 && !is_bool) {
      using piece = pack<T, sizeof(T) == 1 && N % 4 == 0 ? 4 : 2>;
      if (is_aligned<sizeof(piece), Alignment>(p))
        return detail::by_pieces<piece, false>(p, value, [=](T *at, piece v) {
          return detail::cas_update<Op>(at, v, order, scope);
        });
    }
    return detail::by_pieces<T, sizeof(T) >= 4>(p, value, [=](T *at, T v) {
      return detail::update_scalar<Op, Fetch>(at, v, order, scope);
    });
  }
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_VECTOR_CUH
