// How memory orders and scopes become PTX.
//
// PTX spells them in the opcode, so the macros here write out each combination.
// Where the arguments are constants, one instruction remains.

#ifndef TL_ATOMIC_DETAIL_ORDER_CUH
#define TL_ATOMIC_DETAIL_ORDER_CUH

#include "config.cuh"

namespace tl_atomic::detail {

TL_ATOMIC_DEVICE bool is_relaxed(memory_order order) {
  return order == ::cuda::memory_order_relaxed;
}

TL_ATOMIC_DEVICE bool is_seq_cst(memory_order order) {
  return order == ::cuda::memory_order_seq_cst;
}

TL_ATOMIC_DEVICE bool acquires(memory_order order) {
  return !is_relaxed(order) && order != ::cuda::memory_order_release;
}

TL_ATOMIC_DEVICE bool releases(memory_order order) {
  return order == ::cuda::memory_order_release ||
         order == ::cuda::memory_order_acq_rel || is_seq_cst(order);
}

// In these macros `...` is the rest of an asm statement: the end of the
// instruction's text, its outputs and its inputs. They read the caller's
// `order` and `scope`.

#define TL_ATOMIC_BY_SCOPE(OPCODE, ...)                                        \
  if (scope == ::cuda::thread_scope_device)                                    \
    asm volatile(OPCODE ".gpu" __VA_ARGS__ : "memory");                        \
  else if (scope == ::cuda::thread_scope_system)                               \
    asm volatile(OPCODE ".sys" __VA_ARGS__ : "memory");                        \
  else                                                                         \
    asm volatile(OPCODE ".cta" __VA_ARGS__ : "memory");

#if TL_ATOMIC_ARCH >= 700

TL_ATOMIC_DEVICE void fence(thread_scope scope){
    TL_ATOMIC_BY_SCOPE("fence.acq_rel", ";" : :)}

// As in libcu++, seq_cst is fence.sc and then the access, which acquires if it
// reads. The fence does the releasing.
TL_ATOMIC_DEVICE void before_access(memory_order order, thread_scope scope) {
  if (is_seq_cst(order)) {
    TL_ATOMIC_BY_SCOPE("fence.sc", ";" : :)
  }
}

TL_ATOMIC_DEVICE void after_access(memory_order, thread_scope) {}

#define TL_ATOMIC_EITHER(OPCODE, CONDITION, ORDER, ...)                        \
  if (CONDITION) {                                                             \
    TL_ATOMIC_BY_SCOPE(OPCODE ORDER, __VA_ARGS__)                              \
  } else {                                                                     \
    TL_ATOMIC_BY_SCOPE(OPCODE ".relaxed", __VA_ARGS__)                         \
  }
#define TL_ATOMIC_LD(...)                                                      \
  TL_ATOMIC_EITHER("ld", acquires(order), ".acquire", __VA_ARGS__)
#define TL_ATOMIC_ST(...)                                                      \
  TL_ATOMIC_EITHER("st", order == ::cuda::memory_order_release, ".release",    \
                   __VA_ARGS__)
#define TL_ATOMIC_RED(...)                                                     \
  TL_ATOMIC_EITHER("red", releases(order), ".release", __VA_ARGS__)
#define TL_ATOMIC_ATOM(...)                                                    \
  if (order == ::cuda::memory_order_acq_rel) {                                 \
    TL_ATOMIC_BY_SCOPE("atom.acq_rel", __VA_ARGS__)                            \
  } else if (order == ::cuda::memory_order_release) {                          \
    TL_ATOMIC_BY_SCOPE("atom.release", __VA_ARGS__)                            \
  } else                                                                       \
    TL_ATOMIC_EITHER("atom", acquires(order), ".acquire", __VA_ARGS__)

#else // Before sm_70 accesses have no order: barriers surround them.

TL_ATOMIC_DEVICE void fence(thread_scope scope) {
  if (scope == ::cuda::thread_scope_device)
    __threadfence();
  else if (scope == ::cuda::thread_scope_system)
    __threadfence_system();
  else
    __threadfence_block();
}

TL_ATOMIC_DEVICE void before_access(memory_order order, thread_scope scope) {
  if (releases(order))
    fence(scope);
}

TL_ATOMIC_DEVICE void after_access(memory_order order, thread_scope scope) {
  if (acquires(order))
    fence(scope);
}

#define TL_ATOMIC_LD(...) asm volatile("ld.volatile" __VA_ARGS__ : "memory");
#define TL_ATOMIC_ST(...) asm volatile("st.volatile" __VA_ARGS__ : "memory");
#define TL_ATOMIC_RED(...) TL_ATOMIC_BY_SCOPE("red", __VA_ARGS__)
#define TL_ATOMIC_ATOM(...) TL_ATOMIC_BY_SCOPE("atom", __VA_ARGS__)

#endif

} // namespace tl_atomic::detail

#endif // TL_ATOMIC_DETAIL_ORDER_CUH
