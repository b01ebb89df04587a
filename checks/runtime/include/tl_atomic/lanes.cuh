// lanes: the value of a multi-lane add, and the way to and from packed bits.

#ifndef TL_ATOMIC_LANES_CUH
#define TL_ATOMIC_LANES_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "detail/config.cuh"
#include "detail/convert.cuh"
#include "detail/shape.cuh"
#include "native_type.cuh"

namespace tl_atomic {
namespace detail {

template <class Type, int Lanes> struct named_lanes : pack<Type, Lanes> {};
template <class Type> struct named_lanes<Type, 2> {
  Type x, y;
};
template <class Type> struct named_lanes<Type, 4> {
  Type x, y, z, w;
};

/// Whether Value is how TileLang carries narrow lanes: uint1, uint2 or uint4.
template <class Value, class Type, int Lanes>
inline constexpr bool carries_bits =
    is_one_of<Value, uint1, uint2, uint4> &&
    sizeof(Value) == Lanes * sizeof(Type) && sizeof(Type) < 4;

/// What a braced list of numbers becomes.
template <class Type, int Lanes> struct listed : pack<lane_t<Type>, Lanes> {
  template <class... Values, enable_if_t<sizeof...(Values) == Lanes &&
                                             (is_scalar_value<Values> && ...),
                                         int> = 0>
  TL_ATOMIC_DEVICE listed(Values... values)
      : pack<lane_t<Type>, Lanes>{{detail::convert<lane_t<Type>>(values)...}} {}
};

/// Whether a Value is a function from a lane's number to what it is given.
template <class Value, class = void> inline constexpr bool makes_lanes = false;
template <class Value>
inline constexpr bool
    makes_lanes<Value, void_t<decltype(declval<const Value &>()(0))>> =
        lane_count<Value> == 0 &&
        is_same_v<typename element<Value>::type, void>;

/// So many lanes fill any instruction, and more would only hold registers.
inline constexpr int batch_lanes = 8;

/// What `make` returns for the lanes from `first` on, asked in order.
template <class Type, int Lanes, class Make>
TL_ATOMIC_DEVICE pack<lane_t<Type>, Lanes> batch(const Make &make, int first) {
  pack<lane_t<Type>, Lanes> values;
#pragma unroll
  for (int i = 0; i < Lanes; ++i)
    values.lane[i] = detail::convert<lane_t<Type>>(make(first + i));
  return values;
}

} // namespace detail

template <class Type, int Lanes>
struct native_type<detail::listed<Type, Lanes>> {
  using type = detail::pack<detail::lane_t<Type>, Lanes>;
};

/// Several values of one Type. Two or four of them are also named x, y, z and
/// w.
template <class Type, int Lanes>
struct lanes : detail::named_lanes<Type, Lanes> {
  TL_ATOMIC_DEVICE Type operator[](int i) const {
    return detail::bit_cast<detail::pack<Type, Lanes>>(*this).lane[i];
  }

  /// To the vector type with the same lanes, such as __half2; numerically to
  /// float2 or float4; and narrow lanes, packed, to uint1, uint2 or uint4.
  template <
      class Value,
      detail::enable_if_t<
          detail::carries_bits<Value, Type, Lanes> ||
              (detail::lane_count<Value> == Lanes &&
               !detail::is_one_of<Value, __half2_raw, __nv_bfloat162_raw> &&
               (detail::is_same_v<detail::lane_t<Value>,
                                  detail::lane_t<Type>> ||
                detail::is_one_of<Value, float2, float4>)),
          int> = 0>
  TL_ATOMIC_DEVICE operator Value() const {
    if constexpr (detail::carries_bits<Value, Type, Lanes>)
      return detail::bit_cast<Value>(*this);
    else
      return detail::bit_cast<Value>(detail::operand<Value>(*this));
  }
};

template <class Type, int Lanes> struct native_type<lanes<Type, Lanes>> {
  using type = detail::pack<Type, Lanes>;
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

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_LANES_CUH
