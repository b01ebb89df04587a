// The compare-and-swap loop, for what no instruction does.

#ifndef TL_ATOMIC_DETAIL_CAS_LOOP_CUH
#define TL_ATOMIC_DETAIL_CAS_LOOP_CUH

#include "config.cuh"
#include "operations.cuh"
#include "ptx.cuh"

namespace tl_atomic::detail {

/// Where a T lies in the aligned word that the hardware can update.
template <class T> struct field {
  using word_t = conditional_t<sizeof(T) == 8, uint64_t, uint32_t>;

  void *word;
  unsigned shift;

  static TL_ATOMIC_DEVICE field at(void *p) {
    const unsigned offset = sizeof(T) < 4 ? misalignment<4>(p) : 0;
    return {static_cast<char *>(p) - offset, 8 * offset};
  }

  TL_ATOMIC_DEVICE T get(word_t from) const {
    return detail::from_bits<T>(from >> shift);
  }

  TL_ATOMIC_DEVICE word_t set(word_t into, T value) const {
    const word_t mask = word_t(bits_t<T>(-1)) << shift;
    return (into & ~mask) | (word_t(detail::to_bits(value)) << shift);
  }

  template <class Op> TL_ATOMIC_DEVICE word_t apply(word_t to, T value) const {
    return set(to, detail::apply<Op>(get(to), value));
  }

  TL_ATOMIC_DEVICE word_t load(thread_scope scope) const {
    return access<word_t>::load(word, ::cuda::memory_order_relaxed, scope);
  }

  TL_ATOMIC_DEVICE word_t cas(word_t expected, word_t desired,
                              memory_order order, thread_scope scope) const {
    return access<word_t>::cas(word, expected, desired, order, scope);
  }
};

#if TL_ATOMIC_ARCH >= 700

/// Random sleeps that double in length. A word takes one swap a round trip to
/// L2, and each attempt beyond that only delays the one that would succeed.
class backoff {
  static constexpr unsigned first_ns = 1U << 10;
  static constexpr unsigned last_ns = 1U << 19;
  unsigned limit_ns = first_ns;

public:
  TL_ATOMIC_DEVICE void wait() {
    const auto noise = static_cast<unsigned>(clock()) * 0x9e3779b9U;
    __nanosleep(__umulhi(noise, limit_ns));
    limit_ns = limit_ns < last_ns ? 2 * limit_ns : last_ns;
  }
};

/// A relaxed update of a word that others are fighting for. Returns the word as
/// it was just before this thread's update.
///
/// The threads of a warp that want the same word share one swap. Their values
/// are applied one after another, not summed, so rounding and results are those
/// of separate operations.
template <class Op, class T>
TL_ATOMIC_DEVICE auto contended_update(field<T> cell, T value,
                                       thread_scope scope) {
  using word_t = typename field<T>::word_t;
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  unsigned waiting = __activemask();
  // A scope may differ between threads. It fits below the aligned address.
  const unsigned team = __match_any_sync(
      waiting, reinterpret_cast<uintptr_t>(cell.word) | (scope & 3U));
  const int leader = __ffs(static_cast<int>(team)) - 1;
  const word_t bits = detail::to_bits(value);

  for (backoff delay;;) {
    if (__isGlobal(cell.word))
      delay.wait();
    const word_t seen = __shfl_sync(waiting, cell.load(scope), leader);
    word_t next = seen;
    word_t before = seen;
    for (unsigned rest = team; __any_sync(waiting, rest); rest &= rest - 1) {
      const int member = __ffs(static_cast<int>(rest)) - 1;
      const field<T> its = {cell.word,
                            __shfl_sync(waiting, cell.shift, member)};
      const T operand =
          detail::from_bits<T>(__shfl_sync(waiting, bits, member));
      if (member == lane)
        before = next;
      if (rest != 0)
        next = its.template apply<Op>(next, operand);
    }
    const bool swapped =
        lane == leader &&
        cell.cas(seen, next, ::cuda::memory_order_relaxed, scope) == seen;
    const bool done = __shfl_sync(waiting, swapped, leader);
    waiting = __ballot_sync(waiting, !done);
    if (done)
      return before;
  }
}

#else // No match and no sleep before sm_70.

template <class Op, class T>
TL_ATOMIC_DEVICE auto contended_update(field<T> cell, T value,
                                       thread_scope scope) {
  for (auto seen = cell.load(scope);;) {
    const auto found = cell.cas(seen, cell.template apply<Op>(seen, value),
                                ::cuda::memory_order_relaxed, scope);
    if (found == seen)
      return seen;
    seen = found;
  }
}

#endif

/// Does Op on the T at p, and writes the rest of its word back as it was.
template <class Op, class T>
TL_ATOMIC_DEVICE T cas_update(void *p, T value, memory_order order,
                              thread_scope scope) {
  const auto cell = field<T>::at(p);
  auto seen = cell.load(scope);
  // Most collisions are chance, and over by the next attempt.
#pragma unroll 1
  for (int attempt = 0; attempt < 2; ++attempt) {
    const auto next = cell.template apply<Op>(seen, value);
    if (is_extremum<Op> && is_relaxed(order) && next == seen)
      return cell.get(seen);
    const auto found = cell.cas(seen, next, order, scope);
    if (found == seen)
      return cell.get(seen);
    seen = found;
  }
  if (releases(order))
    fence(scope);
  seen = detail::contended_update<Op>(cell, value, scope);
  if (acquires(order))
    fence(scope);
  return cell.get(seen);
}

/// A strong compare-and-swap on bits. Returns the old value.
template <class Bits>
TL_ATOMIC_DEVICE Bits cas_bits(void *p, Bits expected, Bits desired,
                               memory_order order, thread_scope scope) {
  const auto cell = field<Bits>::at(p);
  if constexpr (sizeof(Bits) >= 4) {
    return cell.cas(expected, desired, order, scope);
  } else {
    // A change to a neighbour is no reason to fail.
    for (uint32_t seen = cell.load(scope);;) {
      const uint32_t guess = cell.set(seen, expected);
      seen = cell.cas(guess, cell.set(seen, desired), order, scope);
      if (seen == guess || cell.get(seen) != expected)
        return cell.get(seen);
    }
  }
}

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_CAS_LOOP_CUH
