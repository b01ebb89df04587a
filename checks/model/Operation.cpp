//===- Operation.cpp - Operations, orders and scopes ----------------------===//

#include "model/Operation.h"
#include "llvm/ADT/STLExtras.h"

using namespace llvm;

namespace tl_atomic {

static constexpr StringLiteral OperationNames[] = {
    "add",  "sub",  "min", "max", "and",      "or",
    "xor",  "inc",  "dec", "mul", "exchange", "compare_and_swap",
    "load", "store"};

StringRef name(Operation Op) {
  return OperationNames[static_cast<unsigned>(Op)];
}

StringRef name(Order O) {
  static constexpr StringLiteral Names[] = {"relaxed", "consume", "acquire",
                                            "release", "acq_rel", "seq_cst"};
  return Names[static_cast<unsigned>(O)];
}

StringRef name(Scope S) {
  static constexpr StringLiteral Names[] = {"system", "device", "cluster",
                                            "block",  "warp",   "thread"};
  return Names[static_cast<unsigned>(S)];
}

std::optional<Operation> parseOperation(StringRef Name) {
  const auto *Found = find(OperationNames, Name);
  if (Found == std::end(OperationNames))
    return std::nullopt;
  return static_cast<Operation>(Found - std::begin(OperationNames));
}

std::optional<Order> toOrder(uint64_t Number) {
  if (Number > static_cast<uint64_t>(Order::SeqCst))
    return std::nullopt;
  return static_cast<Order>(Number);
}

Scope toScope(uint64_t Number) {
  static constexpr Scope Scopes[] = {Scope::System, Scope::Device,
                                     Scope::Block};
  return Number < std::size(Scopes) ? Scopes[Number] : Scope::Thread;
}

static Order fromParts(bool Acquires, bool Releases) {
  if (Acquires)
    return Releases ? Order::AcqRel : Order::Acquire;
  return Releases ? Order::Release : Order::Relaxed;
}

Order combine(Order A, Order B) {
  if (A == Order::SeqCst || B == Order::SeqCst)
    return Order::SeqCst;
  return fromParts(acquires(A) || acquires(B), releases(A) || releases(B));
}

Order withFences(Operation Op, Order Own, Order Before, Order After) {
  const bool Acquires = acquires(Own) || acquires(After);
  // PTX has no seq_cst access: it is fence.sc, then an access that acquires.
  if (Own == Order::SeqCst ||
      (Before == Order::SeqCst && (Acquires || Op == Operation::Store)))
    return Order::SeqCst;
  return fromParts(Acquires, releases(Own) || releases(Before));
}

bool satisfies(Operation Op, Order Got, Order Wanted) {
  if (Wanted == Order::SeqCst)
    return Got == Order::SeqCst;
  return (Op == Operation::Store || acquires(Got) || !acquires(Wanted)) &&
         (Op == Operation::Load || releases(Got) || !releases(Wanted));
}

bool isLegal(Operation Op, Order O) {
  if (O == Order::SeqCst)
    return true;
  return (Op != Operation::Load || !releases(O)) &&
         (Op != Operation::Store || !acquires(O));
}

} // namespace tl_atomic
