// Sees any numeric type as a number of lanes of one of a few scalar types, so
// that the algorithms never meet a spelling, a wrapper or a vector class.

#ifndef TL_ATOMIC_DETAIL_SHAPE_CUH
#define TL_ATOMIC_DETAIL_SHAPE_CUH

#include "../native_type.cuh"
#include "config.cuh"

namespace tl_atomic::detail {

template <class T>
inline constexpr bool is_half = is_one_of<T, __half, __nv_bfloat16>;
template <class T>
inline constexpr bool is_fp8 = is_one_of<T, __nv_fp8_e4m3, __nv_fp8_e5m2>;
template <class T>
inline constexpr bool is_floating =
    is_one_of<T, float, double> || is_half<T> || is_fp8<T>;
template <class T>
inline constexpr bool is_integer =
    is_integral_v<T> && !is_same_v<T, bool> && sizeof(T) <= 8;

template <class Lane, int Count, bool Complex = false> struct shape_is {
  using lane = Lane;
  static constexpr int count = Count;
  static constexpr bool is_complex = Complex;
};
using not_numeric = shape_is<void, 0>;

template <class T> struct shape;

/// The shape of a T that consists of Count Members and nothing else.
template <class T, class Member, int Count, bool Complex = false>
using repeated = conditional_t<
    sizeof(T) == Count * sizeof(Member),
    shape_is<typename shape<remove_cvref_t<Member>>::lane,
             Count * shape<remove_cvref_t<Member>>::count, Complex>,
    not_numeric>;

template <class T, class = void> inline constexpr int has_z = 0;
template <class T>
inline constexpr int
    has_z<T, enable_if_t<is_same_v<decltype(T::x), decltype(T::z)>>> = 1;
template <class T, class = void> inline constexpr int has_w = 0;
template <class T>
inline constexpr int
    has_w<T, enable_if_t<is_same_v<decltype(T::x), decltype(T::w)>>> = 1;

/// float2, __half2, TileLang's fp8_e4_8_t and every class of their form.
template <class T, class = void> struct vector_shape : not_numeric {};
template <class T>
struct vector_shape<T, enable_if_t<is_same_v<decltype(T::x), decltype(T::y)>>>
    : repeated<T, decltype(T::x), 2 + has_z<T> + has_w<T>> {};

template <class T, class = void> struct class_shape : vector_shape<T> {};
template <class T>
struct class_shape<T, void_t<decltype(declval<const T &>().real()),
                             decltype(declval<const T &>().imag())>>
    : repeated<T, decltype(declval<const T &>().real()), 2, true> {};
template <class T, int N>
struct class_shape<pack<T, N>> : repeated<pack<T, N>, T, N> {};

template <class T, class = void> struct native_shape : class_shape<T> {};
template <class T>
struct native_shape<T, enable_if_t<is_floating<T> || is_same_v<T, bool>>>
    : shape_is<T, 1> {};
template <class T>
struct native_shape<T, enable_if_t<is_integer<T>>>
    : shape_is<conditional_t<::cuda::std::is_signed_v<T>,
                             ::cuda::std::make_signed_t<bits_t<T>>, bits_t<T>>,
               1> {};

/// `count` lanes of type `lane`; none if T is not a number.
template <class T> struct shape : native_shape<typename native_type<T>::type> {
  static_assert(sizeof(typename native_type<T>::type) == sizeof(T),
                "tl_atomic: native_type<T>::type must have the size of T");
};
template <> struct shape<void> : not_numeric {};

template <class T> using lane_t = typename shape<remove_cv_t<T>>::lane;
template <class T>
inline constexpr int lane_count = shape<remove_cv_t<T>>::count;
template <class T>
inline constexpr bool is_complex = shape<remove_cv_t<T>>::is_complex;
template <class T> using pack_t = pack<lane_t<T>, lane_count<T>>;

/// The first lane of *p. Every access to it is volatile PTX already.
template <class T> TL_ATOMIC_DEVICE lane_t<T> *first_lane(T *p) {
  return reinterpret_cast<lane_t<T> *>(const_cast<remove_cv_t<T> *>(p));
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_SHAPE_CUH
