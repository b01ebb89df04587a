// The toolkit's headers, and the few helpers that every other header needs.

#ifndef TL_ATOMIC_DETAIL_CONFIG_CUH
#define TL_ATOMIC_DETAIL_CONFIG_CUH

// Only the two enumerations are needed. All of <cuda/atomic> would triple the
// time that a small file takes to compile.
#if __has_include(<cuda/std/__atomic/order.h>) &&                              \
    __has_include(<cuda/std/__atomic/scopes.h>)
#include <cuda/std/__atomic/order.h>
#include <cuda/std/__atomic/scopes.h>
#else
#include <cuda/atomic>
#endif

#include <cuda/std/cstdint>
#include <cuda/std/type_traits>
#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <cuda_fp8.h>

#define TL_ATOMIC_DEVICE __device__ __forceinline__

// The host pass emits no device code. It is shown the newest forms.
#ifdef __CUDA_ARCH__
#define TL_ATOMIC_ARCH __CUDA_ARCH__
#else
#define TL_ATOMIC_ARCH 900
#endif

namespace tl_atomic::detail {

using ::cuda::memory_order;
using ::cuda::thread_scope;
using ::cuda::std::conditional_t;
using ::cuda::std::declval;
using ::cuda::std::enable_if_t;
using ::cuda::std::is_integral_v;
using ::cuda::std::is_same_v;
using ::cuda::std::remove_cv_t;
using ::cuda::std::remove_cvref_t;
using ::cuda::std::uint16_t;
using ::cuda::std::uint32_t;
using ::cuda::std::uint64_t;
using ::cuda::std::uint8_t;
using ::cuda::std::uintptr_t;
using ::cuda::std::void_t;

/// Makes a static_assert wait until its branch is instantiated.
template <class...> inline constexpr bool never = false;

template <class T, class... Candidates>
inline constexpr bool is_one_of = (is_same_v<T, Candidates> || ...);

/// The unsigned integer that is as wide as T.
template <class T>
using bits_t = conditional_t<
    sizeof(T) == 1, uint8_t,
    conditional_t<sizeof(T) == 2, uint16_t,
                  conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>>;

/// cuda::std::bit_cast refuses __half2, which is not trivially copyable, and
/// wrappers that have no default constructor.
template <class To, class From> TL_ATOMIC_DEVICE To bit_cast(const From &from) {
  static_assert(sizeof(To) == sizeof(From));
  union storage {
    TL_ATOMIC_DEVICE storage() {}
    To value;
  } to;
  memcpy(static_cast<void *>(&to.value), static_cast<const void *>(&from),
         sizeof(To));
  return to.value;
}

template <class T> TL_ATOMIC_DEVICE bits_t<T> to_bits(const T &value) {
  return detail::bit_cast<bits_t<T>>(value);
}

/// The T in the low bits of a word.
template <class T, class Word> TL_ATOMIC_DEVICE T from_bits(Word word) {
  return detail::bit_cast<T>(static_cast<bits_t<T>>(word));
}

/// How many bytes p lies past a multiple of Alignment.
template <unsigned Alignment>
TL_ATOMIC_DEVICE unsigned misalignment(const void *p) {
  return static_cast<unsigned>(reinterpret_cast<uintptr_t>(p)) % Alignment;
}

/// N scalars side by side: what every vector type is turned into.
template <class T, int N> struct pack {
  T lane[N];
};

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_CONFIG_CUH
