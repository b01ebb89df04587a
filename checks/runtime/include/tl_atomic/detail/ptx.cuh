// The hardware's atomic instructions, in each address space.
//
// cuda::atomic_ref is not used: it always emits generic addressing, which keeps
// ptxas from choosing the faster global and shared forms, and never emits
// `red`.

#ifndef TL_ATOMIC_DETAIL_PTX_CUH
#define TL_ATOMIC_DETAIL_PTX_CUH

#include "config.cuh"
#include "operations.cuh"
#include "order.cuh"

namespace tl_atomic::detail {

// These choose the space from the caller's `p`, and give the operands an
// `address`.
#define TL_ATOMIC_IN_GLOBAL(ACCESS, ...)                                       \
  {                                                                            \
    const uint64_t address = __cvta_generic_to_global(p);                      \
    ACCESS(".global" __VA_ARGS__)                                              \
  }
#define TL_ATOMIC_IN_SHARED(ACCESS, ...)                                       \
  {                                                                            \
    const uint64_t address = __cvta_generic_to_shared(p);                      \
    ACCESS(".shared" __VA_ARGS__)                                              \
  }
// On another block's shared memory, ptxas 13.0 turns some instructions into a
// plain load and store, which lose updates.
#define TL_ATOMIC_NOT_REMOTE(ACCESS, ...)                                      \
  if (in_global(p))                                                            \
    TL_ATOMIC_IN_GLOBAL(ACCESS, __VA_ARGS__)                                   \
  else                                                                         \
    TL_ATOMIC_IN_SHARED(ACCESS, __VA_ARGS__)
// The generic form is left for the shared memory of another block in a cluster.
#define TL_ATOMIC_ANYWHERE(ACCESS, ...)                                        \
  if (in_global(p))                                                            \
    TL_ATOMIC_IN_GLOBAL(ACCESS, __VA_ARGS__)                                   \
  else if (in_shared(p))                                                       \
    TL_ATOMIC_IN_SHARED(ACCESS, __VA_ARGS__)                                   \
  else {                                                                       \
    const uint64_t address = reinterpret_cast<uintptr_t>(p);                   \
    ACCESS(__VA_ARGS__)                                                        \
  }
#define TL_ATOMIC_IN_GLOBAL_REACHES(P) in_global(P)
#define TL_ATOMIC_IN_SHARED_REACHES(P) in_shared(P)
#define TL_ATOMIC_NOT_REMOTE_REACHES(P) in_global(P) || in_shared(P)
#define TL_ATOMIC_ANYWHERE_REACHES(P) true

/// Loads and stores of an unsigned integer.
template <class Bits> struct access;

#define TL_ATOMIC_DEFINE_ACCESS(BITS, REGISTER, TYPE, C)                       \
  template <> struct access<BITS> {                                            \
    static TL_ATOMIC_DEVICE BITS load(const void *p, memory_order order,       \
                                      thread_scope scope) {                    \
      REGISTER value;                                                          \
      before_access(order, scope);                                             \
      TL_ATOMIC_ANYWHERE(TL_ATOMIC_LD,                                         \
                         TYPE " %0, [%1];" : "=" C(value) : "l"(address))      \
      after_access(order, scope);                                              \
      return static_cast<BITS>(value);                                         \
    }                                                                          \
    static TL_ATOMIC_DEVICE void                                               \
    store(void *p, REGISTER value, memory_order order, thread_scope scope) {   \
      before_access(order, scope);                                             \
      TL_ATOMIC_ANYWHERE(TL_ATOMIC_ST, TYPE " [%0], %1;" : : "l"(address),     \
                         C(value))                                             \
    }                                                                          \
  };
#define TL_ATOMIC_DEFINE_CAS(BITS, TYPE, C)                                    \
  TL_ATOMIC_DEVICE BITS cas_word(void *p, BITS expected, BITS desired,         \
                                 memory_order order, thread_scope scope) {     \
    BITS old;                                                                  \
    before_access(order, scope);                                               \
    TL_ATOMIC_ANYWHERE(TL_ATOMIC_ATOM,                                         \
                       ".cas" TYPE                                             \
                       " %0, [%1], %2, %3;" : "=" C(old) : "l"(address),       \
                       C(expected), C(desired))                                \
    after_access(order, scope);                                                \
    return old;                                                                \
  }

TL_ATOMIC_DEFINE_ACCESS(uint8_t, uint16_t, ".b8", "h")
TL_ATOMIC_DEFINE_ACCESS(uint16_t, uint16_t, ".b16", "h")
TL_ATOMIC_DEFINE_ACCESS(uint32_t, uint32_t, ".b32", "r")
TL_ATOMIC_DEFINE_ACCESS(uint64_t, uint64_t, ".b64", "l")
TL_ATOMIC_DEFINE_CAS(uint32_t, ".b32", "r")
TL_ATOMIC_DEFINE_CAS(uint64_t, ".b64", "l")

/// The one instruction that does Op on a Type, if the target has one. It may be
/// `run` on the addresses that it `reaches`.
template <class Op, class Type> struct instruction {
  static constexpr bool exists = false;
};

// clang-format off
#define TL_ATOMIC_ATOM_1(C) " %0, [%1], %2;"                                   \
  : "=" C(old.lane[0]) : "l"(address), C(v.lane[0])
#define TL_ATOMIC_ATOM_2(C) " {%0, %1}, [%2], {%3, %4};"                       \
  : "=" C(old.lane[0]), "=" C(old.lane[1])                                     \
  : "l"(address), C(v.lane[0]), C(v.lane[1])
#define TL_ATOMIC_ATOM_4(C) " {%0, %1, %2, %3}, [%4], {%5, %6, %7, %8};"       \
  : "=" C(old.lane[0]), "=" C(old.lane[1]),                                    \
    "=" C(old.lane[2]), "=" C(old.lane[3])                                     \
  : "l"(address), C(v.lane[0]), C(v.lane[1]), C(v.lane[2]), C(v.lane[3])
#define TL_ATOMIC_RED_1(C) " [%0], %1;"                                        \
  : : "l"(address), C(v.lane[0])
#define TL_ATOMIC_RED_2(C) " [%0], {%1, %2};"                                  \
  : : "l"(address), C(v.lane[0]), C(v.lane[1])
#define TL_ATOMIC_RED_4(C) " [%0], {%1, %2, %3, %4};"                          \
  : : "l"(address), C(v.lane[0]), C(v.lane[1]), C(v.lane[2]), C(v.lane[3])
// clang-format on

// `red` has no exchange. Under -G, its half forms can crash ptxas 13.0.
#ifdef __CUDACC_DEBUG__
template <class Op> inline constexpr bool uses_red = false;
#else
template <class Op>
inline constexpr bool uses_red = !is_same_v<Op, op::exchange>;
#endif

// The operand travels in COUNT registers of constraint C. `red` cannot acquire.
#define TL_ATOMIC_DEFINE(WHERE, OP, TEXT, REGISTER, C, COUNT, ...)             \
  template <> struct instruction<op::OP, __VA_ARGS__> {                        \
    static constexpr bool exists = true;                                       \
    static TL_ATOMIC_DEVICE bool reaches([[maybe_unused]] const void *p) {     \
      return WHERE##_REACHES(p);                                               \
    }                                                                          \
    template <bool Fetch, class Type>                                          \
    static TL_ATOMIC_DEVICE Type run(void *p, Type value, memory_order order,  \
                                     thread_scope scope) {                     \
      const auto v = detail::bit_cast<pack<REGISTER, COUNT>>(value);           \
      pack<REGISTER, COUNT> old = {};                                          \
      before_access(order, scope);                                             \
      if constexpr (!Fetch && uses_red<op::OP>) {                              \
        if (!acquires(order)) {                                                \
          WHERE(TL_ATOMIC_RED, TEXT TL_ATOMIC_RED_##COUNT(C))                  \
          return value;                                                        \
        }                                                                      \
      }                                                                        \
      WHERE(TL_ATOMIC_ATOM, TEXT TL_ATOMIC_ATOM_##COUNT(C))                    \
      after_access(order, scope);                                              \
      return detail::bit_cast<Type>(old);                                      \
    }                                                                          \
  };
#define TL_ATOMIC_DEFINE_32(OP, TYPE, TEXT)                                    \
  TL_ATOMIC_DEFINE(TL_ATOMIC_ANYWHERE, OP, TEXT, uint32_t, "r", 1, TYPE)
#define TL_ATOMIC_DEFINE_64(OP, TYPE, TEXT)                                    \
  TL_ATOMIC_DEFINE(TL_ATOMIC_ANYWHERE, OP, TEXT, uint64_t, "l", 1, TYPE)
#define TL_ATOMIC_DEFINE_NEAR_64(OP, TYPE, TEXT)                               \
  TL_ATOMIC_DEFINE(TL_ATOMIC_NOT_REMOTE, OP, TEXT, uint64_t, "l", 1, TYPE)
#define TL_ATOMIC_DEFINE_ADD(TYPE, LANES, TEXT, COUNT)                         \
  TL_ATOMIC_DEFINE(TL_ATOMIC_IN_GLOBAL, add, TEXT, uint32_t, "r", COUNT,       \
                   pack<TYPE, LANES>)
#define TL_ATOMIC_DEFINE_PAIR(OP, TYPE, TEXT)                                  \
  TL_ATOMIC_DEFINE(TL_ATOMIC_IN_GLOBAL, OP, TEXT, uint16_t, "h", 2,            \
                   pack<TYPE, 2>)

TL_ATOMIC_DEFINE_32(add, uint32_t, ".add.u32")
TL_ATOMIC_DEFINE_64(add, uint64_t, ".add.u64")
TL_ATOMIC_DEFINE_32(add, float, ".add.f32")
TL_ATOMIC_DEFINE_64(add, double, ".add.f64")
TL_ATOMIC_DEFINE_32(minimum, uint32_t, ".min.u32")
TL_ATOMIC_DEFINE_NEAR_64(minimum, uint64_t, ".min.u64")
TL_ATOMIC_DEFINE_32(minimum, ::cuda::std::int32_t, ".min.s32")
TL_ATOMIC_DEFINE_NEAR_64(minimum, ::cuda::std::int64_t, ".min.s64")
TL_ATOMIC_DEFINE_32(maximum, uint32_t, ".max.u32")
TL_ATOMIC_DEFINE_NEAR_64(maximum, uint64_t, ".max.u64")
TL_ATOMIC_DEFINE_32(maximum, ::cuda::std::int32_t, ".max.s32")
TL_ATOMIC_DEFINE_NEAR_64(maximum, ::cuda::std::int64_t, ".max.s64")
TL_ATOMIC_DEFINE_32(bit_and, uint32_t, ".and.b32")
TL_ATOMIC_DEFINE_NEAR_64(bit_and, uint64_t, ".and.b64")
TL_ATOMIC_DEFINE_32(bit_or, uint32_t, ".or.b32")
TL_ATOMIC_DEFINE_NEAR_64(bit_or, uint64_t, ".or.b64")
TL_ATOMIC_DEFINE_32(bit_xor, uint32_t, ".xor.b32")
TL_ATOMIC_DEFINE_NEAR_64(bit_xor, uint64_t, ".xor.b64")
TL_ATOMIC_DEFINE_32(exchange, uint32_t, ".exch.b32")
TL_ATOMIC_DEFINE_64(exchange, uint64_t, ".exch.b64")
TL_ATOMIC_DEFINE_32(increment, uint32_t, ".inc.u32")
TL_ATOMIC_DEFINE_32(decrement, uint32_t, ".dec.u32")

// ptxas turns a scalar half or bf16 add into a bare compare-and-swap loop. That
// is the best there is in shared memory, but collapses in global memory.
TL_ATOMIC_DEFINE(TL_ATOMIC_NOT_REMOTE, add, ".add.noftz.f16x2", uint32_t, "r",
                 1, pack<__half, 2>)
#if TL_ATOMIC_ARCH >= 700
TL_ATOMIC_DEFINE(TL_ATOMIC_IN_SHARED, add, ".add.noftz.f16", uint16_t, "h", 1,
                 __half)
#endif
#if TL_ATOMIC_ARCH >= 900
TL_ATOMIC_DEFINE(TL_ATOMIC_NOT_REMOTE, add, ".add.noftz.bf16x2", uint32_t, "r",
                 1, pack<__nv_bfloat16, 2>)
TL_ATOMIC_DEFINE(TL_ATOMIC_IN_SHARED, add, ".add.noftz.bf16", uint16_t, "h", 1,
                 __nv_bfloat16)
TL_ATOMIC_DEFINE_ADD(__half, 4, ".add.noftz.v2.f16x2", 2)
TL_ATOMIC_DEFINE_ADD(__half, 8, ".add.noftz.v4.f16x2", 4)
TL_ATOMIC_DEFINE_ADD(__nv_bfloat16, 4, ".add.noftz.v2.bf16x2", 2)
TL_ATOMIC_DEFINE_ADD(__nv_bfloat16, 8, ".add.noftz.v4.bf16x2", 4)
TL_ATOMIC_DEFINE_ADD(float, 2, ".add.v2.f32", 2)
TL_ATOMIC_DEFINE_ADD(float, 4, ".add.v4.f32", 4)
TL_ATOMIC_DEFINE_PAIR(minimum, __half, ".min.noftz.v2.f16")
TL_ATOMIC_DEFINE_PAIR(maximum, __half, ".max.noftz.v2.f16")
TL_ATOMIC_DEFINE_PAIR(minimum, __nv_bfloat16, ".min.noftz.v2.bf16")
TL_ATOMIC_DEFINE_PAIR(maximum, __nv_bfloat16, ".max.noftz.v2.bf16")
#endif

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_PTX_CUH
