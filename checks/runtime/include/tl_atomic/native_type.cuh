// native_type: how a wrapper class names the CUDA type whose bits it holds.

#ifndef TL_ATOMIC_NATIVE_TYPE_CUH
#define TL_ATOMIC_NATIVE_TYPE_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "detail/config.cuh"

#ifndef __CUDACC_RTC__
#include <limits>
#endif

namespace tl_atomic {
namespace detail {

// Frameworks' types are known by their members. Declaring them here would put
// their namespaces into every file that includes this one.

template <class Type, class = void> struct cutlass_native {
  using type = Type;
};
template <class Type>
struct cutlass_native<
    Type,
    enable_if_t<is_same_v<decltype(Type::bitcast(0).to_half()), __half>>> {
  using type = __half;
};
template <class Type>
struct cutlass_native<
    Type, enable_if_t<is_same_v<decltype(Type::bitcast(0).to_nv_bfloat16()),
                                __nv_bfloat16>>> {
  using type = __nv_bfloat16;
};
// TileLang's fp8 types inherit these members.
template <class Type>
struct cutlass_native<Type, enable_if_t<Type::IS_E4M3 != Type::IS_E5M2>> {
  using type = conditional_t<Type::IS_E4M3, __nv_fp8_e4m3, __nv_fp8_e5m2>;
};

template <class Type, class = void>
struct framework_native : cutlass_native<Type> {};

#ifndef __CUDACC_RTC__
template <class Type, int Digits, int MinExponent>
inline constexpr bool has_format =
    ::std::numeric_limits<Type>::digits == Digits &&
    ::std::numeric_limits<Type>::min_exponent == MinExponent;

// c10's types all have the same members. Only their limits tell them apart,
// also from the "fnuz" formats, which CUDA does not have.
template <class Type>
struct framework_native<Type, void_t<typename Type::from_bits_t>> {
  using type = conditional_t<
      has_format<Type, 11, -13>, __half,
      conditional_t<has_format<Type, 8, -125>, __nv_bfloat16,
                    conditional_t<has_format<Type, 4, -5>, __nv_fp8_e4m3,
                                  conditional_t<has_format<Type, 3, -13>,
                                                __nv_fp8_e5m2, Type>>>>;
};
#endif

} // namespace detail

/// `type` is the arithmetic or CUDA type that has Type's size and
/// representation. Specialise it to use a class of your own as a destination or
/// a value:
///
///   template <> struct tl_atomic::native_type<MyHalf> { using type = __half;
///   };
template <class Type, class Enable = void>
struct native_type : detail::framework_native<Type> {};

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

#elif defined(__cplusplus)

// A host compiler needs only to accept the specialisations.
namespace tl_atomic {
template <class Type, class Enable = void> struct native_type;
} // namespace tl_atomic

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_NATIVE_TYPE_CUH
