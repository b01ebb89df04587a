// native_type: how a wrapper class names the CUDA type whose bits it holds.

#ifndef TL_ATOMIC_NATIVE_TYPE_CUH
#define TL_ATOMIC_NATIVE_TYPE_CUH

#include "detail/config.cuh"

#ifndef __CUDACC_RTC__
#include <limits>
#endif

namespace tl_atomic {
namespace detail {

// Frameworks' types are known by their members. Declaring them here would put
// their namespaces into every file that includes this one.

template <class T, class = void> struct cutlass_native {
  using type = T;
};
template <class T>
struct cutlass_native<
    T, enable_if_t<is_same_v<decltype(T::bitcast(0).to_half()), __half>>> {
  using type = __half;
};
template <class T>
struct cutlass_native<
    T, enable_if_t<is_same_v<decltype(T::bitcast(0).to_nv_bfloat16()),
                             __nv_bfloat16>>> {
  using type = __nv_bfloat16;
};
// TileLang's fp8 types inherit these members.
template <class T>
struct cutlass_native<T, enable_if_t<T::IS_E4M3 != T::IS_E5M2>> {
  using type = conditional_t<T::IS_E4M3, __nv_fp8_e4m3, __nv_fp8_e5m2>;
};

template <class T, class = void> struct framework_native : cutlass_native<T> {};

#ifndef __CUDACC_RTC__
template <class T, int Digits, int MinExponent>
inline constexpr bool has_format =
    ::std::numeric_limits<T>::digits == Digits &&
    ::std::numeric_limits<T>::min_exponent == MinExponent;

// c10's types all have the same members. Only their limits tell them apart,
// also from the "fnuz" formats, which CUDA does not have.
template <class T> struct framework_native<T, void_t<typename T::from_bits_t>> {
  using type = conditional_t<
      has_format<T, 11, -13>, __half,
      conditional_t<has_format<T, 8, -125>, __nv_bfloat16,
                    conditional_t<has_format<T, 4, -5>, __nv_fp8_e4m3,
                                  conditional_t<has_format<T, 3, -13>,
                                                __nv_fp8_e5m2, T>>>>;
};
#endif

} // namespace detail

/// `type` is the arithmetic or CUDA type that has T's size and representation.
/// Specialise it to use a class of your own as a destination or a value:
///
///   template <> struct tl_atomic::native_type<MyHalf> { using type = __half;
///   };
template <class T, class Enable = void>
struct native_type : detail::framework_native<T> {};

// The toolkit's own types whose members do not show what they hold.
template <> struct native_type<__half_raw> {
  using type = __half;
};
template <> struct native_type<__half2_raw> {
  using type = __half2;
};
template <> struct native_type<__nv_bfloat16_raw> {
  using type = __nv_bfloat16;
};
template <> struct native_type<__nv_bfloat162_raw> {
  using type = __nv_bfloat162;
};
template <> struct native_type<__nv_fp8x2_e4m3> {
  using type = detail::pack<__nv_fp8_e4m3, 2>;
};
template <> struct native_type<__nv_fp8x4_e4m3> {
  using type = detail::pack<__nv_fp8_e4m3, 4>;
};
template <> struct native_type<__nv_fp8x2_e5m2> {
  using type = detail::pack<__nv_fp8_e5m2, 2>;
};
template <> struct native_type<__nv_fp8x4_e5m2> {
  using type = detail::pack<__nv_fp8_e5m2, 4>;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_NATIVE_TYPE_CUH
