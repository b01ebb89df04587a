//===- Operation.h - Operations, orders and scopes --------------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_OPERATION_H
#define TL_ATOMIC_MODEL_OPERATION_H

#include "llvm/ADT/StringRef.h"
#include <cstdint>
#include <optional>

namespace tl_atomic {

enum class Operation : uint8_t {
  Add,
  Sub,
  Min,
  Max,
  And,
  Or,
  Xor,
  Inc,
  Dec,
  Mul,
  Exchange,
  CompareSwap,
  Load,
  Store,
};

/// Numbered as cuda::memory_order is.
enum class Order : uint8_t {
  Relaxed,
  Consume,
  Acquire,
  Release,
  AcqRel,
  SeqCst,
};

/// From the widest to the narrowest.
enum class Scope : uint8_t { System, Device, Cluster, Block, Warp, Thread };

/// As the runtime's functions spell it: "add", "exchange".
llvm::StringRef name(Operation Op);
/// What follows "memory_order_".
llvm::StringRef name(Order O);
/// What follows "thread_scope_", though libcu++ has none for Cluster or Warp.
llvm::StringRef name(Scope S);

std::optional<Operation> parseOperation(llvm::StringRef Name);
std::optional<Order> toOrder(uint64_t Number);
/// The scope that a cuda::thread_scope stands for.
Scope toScope(uint64_t Number);

inline bool isMinMax(Operation Op) {
  return Op == Operation::Min || Op == Operation::Max;
}
inline bool isBitwise(Operation Op) {
  return Op >= Operation::And && Op <= Operation::Xor;
}
/// Whether \p Op moves or compares bits, whatever number they stand for.
inline bool isTransfer(Operation Op) { return Op >= Operation::Exchange; }
inline bool isArithmetic(Operation Op) {
  return !isBitwise(Op) && !isTransfer(Op);
}

inline bool acquires(Order O) {
  return O != Order::Relaxed && O != Order::Release;
}
inline bool releases(Order O) { return O >= Order::Release; }

/// The weakest order that gives what both \p A and \p B give.
Order combine(Order A, Order B);

/// The order that an instruction of order \p Own has between two fences.
Order withFences(Operation Op, Order Own, Order Before, Order After);

/// Whether \p Got is as strong as \p Wanted, as far as \p Op can be ordered.
bool satisfies(Operation Op, Order Got, Order Wanted);

/// Whether C++ allows \p O on \p Op.
bool isLegal(Operation Op, Order O);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_OPERATION_H
