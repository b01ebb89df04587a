// Atomic operations on every numeric type, in global and shared memory.
//
// The destination alone picks the type, and the value is converted to it
// numerically. No function here changes a neighbouring element, even briefly.
// docs/runtime.md states the semantics.

#ifndef TL_ATOMIC_ATOMIC_CUH
#define TL_ATOMIC_ATOMIC_CUH

#include "detail/cas_loop.cuh"
#include "detail/config.cuh"
#include "detail/dispatch.cuh"
#include "detail/operations.cuh"
#include "detail/ptx.cuh"
#include "detail/scalar.cuh"
#include "lanes.cuh"
#include "native_type.cuh"

// The last two parameters of every function.
#define TL_ATOMIC_ORDER_AND_SCOPE                                              \
  ::cuda::memory_order order = ::cuda::memory_order_relaxed,                   \
                       ::cuda::thread_scope scope =                            \
                           ::cuda::thread_scope_device

namespace tl_atomic {

/// A load cannot release: asked to, it is seq_cst.
template <class T>
TL_ATOMIC_DEVICE detail::remove_cv_t<T> load(T *p, TL_ATOMIC_ORDER_AND_SCOPE) {
  using result = detail::remove_cv_t<T>;
  if constexpr (detail::check_cell<T>())
    return detail::bit_cast<result>(detail::access<detail::bits_t<T>>::load(
        detail::address_of(p),
        detail::releases(order) ? ::cuda::memory_order_seq_cst : order, scope));
  else
    return detail::rejected<result>();
}

/// A store cannot acquire: asked to, it is seq_cst.
template <class T, class V = detail::remove_cv_t<T>>
TL_ATOMIC_DEVICE void store(T *p, V value, TL_ATOMIC_ORDER_AND_SCOPE) {
  if constexpr (detail::check_assign<T, V>())
    detail::access<detail::bits_t<T>>::store(
        detail::address_of(p), detail::assigned_bits<T>(value),
        detail::acquires(order) ? ::cuda::memory_order_seq_cst : order, scope);
}

template <class T, class V = detail::remove_cv_t<T>>
TL_ATOMIC_DEVICE detail::remove_cv_t<T> exchange(T *p, V value,
                                                 TL_ATOMIC_ORDER_AND_SCOPE) {
  using result = detail::remove_cv_t<T>;
  if constexpr (detail::check_assign<T, V>())
    return detail::bit_cast<result>(
        detail::update_scalar<detail::op::exchange, true>(
            static_cast<detail::bits_t<T> *>(detail::address_of(p)),
            detail::assigned_bits<T>(value), order, scope));
  else
    return detail::rejected<result>();
}

/// Stores `desired` if *p has the bits of `expected`. Returns the old value, as
/// atomicCAS does.
template <class T, class E = detail::remove_cv_t<T>,
          class V = detail::remove_cv_t<T>>
TL_ATOMIC_DEVICE detail::remove_cv_t<T>
compare_and_swap(T *p, E expected, V desired, TL_ATOMIC_ORDER_AND_SCOPE) {
  using result = detail::remove_cv_t<T>;
  if constexpr (!detail::check_assign<T, V>())
    return detail::rejected<result>();
  else if constexpr (!detail::check_assign<T, E>())
    return detail::rejected<result>();
  else
    return detail::bit_cast<result>(detail::cas_bits(
        detail::address_of(p), detail::assigned_bits<T>(expected),
        detail::assigned_bits<T>(desired), order, scope));
}

/// Stores `desired` and returns true if *p has the bits of `expected`. If not,
/// loads *p into `expected`. Never fails spuriously.
template <class T, class V = detail::remove_cv_t<T>>
TL_ATOMIC_DEVICE bool compare_exchange(T *p, detail::remove_cv_t<T> &expected,
                                       V desired, TL_ATOMIC_ORDER_AND_SCOPE) {
  if constexpr (detail::check_assign<T, V>()) {
    const auto old =
        tl_atomic::compare_and_swap(p, expected, desired, order, scope);
    if (detail::to_bits(old) == detail::to_bits(expected))
      return true;
    expected = old;
  }
  return false;
}

// FETCH returns the old value. STORE returns nothing, and need not wait for it.
#define TL_ATOMIC_DEFINE_UPDATE(FETCH, STORE, OP)                              \
  template <class T, class V = detail::remove_cv_t<T>>                         \
  TL_ATOMIC_DEVICE detail::remove_cv_t<T> FETCH(T *p, V value,                 \
                                                TL_ATOMIC_ORDER_AND_SCOPE) {   \
    return detail::update<detail::op::OP, true>(p, value, order, scope);       \
  }                                                                            \
  template <class T, class V = detail::remove_cv_t<T>>                         \
  TL_ATOMIC_DEVICE void STORE(T *p, V value, TL_ATOMIC_ORDER_AND_SCOPE) {      \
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

/// Adds N lanes, from a pointer, an array or a vector, to p[0] ... p[N - 1].
/// Each lane is atomic by itself. Aligning p to all N lanes only adds speed.
template <int N, class T, class V>
TL_ATOMIC_DEVICE lanes<detail::remove_cv_t<T>, N>
fetch_add(T *p, const V &value, TL_ATOMIC_ORDER_AND_SCOPE) {
  return detail::add_lanes<N, true>(p, value, order, scope);
}

template <int N, class T, class V>
TL_ATOMIC_DEVICE void store_add(T *p, const V &value,
                                TL_ATOMIC_ORDER_AND_SCOPE) {
  detail::add_lanes<N, false>(p, value, order, scope);
}

} // namespace tl_atomic

#endif // TL_ATOMIC_ATOMIC_CUH
