// lanes: the value of a multi-lane add, and the way to and from packed bits.

#ifndef TL_ATOMIC_LANES_CUH
#define TL_ATOMIC_LANES_CUH

#include "detail/config.cuh"
#include "detail/convert.cuh"
#include "detail/shape.cuh"
#include "native_type.cuh"

namespace tl_atomic {
namespace detail {

template <class T, int N> struct named_lanes : pack<T, N> {};
template <class T> struct named_lanes<T, 2> {
  T x, y;
};
template <class T> struct named_lanes<T, 4> {
  T x, y, z, w;
};

/// Whether V is how TileLang carries N narrow floats: uint1, uint2 or uint4.
template <class V, class T, int N>
inline constexpr bool carries_bits =
    is_one_of<V, uint1, uint2, uint4> && sizeof(V) == N * sizeof(T) &&
    sizeof(T) < 4;

} // namespace detail

/// N values of type T. Two or four of them are also named x, y, z and w.
template <class T, int N> struct lanes : detail::named_lanes<T, N> {
  TL_ATOMIC_DEVICE T operator[](int i) const {
    return detail::bit_cast<detail::pack<T, N>>(*this).lane[i];
  }

  /// To the vector type with the same lanes, such as __half2; numerically to
  /// float2 or float4; and narrow lanes, packed, to uint1, uint2 or uint4.
  template <class V,
            detail::enable_if_t<
                detail::carries_bits<V, T, N> ||
                    (detail::lane_count<V> == N &&
                     !detail::is_one_of<V, __half2_raw, __nv_bfloat162_raw> &&
                     (detail::is_same_v<detail::lane_t<V>, detail::lane_t<T>> ||
                      detail::is_one_of<V, float2, float4>)),
                int> = 0>
  TL_ATOMIC_DEVICE operator V() const {
    if constexpr (detail::carries_bits<V, T, N>)
      return detail::bit_cast<V>(*this);
    else
      return detail::bit_cast<V>(detail::operand<V>(*this));
  }
};

template <class T, int N> struct native_type<lanes<T, N>> {
  using type = detail::pack<T, N>;
};

/// Reads packed bits, such as a uint2 that holds four halves, as their lanes.
template <class Lane, class Bits>
TL_ATOMIC_DEVICE auto unpack(const Bits &bits) {
  constexpr bool fits =
      detail::lane_count<Lane> == 1 && sizeof(Bits) % sizeof(Lane) == 0;
  static_assert(fits, "tl_atomic: unpack<Lane> needs a scalar Lane type, and "
                      "bits that hold a whole number of them");
  if constexpr (fits)
    return detail::bit_cast<
        lanes<detail::remove_cv_t<Lane>, sizeof(Bits) / sizeof(Lane)>>(bits);
}

} // namespace tl_atomic

#endif // TL_ATOMIC_LANES_CUH
