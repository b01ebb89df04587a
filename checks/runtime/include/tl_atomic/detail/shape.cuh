// Sees any numeric type as a number of lanes of one of a few scalar types, so
// that the algorithms never meet a spelling, a wrapper or a vector class.

#ifndef TL_ATOMIC_DETAIL_SHAPE_CUH
#define TL_ATOMIC_DETAIL_SHAPE_CUH

#include "../native_type.cuh"
#include "config.cuh"

namespace tl_atomic::detail {

template <class Type>
inline constexpr bool is_half = is_one_of<Type, __half, __nv_bfloat16>;
template <class Type>
inline constexpr bool is_fp8 = is_one_of<Type, __nv_fp8_e4m3, __nv_fp8_e5m2>;
template <class Type>
inline constexpr bool is_floating =
    is_one_of<Type, float, double> || is_half<Type> || is_fp8<Type>;
template <class Type>
inline constexpr bool is_integer =
    is_integral_v<Type> && !is_same_v<Type, bool> && sizeof(Type) <= 8;

template <class Lane, int Count, bool Complex = false> struct shape_is {
  using lane = Lane;
  static constexpr int count = Count;
  static constexpr bool is_complex = Complex;
};
using not_numeric = shape_is<void, 0>;

template <class Type> struct shape;

/// The shape of a Type that consists of Count Members and nothing else.
template <class Type, class Member, int Count, bool Complex = false>
using repeated = conditional_t<
    sizeof(Type) == Count * sizeof(Member),
    shape_is<typename shape<remove_cvref_t<Member>>::lane,
             Count * shape<remove_cvref_t<Member>>::count, Complex>,
    not_numeric>;

template <class Type, class = void> inline constexpr int has_z = 0;
template <class Type>
inline constexpr int
    has_z<Type, enable_if_t<is_same_v<decltype(Type::x), decltype(Type::z)>>> =
        1;
template <class Type, class = void> inline constexpr int has_w = 0;
template <class Type>
inline constexpr int
    has_w<Type, enable_if_t<is_same_v<decltype(Type::x), decltype(Type::w)>>> =
        1;

/// float2, __half2, TileLang's fp8_e4_8_t and every class of their form.
template <class Type, class = void> struct vector_shape : not_numeric {};
template <class Type>
struct vector_shape<
    Type, enable_if_t<is_same_v<decltype(Type::x), decltype(Type::y)>>>
    : repeated<Type, decltype(Type::x), 2 + has_z<Type> + has_w<Type>> {};

template <class Type, class = void> struct class_shape : vector_shape<Type> {};
template <class Type>
struct class_shape<Type, void_t<decltype(declval<const Type &>().real()),
                                decltype(declval<const Type &>().imag())>>
    : repeated<Type, decltype(declval<const Type &>().real()), 2, true> {};
template <class Type, int Lanes>
struct class_shape<pack<Type, Lanes>>
    : repeated<pack<Type, Lanes>, Type, Lanes> {};

template <class Type, class = void> struct native_shape : class_shape<Type> {};
template <class Type>
struct native_shape<Type,
                    enable_if_t<is_floating<Type> || is_same_v<Type, bool>>>
    : shape_is<Type, 1> {};
template <class Type>
struct native_shape<Type, enable_if_t<is_integer<Type>>>
    : shape_is<
          conditional_t<::cuda::std::is_signed_v<Type>,
                        ::cuda::std::make_signed_t<bits_t<Type>>, bits_t<Type>>,
          1> {};

/// `count` lanes of type `lane`; none if Type is not a number.
template <class Type>
struct shape
    : conditional_t<sizeof(typename native_type<Type>::type) == sizeof(Type),
                    native_shape<typename native_type<Type>::type>,
                    not_numeric> {};
template <> struct shape<void> : not_numeric {};

template <class Type> using lane_t = typename shape<remove_cv_t<Type>>::lane;
template <class Type>
inline constexpr int lane_count = shape<remove_cv_t<Type>>::count;
template <class Type>
inline constexpr bool is_complex = shape<remove_cv_t<Type>>::is_complex;
template <class Type> using pack_t = pack<lane_t<Type>, lane_count<Type>>;

/// The first lane of *p. Every access to it is volatile PTX already.
template <class Type> TL_ATOMIC_DEVICE lane_t<Type> *first_lane(Type *p) {
  return reinterpret_cast<lane_t<Type> *>(const_cast<remove_cv_t<Type> *>(p));
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_SHAPE_CUH
