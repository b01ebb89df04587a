// Atomic operations on every numeric type, in global and shared memory.
//
// The destination alone picks the type, and the value is converted to it
// numerically. No function here changes a neighbouring element, even briefly.
// To a host compiler this file is empty. docs/runtime.md states the semantics.

#ifndef TL_ATOMIC_ATOMIC_CUH
#define TL_ATOMIC_ATOMIC_CUH

#include "detail/language.cuh"

#ifdef TL_ATOMIC_ENABLED

#include "detail/cas_loop.cuh"
#include "detail/config.cuh"
#include "detail/dispatch.cuh"
#include "detail/operations.cuh"
#include "detail/ptx.cuh"
#include "detail/scalar.cuh"
#include "detail/warp.cuh"
#include "lanes.cuh"
#include "native_type.cuh"

// The last two parameters of every function.
#define TL_ATOMIC_ORDER_AND_SCOPE                                              \
  ::cuda::memory_order order = ::cuda::memory_order_relaxed,                   \
                       ::cuda::thread_scope scope =                            \
                           ::cuda::thread_scope_device

namespace tl_atomic {

/// A load cannot release: asked to, it is seq_cst.
template <class Type>
TL_ATOMIC_DEVICE detail::remove_cv_t<Type> load(Type *p,
                                                TL_ATOMIC_ORDER_AND_SCOPE) {
  using result = detail::remove_cv_t<Type>;
  if constexpr (detail::check_cell<Type>())
    return detail::bit_cast<result>(detail::access<detail::bits_t<Type>>::load(
        detail::address_of(p),
        detail::releases(order) ? ::cuda::memory_order_seq_cst : order, scope));
  else
    return detail::rejected<result>();
}

/// A store cannot acquire: asked to, it is seq_cst.
template <class Type, class Value = detail::remove_cv_t<Type>>
TL_ATOMIC_DEVICE void store(Type *p, Value value, TL_ATOMIC_ORDER_AND_SCOPE) {
  if constexpr (detail::check_assign<Type, Value>())
    detail::access<detail::bits_t<Type>>::store(
        detail::address_of(p), detail::assigned_bits<Type>(value),
        detail::acquires(order) ? ::cuda::memory_order_seq_cst : order, scope);
}

template <class Type, class Value = detail::remove_cv_t<Type>>
TL_ATOMIC_DEVICE detail::remove_cv_t<Type> exchange(Type *p, Value value,
                                                    TL_ATOMIC_ORDER_AND_SCOPE) {
  using result = detail::remove_cv_t<Type>;
  if constexpr (detail::check_assign<Type, Value>())
    return detail::bit_cast<result>(
        detail::update_scalar<detail::op::exchange, true>(
            static_cast<detail::bits_t<Type> *>(detail::address_of(p)),
            detail::assigned_bits<Type>(value), order, scope));
  else
    return detail::rejected<result>();
}

/// Stores `desired` if *p has the bits of `expected`. Returns the old value, as
/// atomicCAS does.
template <class Type, class Expected = detail::remove_cv_t<Type>,
          class Value = detail::remove_cv_t<Type>>
TL_ATOMIC_DEVICE detail::remove_cv_t<Type>
compare_and_swap(Type *p, Expected expected, Value desired,
                 TL_ATOMIC_ORDER_AND_SCOPE) {
  using result = detail::remove_cv_t<Type>;
  if constexpr (!detail::check_assign<Type, Value>())
    return detail::rejected<result>();
  else if constexpr (!detail::check_assign<Type, Expected>())
    return detail::rejected<result>();
  else
    return detail::bit_cast<result>(detail::cas_bits(
        detail::address_of(p), detail::assigned_bits<Type>(expected),
        detail::assigned_bits<Type>(desired), order, scope));
}

/// Stores `desired` and returns true if *p has the bits of `expected`. If not,
/// loads *p into `expected`. Never fails spuriously.
template <class Type, class Value = detail::remove_cv_t<Type>>
TL_ATOMIC_DEVICE bool
compare_exchange(Type *p, detail::remove_cv_t<Type> &expected, Value desired,
                 TL_ATOMIC_ORDER_AND_SCOPE) {
  if constexpr (detail::check_assign<Type, Value>()) {
    const auto old =
        tl_atomic::compare_and_swap(p, expected, desired, order, scope);
    if (detail::to_bits(old) == detail::to_bits(expected))
      return true;
    expected = old;
  }
  return false;
}

// FETCH returns the old value. STORE returns nothing, and need not read it, so
// a fence after it acquires nothing. FETCH reads even if its result is unused.
#define TL_ATOMIC_DEFINE_UPDATE(FETCH, STORE, OP)                              \
  template <class Type, class Value = detail::remove_cv_t<Type>>               \
  TL_ATOMIC_DEVICE detail::remove_cv_t<Type> FETCH(                            \
      Type *p, Value value, TL_ATOMIC_ORDER_AND_SCOPE) {                       \
    return detail::update<detail::op::OP, true>(p, value, order, scope);       \
  }                                                                            \
  template <class Type, class Value = detail::remove_cv_t<Type>>               \
  TL_ATOMIC_DEVICE void STORE(Type *p, Value value,                            \
                              TL_ATOMIC_ORDER_AND_SCOPE) {                     \
    detail::update<detail::op::OP, false>(p, value, order, scope);             \
  }

TL_ATOMIC_DEFINE_UPDATE(fetch_add, store_add, add)
TL_ATOMIC_DEFINE_UPDATE(fetch_sub, store_sub, subtract)
TL_ATOMIC_DEFINE_UPDATE(fetch_min, store_min, minimum)
TL_ATOMIC_DEFINE_UPDATE(fetch_max, store_max, maximum)
TL_ATOMIC_DEFINE_UPDATE(fetch_and, store_and, bit_and)
TL_ATOMIC_DEFINE_UPDATE(fetch_or, store_or, bit_or)
TL_ATOMIC_DEFINE_UPDATE(fetch_xor, store_xor, bit_xor)
// These count through 0 to `value` and wrap, as atomicInc and atomicDec do.
TL_ATOMIC_DEFINE_UPDATE(fetch_inc, store_inc, increment)
TL_ATOMIC_DEFINE_UPDATE(fetch_dec, store_dec, decrement)

/// Adds a pointer's, an array's, a vector's or a braced list's lanes to
/// p[0] ... p[Lanes - 1]. Each lane is atomic by itself. Aligning p to all of
/// them only adds speed.
template <int Lanes, class Type, class Value = detail::listed<Type, Lanes>>
TL_ATOMIC_DEVICE lanes<detail::remove_cv_t<Type>, Lanes>
fetch_add(Type *p, const Value &value, TL_ATOMIC_ORDER_AND_SCOPE) {
  return detail::add_lanes<Lanes, true>(p, value, order, scope);
}

template <int Lanes, class Type, class Value = detail::listed<Type, Lanes>,
          detail::enable_if_t<!detail::makes_lanes<Value>, int> = 0>
TL_ATOMIC_DEVICE void store_add(Type *p, const Value &value,
                                TL_ATOMIC_ORDER_AND_SCOPE) {
  detail::add_lanes<Lanes, false>(p, value, order, scope);
}

/// Adds make(i) to p[i], as a loop from 0 up to Lanes would.
template <int Lanes, class Type, class Make,
          detail::enable_if_t<detail::makes_lanes<Make>, int> = 0>
TL_ATOMIC_DEVICE void store_add(Type *p, const Make &make,
                                TL_ATOMIC_ORDER_AND_SCOPE) {
  if constexpr (detail::lane_count<Type> == 1) {
    constexpr int width = detail::batch_lanes, rest = Lanes % width;
#pragma unroll
    for (int first = 0; first < Lanes - rest; first += width)
      tl_atomic::store_add<width>(
          p + first, detail::batch<Type, width>(make, first), order, scope);
    if constexpr (rest > 0)
      tl_atomic::store_add<rest>(p + (Lanes - rest),
                                 detail::batch<Type, rest>(make, Lanes - rest),
                                 order, scope);
  } else {
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      tl_atomic::store_add(p + i, make(i), order, scope);
  }
}

/// Relaxed adds at device scope, of `value` to *p and of each further value to
/// the pointer before it. Threads of a warp that come here together with the
/// same pointers sum their values first, and add once.
template <class Type, class Value, class... More>
TL_ATOMIC_DEVICE void warp_add(Type *p, Value value, More... more) {
  static_assert(sizeof...(More) % 2 == 0,
                "tl_atomic: warp_add takes pairs of a pointer and a value");
  if constexpr (sizeof...(More) % 2 == 0)
    detail::add_pairs<1 + sizeof...(More) / 2>(p, value, more...);
}

/// The same for p[0] ... p[Lanes - 1], with the values that store_add takes.
template <int Lanes, class Type, class Value = detail::listed<Type, Lanes>,
          detail::enable_if_t<!detail::makes_lanes<Value>, int> = 0>
TL_ATOMIC_DEVICE void warp_add(Type *p, const Value &value) {
  if constexpr (detail::check_add_lanes<Lanes, Type, Value>())
    detail::add_in_warp(detail::addend_of(
        p, detail::convert_lanes<detail::lane_t<Type>, Lanes>(value)));
}

template <int Lanes, class Type, class Make,
          detail::enable_if_t<detail::makes_lanes<Make>, int> = 0>
TL_ATOMIC_DEVICE void warp_add(Type *p, const Make &make) {
  if constexpr (detail::lane_count<Type> == 1) {
    constexpr int width = detail::batch_lanes, rest = Lanes % width;
#pragma unroll
    for (int first = 0; first < Lanes - rest; first += width)
      tl_atomic::warp_add<width>(p + first,
                                 detail::batch<Type, width>(make, first));
    if constexpr (rest > 0)
      tl_atomic::warp_add<rest>(p + (Lanes - rest),
                                detail::batch<Type, rest>(make, Lanes - rest));
  } else {
#pragma unroll
    for (int i = 0; i < Lanes; ++i)
      tl_atomic::warp_add(p + i, make(i));
  }
}

/// Makes an integer destination round a floating value toward zero, as C++
/// does. Any other value, and any other destination, is as without it.
template <class Value> TL_ATOMIC_DEVICE auto truncated(Value value) {
  using number = detail::scalar_t<Value>;
  if constexpr (detail::is_scalar_value<Value>)
    return detail::truncating<number>{static_cast<number>(value)};
  else
    return value;
}

// compat::atomicAdd and its like take every type, and compile to the built-in
// of their name wherever that takes the call. Of the two call_ overloads, the
// one whose first parameter is an int is preferred.
#define TL_ATOMIC_DEFINE_COMPAT(NAME, FALLBACK, SCOPE)                         \
  namespace detail {                                                           \
  template <class Type, class... Values>                                       \
  TL_ATOMIC_DEVICE auto call_##NAME(int, Type *p, Values... values)            \
      -> decltype(::NAME(p, values...)) {                                      \
    return ::NAME(p, values...);                                               \
  }                                                                            \
  template <class Type, class... Values>                                       \
  TL_ATOMIC_DEVICE auto call_##NAME(long, Type *p, Values... values) {         \
    return tl_atomic::FALLBACK(p, tl_atomic::truncated(values)...,             \
                               ::cuda::memory_order_relaxed,                   \
                               ::cuda::thread_scope_##SCOPE);                  \
  }                                                                            \
  }                                                                            \
  namespace compat {                                                           \
  template <class Type, class... Values>                                       \
  TL_ATOMIC_DEVICE auto NAME(Type *p, Values... values) {                      \
    return detail::call_##NAME(0, p, values...);                               \
  }                                                                            \
  }
#define TL_ATOMIC_DEFINE_SCOPES(NAME, FALLBACK)                                \
  TL_ATOMIC_DEFINE_COMPAT(NAME, FALLBACK, device)                              \
  TL_ATOMIC_DEFINE_COMPAT(NAME##_block, FALLBACK, block)                       \
  TL_ATOMIC_DEFINE_COMPAT(NAME##_system, FALLBACK, system)

TL_ATOMIC_DEFINE_SCOPES(atomicAdd, fetch_add)
TL_ATOMIC_DEFINE_SCOPES(atomicSub, fetch_sub)
TL_ATOMIC_DEFINE_SCOPES(atomicMin, fetch_min)
TL_ATOMIC_DEFINE_SCOPES(atomicMax, fetch_max)
TL_ATOMIC_DEFINE_SCOPES(atomicAnd, fetch_and)
TL_ATOMIC_DEFINE_SCOPES(atomicOr, fetch_or)
TL_ATOMIC_DEFINE_SCOPES(atomicXor, fetch_xor)
TL_ATOMIC_DEFINE_SCOPES(atomicInc, fetch_inc)
TL_ATOMIC_DEFINE_SCOPES(atomicDec, fetch_dec)
TL_ATOMIC_DEFINE_SCOPES(atomicExch, exchange)
TL_ATOMIC_DEFINE_SCOPES(atomicCAS, compare_and_swap)

#undef TL_ATOMIC_DEFINE_SCOPES
#undef TL_ATOMIC_DEFINE_COMPAT

} // namespace tl_atomic

#endif // TL_ATOMIC_ENABLED
#endif // TL_ATOMIC_ATOMIC_CUH
