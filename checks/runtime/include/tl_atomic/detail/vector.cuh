// Updates several lanes in the widest pieces that their address allows.

#ifndef TL_ATOMIC_DETAIL_VECTOR_CUH
#define TL_ATOMIC_DETAIL_VECTOR_CUH

#include "config.cuh"
#include "operations.cuh"
#include "ptx.cuh"
#include "scalar.cuh"

namespace tl_atomic::detail {

/// The most of these lanes that one instruction updates. 1 if it is scalar.
template <class Op, class Type, int Lanes>
__host__ __device__ constexpr int instruction_width() {
  if constexpr (instruction<Op, pack<Type, Lanes>>::exists)
    return Lanes;
  else if constexpr (Lanes % 2 == 0)
    return detail::instruction_width<Op, Type, Lanes / 2>();
  else
    return 1;
}

/// Calls update(address, piece) for each Piece of the lanes, and collects the
/// results. Unless Unroll is set, the code of `update` is emitted once.
template <class Piece, bool Unroll, class Type, int Lanes, class Update>
TL_ATOMIC_DEVICE pack<Type, Lanes> by_pieces(Type *p, pack<Type, Lanes> value,
                                             Update update) {
  constexpr int width = sizeof(Piece) / sizeof(Type);
  constexpr int count = Lanes / width;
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
  return detail::bit_cast<pack<Type, Lanes>>(pieces);
}

template <unsigned Needed, unsigned Known>
TL_ATOMIC_DEVICE bool is_aligned(const void *p) {
  return Known >= Needed || misalignment<Needed>(p) == 0;
}

/// Alignment is what the destination's type promises of p.
template <class Op, bool Fetch, unsigned Alignment, class Type, int Lanes>
TL_ATOMIC_DEVICE pack<Type, Lanes>
update_lanes(Type *p, pack<Type, Lanes> value, memory_order order,
             thread_scope scope) {
  constexpr bool is_bool = is_same_v<Type, bool>;
  if constexpr (is_same_v<Op, op::subtract> && !is_bool) {
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      value.lane[i] = detail::negate(value.lane[i]);
    return detail::update_lanes<op::add, Fetch, Alignment>(p, value, order,
                                                           scope);
  } else if constexpr (Lanes == 1) {
    return {{detail::update_scalar<Op, Fetch>(p, value.lane[0], order, scope)}};
  } else {
    constexpr int width = detail::instruction_width<Op, Type, Lanes>();
    if constexpr (width > 1 && width * sizeof(Type) > 4) {
      using piece = pack<Type, width>;
      if (instruction<Op, piece>::reaches(p) &&
          is_aligned<sizeof(piece), Alignment>(p))
        return detail::by_pieces<piece, true>(p, value, [=](Type *at, piece v) {
          return instruction<Op, piece>::template run<Fetch>(at, v, order,
                                                             scope);
        });
    }
    if constexpr (sizeof(Type) < 4 && Lanes % 2 == 0 && !is_bool) {
      using piece = pack<Type, sizeof(Type) == 1 && Lanes % 4 == 0 ? 4 : 2>;
      if (is_aligned<sizeof(piece), Alignment>(p))
        return detail::by_pieces<piece, width == 2>(
            p, value, [=](Type *at, piece v) {
              return detail::update_cell<Op, Fetch>(at, v, order, scope);
            });
    }
    return detail::by_pieces<Type, sizeof(Type) >= 4>(
        p, value, [=](Type *at, Type v) {
          return detail::update_scalar<Op, Fetch>(at, v, order, scope);
        });
  }
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_VECTOR_CUH
