// The toolkit's headers, and the few helpers that every other header needs.

#ifndef TL_ATOMIC_DETAIL_CONFIG_CUH
#define TL_ATOMIC_DETAIL_CONFIG_CUH

// Only the two enumerations are needed, and all of <cuda/atomic> takes longer
// to parse than this whole library.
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

// Under -G nothing is folded, so inlining would copy the instructions for every
// order, scope and address space into each call.
#ifdef __CUDACC_DEBUG__
#define TL_ATOMIC_DEVICE __device__ inline
#else
#define TL_ATOMIC_DEVICE __device__ __forceinline__
#endif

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

template <class Type, class... Candidates>
inline constexpr bool is_one_of = (is_same_v<Type, Candidates> || ...);

/// The unsigned integer that is as wide as Type.
template <class Type>
using bits_t = conditional_t<
    sizeof(Type) == 1, uint8_t,
    conditional_t<sizeof(Type) == 2, uint16_t,
                  conditional_t<sizeof(Type) == 4, uint32_t, uint64_t>>>;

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

template <class Type> TL_ATOMIC_DEVICE bits_t<Type> to_bits(const Type &value) {
  return detail::bit_cast<bits_t<Type>>(value);
}

/// The Type in the low bits of a word.
template <class Type, class Word> TL_ATOMIC_DEVICE Type from_bits(Word word) {
  return detail::bit_cast<Type>(static_cast<bits_t<Type>>(word));
}

/// How many bytes p lies past a multiple of Alignment.
template <unsigned Alignment>
TL_ATOMIC_DEVICE unsigned misalignment(const void *p) {
  return static_cast<unsigned>(reinterpret_cast<uintptr_t>(p)) % Alignment;
}

/// The same address. nvcc 13.0 aborts on __isGlobal(&s->byte), because it puts
/// `s` in the argument's place without a cast. It leaves alone a step over ints
/// whose length it cannot see, and still infers the address space through it.
TL_ATOMIC_DEVICE const void *shielded(const void *p) {
  int zero;
  asm("mov.s32 %0, 0;" : "=r"(zero));
  return static_cast<const int *>(p) + zero;
}

// These are constants wherever the compiler knows where p came from.
TL_ATOMIC_DEVICE bool in_global(const void *p) {
  return __isGlobal(shielded(p));
}
TL_ATOMIC_DEVICE bool in_shared(const void *p) {
  return __isShared(shielded(p));
}

/// Scalars side by side: what every vector type is turned into.
template <class Type, int Lanes> struct pack {
  Type lane[Lanes];
};

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_CONFIG_CUH
