// Numeric conversion of a caller's value to the destination's lanes.

#ifndef TL_ATOMIC_DETAIL_CONVERT_CUH
#define TL_ATOMIC_DETAIL_CONVERT_CUH

#include "config.cuh"
#include "shape.cuh"

namespace tl_atomic::detail {

template <class Type>
inline constexpr __nv_fp8_interpretation_t fp8_format =
    is_same_v<Type, __nv_fp8_e4m3> ? __NV_E4M3 : __NV_E5M2;

/// The same value in a built-in type.
template <class Type> TL_ATOMIC_DEVICE auto widen(Type value) {
  if constexpr (is_same_v<Type, __half>)
    return __half2float(value);
  else if constexpr (is_same_v<Type, __nv_bfloat16>)
    return __bfloat162float(value);
  else if constexpr (is_same_v<Type, __nv_fp8_e4m3>)
    return __half2float(__half(__nv_cvt_fp8_to_halfraw(value.__x, __NV_E4M3)));
  else if constexpr (is_same_v<Type, __nv_fp8_e5m2>) // The top byte of a half.
    return __half2float(detail::from_bits<__half>(value.__x << 8));
  else
    return value;
}

/// Rounds toward zero and saturates. NaN gives 0.
template <class To, class From> TL_ATOMIC_DEVICE To cut_to_integer(From x) {
  constexpr bool is_signed = ::cuda::std::is_signed_v<To>;
  constexpr To highest = static_cast<To>(bits_t<To>(-1) >> is_signed);
  constexpr To lowest = static_cast<To>(~highest);
  if (x >= static_cast<From>(highest))
    return highest;
  if (x > static_cast<From>(lowest))
    return static_cast<To>(x);
  return x <= static_cast<From>(lowest) ? lowest : To(0);
}

/// The same, to nearest even.
template <class To, class From> TL_ATOMIC_DEVICE To round_to_integer(From x) {
  if constexpr (is_same_v<From, float>)
    return detail::cut_to_integer<To>(rintf(x));
  else
    return detail::cut_to_integer<To>(rint(x));
}

/// Finite values saturate, as in CUDA's constructors. Unlike those, this keeps
/// an infinity where the format has one.
template <class To, class From> TL_ATOMIC_DEVICE To round_to_fp8(From x) {
  if constexpr (is_same_v<To, __nv_fp8_e5m2>) {
    if (isinf(x))
      return detail::from_bits<To>(x > 0 ? 0x7c : 0xfc);
  }
  if constexpr (is_same_v<From, double>)
    return detail::from_bits<To>(
        __nv_cvt_double_to_fp8(x, __NV_SATFINITE, fp8_format<To>));
  else
    return detail::from_bits<To>(
        __nv_cvt_float_to_fp8(x, __NV_SATFINITE, fp8_format<To>));
}

template <class From> TL_ATOMIC_DEVICE __nv_bfloat16 round_to_bf16(From x) {
  if constexpr (is_same_v<From, double>)
    return __double2bfloat16(x);
  else if constexpr (is_same_v<From, float> || sizeof(From) < 4)
    return __float2bfloat16_rn(static_cast<float>(x));
#if TL_ATOMIC_ARCH >= 800
  else if constexpr (::cuda::std::is_signed_v<From>)
    return __ll2bfloat16_rn(x);
  else
    return __ull2bfloat16_rn(x);
#else // CUDA 12.1 lacks those two here.
  else {
    // Truncating, with the last bit set if that lost anything, makes no tie.
    const float cut =
        ::cuda::std::is_signed_v<From> ? __ll2float_rz(x) : __ull2float_rz(x);
    const uint32_t inexact = static_cast<From>(cut) != x;
    return __float2bfloat16_rn(
        detail::from_bits<float>(detail::to_bits(cut) | inexact));
  }
#endif
}

/// From one lane type to another, rounding at most once. An integer may reach
/// half and fp8 through float: those that float rounds overflow both anyway.
template <class To, class From> TL_ATOMIC_DEVICE To convert_lane(From x) {
  using real = conditional_t<is_same_v<From, double>, double, float>;
  if constexpr (is_same_v<To, From>)
    return x;
  else if constexpr (is_half<From> || is_fp8<From>)
    return detail::convert_lane<To>(detail::widen(x));
  else if constexpr (is_same_v<To, bool>)
    return x != 0;
  else if constexpr (is_integer<To> && is_floating<From>)
    return detail::round_to_integer<To>(x);
  else if constexpr (is_fp8<To>)
    return detail::round_to_fp8<To>(static_cast<real>(x));
  else if constexpr (is_same_v<To, __nv_bfloat16>)
    return detail::round_to_bf16(x);
  else if constexpr (is_same_v<To, __half> && is_same_v<From, double>)
    return __double2half(x);
  else if constexpr (is_same_v<To, __half>)
    return __float2half_rn(static_cast<float>(x));
  else
    return static_cast<To>(x);
}

/// The number that an enumerator or a proxy class stands for, or void.
template <class Value, class = void> struct proxied {
  template <class Type>
  static constexpr bool gives =
      ::cuda::std::is_convertible_v<const Value &, Type>;
  using type = conditional_t<
      gives<float>, float,
      conditional_t<gives<__half>, __half,
                    conditional_t<gives<__nv_bfloat16>, __nv_bfloat16, void>>>;
};
template <class Value>
struct proxied<Value, enable_if_t<::cuda::std::is_arithmetic_v<
                          decltype(+declval<const Value &>())>>> {
  using type = decltype(+declval<const Value &>());
};

template <class Value>
using scalar_t =
    conditional_t<lane_count<Value> == 0,
                  typename conditional_t<lane_count<Value> == 0, proxied<Value>,
                                         ::cuda::std::remove_cv<void>>::type,
                  Value>;

template <class Value>
inline constexpr bool is_scalar_value = lane_count<scalar_t<Value>> == 1;

template <class To, class Value>
TL_ATOMIC_DEVICE To convert(const Value &value) {
  const scalar_t<Value> number = value;
  return detail::convert_lane<To>(
      detail::bit_cast<lane_t<scalar_t<Value>>>(number));
}

/// A number that an integer destination takes as C++ would.
template <class Number> struct truncating {
  Number number;
};
template <class Number> struct proxied<truncating<Number>> {
  using type = Number;
};

template <class To, class Number>
TL_ATOMIC_DEVICE To convert(const truncating<Number> &value) {
  using lane = lane_t<Number>;
  if constexpr (is_integer<To> && !is_same_v<To, bool> && is_floating<lane>)
    return detail::cut_to_integer<To>(
        detail::widen(detail::bit_cast<lane>(value.number)));
  else
    return detail::convert<To>(value.number);
}

/// What v[i] is, for pointers, arrays and array classes. CUTLASS's arrays give
/// proxies for their value_type.
template <class Value, class Item, class = void> struct item_of {
  using type = remove_cvref_t<Item>;
};
template <class Value, class Item>
struct item_of<Value, Item, void_t<typename Value::value_type>> {
  using type = remove_cv_t<typename Value::value_type>;
};
template <class Value, class = void> struct element {
  using type = void;
};
template <class Value>
struct element<Value, void_t<decltype(declval<const Value &>()[0])>>
    : item_of<Value, decltype(declval<const Value &>()[0])> {};

/// Whether that many lanes can be read from a Value.
template <class Value, int Lanes>
__host__ __device__ constexpr bool supplies_lanes() {
  using item = typename element<Value>::type;
  if constexpr (lane_count<Value> != 0 || is_same_v<item, void>) {
    return lane_count<Value> == Lanes;
  } else {
    constexpr int width = lane_count<scalar_t<item>>;
    if constexpr (width == 0)
      return false;
    else // Of an aggregate the length is known.
      return Lanes % width == 0 &&
             (!::cuda::std::is_aggregate_v<Value> ||
              sizeof(Value) >= Lanes / width * sizeof(item));
  }
}

template <class To, int Lanes, class Value>
TL_ATOMIC_DEVICE pack<To, Lanes> convert_lanes(const Value &value) {
  pack<To, Lanes> lanes;
  if constexpr (lane_count<Value> != 0) {
    const auto from = detail::bit_cast<pack_t<Value>>(value);
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      lanes.lane[i] = detail::convert_lane<To>(from.lane[i]);
  } else {
    using item = scalar_t<typename element<Value>::type>;
    constexpr int width = lane_count<item>;
#pragma unroll
    for (int i = 0; i < Lanes; i += width) {
      const item next = value[i / width];
      const auto part = detail::convert_lanes<To, width>(next);
#pragma unroll
      for (int j = 0; j < width; ++j)
        lanes.lane[i + j] = part.lane[j];
    }
  }
  return lanes;
}

/// Whether a Value can be the operand for a numeric destination Type.
template <class Type, class Value>
__host__ __device__ constexpr bool is_operand() {
  if constexpr (lane_count<Type> == 1)
    return is_scalar_value<Value>;
  else
    return detail::supplies_lanes<Value, lane_count<Type>>() ||
           (is_complex<Type> && is_scalar_value<Value>);
}

template <class Type, class Value>
TL_ATOMIC_DEVICE pack_t<Type> operand(const Value &value) {
  using lane = lane_t<Type>;
  if constexpr (lane_count<Type> == 1)
    return {{detail::convert<lane>(value)}};
  else if constexpr (is_scalar_value<Value>) // A real number for a complex one.
    return {{detail::convert<lane>(value), detail::convert<lane>(0)}};
  else
    return detail::convert_lanes<lane, lane_count<Type>>(value);
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_CONVERT_CUH
