// The compare-and-swap loop, for what no instruction does.

#ifndef TL_ATOMIC_DETAIL_CAS_LOOP_CUH
#define TL_ATOMIC_DETAIL_CAS_LOOP_CUH

#include "config.cuh"
#include "operations.cuh"
#include "ptx.cuh"

namespace tl_atomic::detail {

/// Where a Type lies in the aligned word that the hardware can update.
template <class Type> struct field {
  using word_t = conditional_t<sizeof(Type) == 8, uint64_t, uint32_t>;

  void *word;
  unsigned shift;

  static TL_ATOMIC_DEVICE field at(void *p) {
    const unsigned offset = sizeof(Type) < 4 ? misalignment<4>(p) : 0;
    return {static_cast<char *>(p) - offset, 8 * offset};
  }

  TL_ATOMIC_DEVICE Type get(word_t from) const {
    return detail::from_bits<Type>(from >> shift);
  }

  TL_ATOMIC_DEVICE word_t set(word_t into, Type value) const {
    const word_t mask = word_t(bits_t<Type>(-1)) << shift;
    return (into & ~mask) | (word_t(detail::to_bits(value)) << shift);
  }

  template <class Op>
  TL_ATOMIC_DEVICE word_t apply(word_t to, Type value) const {
    return set(to, detail::apply<Op>(get(to), value));
  }

  TL_ATOMIC_DEVICE word_t load(thread_scope scope) const {
    return access<word_t>::load(word, ::cuda::memory_order_relaxed, scope);
  }

  TL_ATOMIC_DEVICE word_t cas(word_t expected, word_t desired,
                              memory_order order, thread_scope scope) const {
    return detail::cas_word(word, expected, desired, order, scope);
  }
};

/// Whether the whole word of data[index] lies within the `size` elements.
template <class Type>
TL_ATOMIC_DEVICE bool owns_word(Type *data, size_t size, size_t index) {
  const unsigned position =
      misalignment<4>(const_cast<remove_cv_t<Type> *>(data + index)) /
      sizeof(Type);
  return index >= position && index - position + 4 / sizeof(Type) <= size;
}

#if TL_ATOMIC_ARCH >= 700

/// Random sleeps that grow longer. A word takes one swap for each round trip to
/// L2, and attempts beyond that only delay the one that would succeed.
///
/// Measured on an H200: with a quarter of this ceiling a full GPU still jams,
/// and a higher one or faster growth leaves words idle.
class backoff {
  static constexpr unsigned ceiling_ns = 1U << 17;
  unsigned limit_ns = 512;

public:
  TL_ATOMIC_DEVICE void wait() {
    const auto noise = static_cast<unsigned>(clock()) * 0x9e3779b9U;
    __nanosleep(__umulhi(noise, limit_ns));
    limit_ns += limit_ns / 4;
    if (limit_ns > ceiling_ns)
      limit_ns = ceiling_ns;
  }
};

/// An update of a word that others are fighting for. Returns the word as it was
/// just before this thread's update.
///
/// The threads of a warp that want the same word share one swap. Their values
/// are applied one after another, not summed, so rounding and results are those
/// of separate operations.
///
/// Shuffles order no memory, and a fence pairs only with an access by its own
/// thread. So the leader releases and acquires for its team, and warp barriers
/// extend that to the others. A relaxed update needs this too: its caller may
/// have put fences around it.
template <class Op, bool Fetch, class Type>
TL_ATOMIC_DEVICE auto contended_update(field<Type> cell, Type value,
                                       memory_order order, thread_scope scope) {
  using word_t = typename field<Type>::word_t;
  int lane;
  asm("mov.u32 %0, %%laneid;" : "=r"(lane));
  unsigned waiting = __activemask();
  // A scope may differ between threads. It fits below the aligned address.
  const unsigned team = __match_any_sync(
      waiting, reinterpret_cast<uintptr_t>(cell.word) | (scope & 3U));
  const int leader = __ffs(static_cast<int>(team)) - 1;
  const word_t bits = detail::to_bits(value);

  // A fence empties the SM's L1 cache, which can halve a kernel's speed. So the
  // leader acquires only where that can matter, and releases by an update that
  // changes nothing, which orders its later writes to the word as well.
  const bool has_company = __popc(team) > 1;
  const bool must_acquire = (__ballot_sync(waiting, acquires(order)) & team) ||
                            (Fetch && has_company);
  __syncwarp(waiting);
  if (lane == leader && (has_company || releases(order)))
    instruction<op::bit_or, word_t>::template run<true>(
        cell.word, word_t(0), ::cuda::memory_order_release, scope);

  for (backoff delay;;) {
    delay.wait();
    const word_t seen = __shfl_sync(waiting, cell.load(scope), leader);
    word_t next = seen;
    word_t before = seen;
    for (unsigned rest = team; __any_sync(waiting, rest); rest &= rest - 1) {
      const int member = __ffs(static_cast<int>(rest)) - 1;
      const field<Type> its = {cell.word,
                               __shfl_sync(waiting, cell.shift, member)};
      const Type operand =
          detail::from_bits<Type>(__shfl_sync(waiting, bits, member));
      if (member == lane)
        before = next;
      if (rest != 0)
        next = its.template apply<Op>(next, operand);
    }
    const bool swapped =
        lane == leader &&
        cell.cas(seen, next, ::cuda::memory_order_relaxed, scope) == seen;
    if (swapped && must_acquire)
      fence(scope);
    __syncwarp(waiting);
    const bool done = __shfl_sync(waiting, swapped, leader);
    waiting = __ballot_sync(waiting, !done);
    if (done)
      return before;
  }
}

#endif

/// Does Op on the Type at p, and writes the rest of its word back as it was.
template <class Op, bool Fetch, class Type>
TL_ATOMIC_DEVICE Type cas_update(void *p, Type value, memory_order order,
                                 thread_scope scope) {
  const auto cell = field<Type>::at(p);
  auto seen = cell.load(scope);
  // Most collisions are chance, and soon over. In shared memory retrying is
  // always cheapest, and before sm_70 there is nothing else.
  const bool keeps_trying = TL_ATOMIC_ARCH < 700 || !in_global(p);
#pragma unroll 1
  for (int attempt = 0; keeps_trying || attempt < 4; ++attempt) {
    const auto next = cell.template apply<Op>(seen, value);
    if (is_extremum<Op> && is_relaxed(order) && next == seen)
      return cell.get(seen);
    const auto found = cell.cas(seen, next, order, scope);
    if (found == seen)
      return cell.get(seen);
    seen = found;
  }
#if TL_ATOMIC_ARCH >= 700
  seen = detail::contended_update<Op, Fetch>(cell, value, order, scope);
#endif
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
