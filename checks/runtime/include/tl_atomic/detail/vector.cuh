// Updates several lanes in the widest pieces that their address allows.

#ifndef TL_ATOMIC_DETAIL_VECTOR_CUH
#define TL_ATOMIC_DETAIL_VECTOR_CUH

#include "config.cuh"
#include "operations.cuh"
#include "ptx.cuh"
#include "scalar.cuh"

namespace tl_atomic::detail {

/// The widest instruction that divides these lanes. 1 if it is scalar.
template <class Op, class Type, int Lanes>
__host__ __device__ constexpr int instruction_width() {
  constexpr int even = Lanes & -Lanes;
  if constexpr (instruction<Op, pack<Type, even>>::exists)
    return even;
  else if constexpr (even > 1)
    return detail::instruction_width<Op, Type, even / 2>();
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
             thread_scope scope);

/// Of an odd number of lanes, all but the first or the last make aligned pairs.
template <class Op, bool Fetch, class Type, int Lanes>
TL_ATOMIC_DEVICE pack<Type, Lanes> update_odd(Type *p, pack<Type, Lanes> value,
                                              memory_order order,
                                              thread_scope scope) {
  constexpr int last = Lanes - 1;
  const bool leads = misalignment<2 * sizeof(Type)>(p) != 0;
  pack<Type, last> pairs;
#pragma unroll
  for (int i = 0; i < last; ++i)
    pairs.lane[i] = leads ? value.lane[i + 1] : value.lane[i];
  pairs = detail::update_lanes<Op, Fetch, 2 * sizeof(Type)>(p + leads, pairs,
                                                            order, scope);
  const Type single = detail::update_scalar<Op, Fetch>(
      leads ? p : p + last, leads ? value.lane[0] : value.lane[last], order,
      scope);
  value.lane[0] = leads ? single : pairs.lane[0];
#pragma unroll
  for (int i = 1; i < last; ++i)
    value.lane[i] = leads ? pairs.lane[i - 1] : pairs.lane[i];
  value.lane[last] = leads ? pairs.lane[last - 1] : single;
  return value;
}

template <class Op, bool Fetch, class Type, int Lanes, int Width>
TL_ATOMIC_DEVICE pack<Type, Lanes>
by_instruction(Type *p, pack<Type, Lanes> value, memory_order order,
               thread_scope scope) {
  using piece = pack<Type, Width>;
  return detail::by_pieces<piece, true>(p, value, [=](Type *at, piece v) {
    return instruction<Op, piece>::template run<Fetch>(at, v, order, scope);
  });
}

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
  } else if constexpr (Lanes % 2 == 1 &&
                       instruction<Op, pack<Type, 2>>::exists) {
    return detail::update_odd<Op, Fetch>(p, value, order, scope);
  } else {
    constexpr int width = detail::instruction_width<Op, Type, Lanes>();
    if constexpr (width > 1 && width * sizeof(Type) > 4) {
      if (instruction<Op, pack<Type, width>>::reaches(p)) {
        if (is_aligned<width * sizeof(Type), Alignment>(p))
          return detail::by_instruction<Op, Fetch, Type, Lanes, width>(
              p, value, order, scope);
        if constexpr (width * sizeof(Type) == 16 && sizeof(Type) == 4) {
          if (is_aligned<8, Alignment>(p))
            return detail::by_instruction<Op, Fetch, Type, Lanes, 2>(
                p, value, order, scope);
        }
      }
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
