// Reduces a run of elements from shared into global memory with the copy engine
// (TMA) of sm_90 and later.

#ifndef TL_ATOMIC_BULK_CUH
#define TL_ATOMIC_BULK_CUH

#include "atomic.cuh"

#include <cuda/ptx>

namespace tl_atomic {

enum class bulk_op : unsigned char { add, min, max, bit_and, bit_or, bit_xor };

namespace detail {

/// The operation's names in this library and in cuda::ptx.
template <class Own, class Ptx> struct bulk_names_are {
  using own = Own;
  using ptx = Ptx;
};
template <bulk_op> struct bulk_names;
template <>
struct bulk_names<bulk_op::add>
    : bulk_names_are<op::add, ::cuda::ptx::op_add_t> {};
template <>
struct bulk_names<bulk_op::min>
    : bulk_names_are<op::minimum, ::cuda::ptx::op_min_t> {};
template <>
struct bulk_names<bulk_op::max>
    : bulk_names_are<op::maximum, ::cuda::ptx::op_max_t> {};
template <>
struct bulk_names<bulk_op::bit_and>
    : bulk_names_are<op::bit_and, ::cuda::ptx::op_and_op_t> {};
template <>
struct bulk_names<bulk_op::bit_or>
    : bulk_names_are<op::bit_or, ::cuda::ptx::op_or_op_t> {};
template <>
struct bulk_names<bulk_op::bit_xor>
    : bulk_names_are<op::bit_xor, ::cuda::ptx::op_xor_op_t> {};

/// The type that the engine is told. It has no signed 64-bit add, and needs
/// none: a sign matters only to min and max.
template <bulk_op Op, class Type>
using engine_t = conditional_t<is_integer<lane_t<Type>> &&
                                   !is_extremum<typename bulk_names<Op>::own>,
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

template <bulk_op Op, class Type>
TL_ATOMIC_DEVICE void start_bulk(Type *to, const Type *from, unsigned bytes) {
  if constexpr (is_same_v<Type, __half>) {
    // CUDA 12.9's cuda::ptx lacks these three forms.
#define TL_ATOMIC_BULK_HALF(OP, TEXT)                                          \
  if constexpr (Op == bulk_op::OP)                                             \
  asm volatile("cp.reduce.async.bulk.global.shared::cta.bulk_group" TEXT       \
               " [%0], [%1], %2;"                                              \
               :                                                               \
               : "l"(__cvta_generic_to_global(to)),                            \
                 "l"(__cvta_generic_to_shared(from)), "r"(bytes)               \
               : "memory")
    TL_ATOMIC_BULK_HALF(add, ".add.noftz.f16");
    TL_ATOMIC_BULK_HALF(min, ".min.f16");
    TL_ATOMIC_BULK_HALF(max, ".max.f16");
  } else {
    ::cuda::ptx::cp_reduce_async_bulk(
        ::cuda::ptx::space_global, ::cuda::ptx::space_shared,
        typename bulk_names<Op>::ptx(), to, from, bytes);
  }
}

} // namespace detail

/// Shows this thread's writes to shared memory to the copy engine. Each writer
/// calls it before the barrier that precedes bulk_reduce.
TL_ATOMIC_DEVICE void bulk_fence() {
#if TL_ATOMIC_ARCH >= 900
  ::cuda::ptx::fence_proxy_async(::cuda::ptx::space_shared);
#endif
}

/// Waits until all but this thread's last Pending reductions are complete.
template <int Pending = 0> TL_ATOMIC_DEVICE void bulk_wait() {
#if TL_ATOMIC_ARCH >= 900
  ::cuda::ptx::cp_async_bulk_wait_group(::cuda::ptx::n32_t<Pending>());
#endif
}

/// Waits only until they have read their source, which may then be reused.
template <int Pending = 0> TL_ATOMIC_DEVICE void bulk_wait_read() {
#if TL_ATOMIC_ARCH >= 900
  ::cuda::ptx::cp_async_bulk_wait_group_read(::cuda::ptx::n32_t<Pending>());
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
      using type = detail::engine_t<Op, Type>;
      done = count - count % unit;
      detail::start_bulk<Op>(reinterpret_cast<type *>(destination),
                             reinterpret_cast<const type *>(source),
                             done * sizeof(Type));
    }
    ::cuda::ptx::cp_async_bulk_commit_group();
#endif
#pragma unroll 1
    for (unsigned i = done; i < count; ++i)
      detail::update<typename detail::bulk_names<Op>::own, false>(
          destination + i, source[i], ::cuda::memory_order_relaxed,
          ::cuda::thread_scope_device);
  }
}

} // namespace tl_atomic

#endif // TL_ATOMIC_BULK_CUH
