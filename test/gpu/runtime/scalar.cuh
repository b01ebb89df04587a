// Every scalar operation on one type.
#pragma once

#include "scenarios.cuh"

#include <tl_atomic/atomic.cuh>

template <class T> struct scalar_call {
  using type = T;
  static constexpr unsigned lanes = 1;

  static __device__ void run(const job &work, T *cells, const request *call,
                             uint64_t *result) {
    T *p = cells + call->cell;
    const T value = as<T>(call->value);
    const auto order = call->order;
    const auto scope = call->scope;
#define UPDATE(OPERATION, FETCH, STORE)                                        \
  if (work.op == operation::OPERATION && work.fetch)                           \
    *result = bits_of(tl_atomic::FETCH(p, value, order, scope));               \
  else if (work.op == operation::OPERATION)                                    \
  tl_atomic::STORE(p, value, order, scope)
    UPDATE(add, fetch_add, store_add);
    UPDATE(sub, fetch_sub, store_sub);
    UPDATE(min, fetch_min, store_min);
    UPDATE(max, fetch_max, store_max);
    UPDATE(exchange, exchange, store);
    if constexpr (std::is_integral_v<T>) {
      UPDATE(bit_and, fetch_and, store_and);
      UPDATE(bit_or, fetch_or, store_or);
      UPDATE(bit_xor, fetch_xor, store_xor);
      UPDATE(inc, fetch_inc, store_inc);
      UPDATE(dec, fetch_dec, store_dec);
    }
#undef UPDATE
    if (work.op == operation::load)
      *result = bits_of(tl_atomic::load(p, order, scope));
    if (work.op == operation::compare) {
      T expected = as<T>(call->expected);
      const bool swapped =
          tl_atomic::compare_exchange(p, expected, value, order, scope);
      // A wrong answer spoils the old value.
      *result = bits_of(expected) ^
                (swapped != (bits_of(expected) == call->expected));
    }
  }
};

template <class T> void test_scalar(scenarios &tests) {
  const subject what = subject_of<scalar_call<T>>("");
  for (int i = 0; i <= static_cast<int>(operation::load); ++i) {
    const auto op = static_cast<operation>(i);
    if (op >= operation::bit_and && op <= operation::dec &&
        what.type.is_floating())
      continue;
    tests.run(what, op, /*fetch=*/true);
    if (op <= operation::exchange)
      tests.run(what, op, /*fetch=*/false);
  }
}
