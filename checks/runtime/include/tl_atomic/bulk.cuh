// Reduces a run of elements from shared into global memory with the copy engine
// (TMA) of sm_90 and later.
//
// cuda::ptx is not used: CUDA 12.4 and older lack these instructions there, and
// 12.9 lacks their half forms.

#ifndef TL_ATOMIC_BULK_CUH
#define TL_ATOMIC_BULK_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "atomic.cuh"

namespace tl_atomic {

enum class bulk_op : unsigned char { add, min, max, bit_and, bit_or, bit_xor };

namespace detail {

/// The same operation, as atomic.cuh knows it.
template <bulk_op Op> struct element_op;
template <> struct element_op<bulk_op::add> {
  using type = op::add;
};
template <> struct element_op<bulk_op::min> {
  using type = op::minimum;
};
template <> struct element_op<bulk_op::max> {
  using type = op::maximum;
};
template <> struct element_op<bulk_op::bit_and> {
  using type = op::bit_and;
};
template <> struct element_op<bulk_op::bit_or> {
  using type = op::bit_or;
};
template <> struct element_op<bulk_op::bit_xor> {
  using type = op::bit_xor;
};

/// The type that the engine is told. It has no signed 64-bit add, and needs
/// none: a sign matters only to min and max.
template <bulk_op Op, class Type>
using engine_t = conditional_t<is_integer<lane_t<Type>> &&
                                   !is_extremum<typename element_op<Op>::type>,
                               bits_t<Type>, lane_t<Type>>;

template <bulk_op Op, class Type>
__host__ __device__ constexpr bool check_bulk() {
  using lane = conditional_t<lane_count<Type> == 1, lane_t<Type>, bool>;
  constexpr bool is_wide_integer = is_integer<lane> && sizeof(lane) >= 4;
  if constexpr (!detail::check_writable<Type>()) {
    return false;
  } else if constexpr (Op == bulk_op::add) {
    constexpr bool valid =
        is_wide_integer || is_half<lane> || is_one_of<lane, float, double>;
    static_assert(valid, "tl_atomic: a bulk add needs 32- or 64-bit integers, "
                         "half, bfloat16, float or double");
    return valid;
  } else if constexpr (Op == bulk_op::min || Op == bulk_op::max) {
    constexpr bool valid = is_wide_integer || is_half<lane>;
    static_assert(valid, "tl_atomic: a bulk min or max needs 32- or 64-bit "
                         "integers, half or bfloat16");
    return valid;
  } else {
    static_assert(is_wide_integer, "tl_atomic: a bulk and, or or xor needs 32- "
                                   "or 64-bit integers");
    return is_wide_integer;
  }
}

/// The engine's instruction for Op on an engine_t.
template <bulk_op Op, class Type> struct bulk_instruction;

#define TL_ATOMIC_DEFINE_BULK(OP, TYPE, TEXT)                                  \
  template <> struct bulk_instruction<bulk_op::OP, TYPE> {                     \
    static TL_ATOMIC_DEVICE void start(void *to, const void *from,             \
                                       unsigned bytes) {                       \
      asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group" TEXT   \
                   " [%0], [%1], %2;"                                          \
                   :                                                           \
                   : "l"(__cvta_generic_to_global(to)),                        \
                     "l"(__cvta_generic_to_shared(from)), "r"(bytes)           \
                   : "memory");                                                \
    }                                                                          \
  };

#if TL_ATOMIC_ARCH >= 900
TL_ATOMIC_DEFINE_BULK(add, uint32_t, ".add.u32")
TL_ATOMIC_DEFINE_BULK(add, uint64_t, ".add.u64")
TL_ATOMIC_DEFINE_BULK(add, __half, ".add.noftz.f16")
TL_ATOMIC_DEFINE_BULK(add, __nv_bfloat16, ".add.noftz.bf16")
TL_ATOMIC_DEFINE_BULK(add, float, ".add.f32")
TL_ATOMIC_DEFINE_BULK(add, double, ".add.f64")
TL_ATOMIC_DEFINE_BULK(min, uint32_t, ".min.u32")
TL_ATOMIC_DEFINE_BULK(min, uint64_t, ".min.u64")
TL_ATOMIC_DEFINE_BULK(min, ::cuda::std::int32_t, ".min.s32")
TL_ATOMIC_DEFINE_BULK(min, ::cuda::std::int64_t, ".min.s64")
TL_ATOMIC_DEFINE_BULK(min, __half, ".min.f16")
TL_ATOMIC_DEFINE_BULK(min, __nv_bfloat16, ".min.bf16")
TL_ATOMIC_DEFINE_BULK(max, uint32_t, ".max.u32")
TL_ATOMIC_DEFINE_BULK(max, uint64_t, ".max.u64")
TL_ATOMIC_DEFINE_BULK(max, ::cuda::std::int32_t, ".max.s32")
TL_ATOMIC_DEFINE_BULK(max, ::cuda::std::int64_t, ".max.s64")
TL_ATOMIC_DEFINE_BULK(max, __half, ".max.f16")
TL_ATOMIC_DEFINE_BULK(max, __nv_bfloat16, ".max.bf16")
TL_ATOMIC_DEFINE_BULK(bit_and, uint32_t, ".and.b32")
TL_ATOMIC_DEFINE_BULK(bit_and, uint64_t, ".and.b64")
TL_ATOMIC_DEFINE_BULK(bit_or, uint32_t, ".or.b32")
TL_ATOMIC_DEFINE_BULK(bit_or, uint64_t, ".or.b64")
TL_ATOMIC_DEFINE_BULK(bit_xor, uint32_t, ".xor.b32")
TL_ATOMIC_DEFINE_BULK(bit_xor, uint64_t, ".xor.b64")

/// Closes the group of reductions that bulk_wait counts as one.
TL_ATOMIC_DEVICE void commit_bulk() {
  asm volatile("cp.async.bulk.commit_group;" : : : "memory");
}
#endif

} // namespace detail

/// Shows this thread's writes to shared memory to the copy engine. Each writer
/// calls it before the barrier that precedes bulk_reduce.
TL_ATOMIC_DEVICE void bulk_fence() {
#if TL_ATOMIC_ARCH >= 900
  asm volatile("fence.proxy.async.shared::cta;" : : : "memory");
#endif
}

/// Waits until all but this thread's last Pending reductions are complete.
template <int Pending = 0> TL_ATOMIC_DEVICE void bulk_wait() {
#if TL_ATOMIC_ARCH >= 900
  asm volatile("cp.async.bulk.wait_group %0;" : : "n"(Pending) : "memory");
#endif
}

/// Waits only until they have read their source, which may then be reused.
template <int Pending = 0> TL_ATOMIC_DEVICE void bulk_wait_read() {
#if TL_ATOMIC_ARCH >= 900
  asm volatile("cp.async.bulk.wait_group.read %0;" : : "n"(Pending) : "memory");
#endif
}

/// One thread starts destination[i] = Op(destination[i], source[i]) for each i
/// below `count`. Each element is atomic by itself, relaxed, at device scope.
///
/// The engine takes whole 16-byte units between 16-byte aligned addresses, from
/// shared to global memory. The calling thread does whatever is left, and
/// before sm_90 everything, one element at a time.
template <bulk_op Op, class Type, class Source>
TL_ATOMIC_DEVICE void bulk_reduce(Type *destination, const Source *source,
                                  unsigned count) {
  if constexpr (!detail::is_same_v<detail::lane_t<Type>,
                                   detail::lane_t<Source>> ||
                sizeof(Type) != sizeof(Source)) {
    static_assert(detail::never<Type>,
                  "tl_atomic: a bulk reduce cannot convert; "
                  "source and destination need one type");
  } else if constexpr (detail::check_bulk<Op, Type>()) {
    unsigned done = 0;
#if TL_ATOMIC_ARCH >= 900
    constexpr unsigned unit = 16 / sizeof(Type);
    if (count >= unit && detail::in_global(destination) &&
        detail::in_shared(source) &&
        detail::misalignment<16>(destination) == 0 &&
        detail::misalignment<16>(source) == 0) {
      done = count - count % unit;
      detail::bulk_instruction<Op, detail::engine_t<Op, Type>>::start(
          destination, source, done * sizeof(Type));
    }
    detail::commit_bulk();
#endif
#pragma unroll 1
    for (unsigned i = done; i < count; ++i)
      detail::update<typename detail::element_op<Op>::type, false>(
          destination + i, source[i], ::cuda::memory_order_relaxed,
          ::cuda::thread_scope_device);
  }
}

} // namespace tl_atomic

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_BULK_CUH
