//===- Access.h - One atomic instruction and what reaches it ----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_ACCESS_H
#define TL_ATOMIC_ANALYSIS_FLOW_ACCESS_H

#include "analysis/flow/Value.h"
#include "model/Api.h"
#include "model/Ptx.h"
#include "model/Support.h"

namespace tl_atomic {

/// A built-in, a member of cuda::atomic_ref, a function of the runtime or a PTX
/// instruction, with the operands that one chain of callers gives it.
struct Access {
  const clang::Stmt *Node = nullptr;
  clang::SourceLocation Loc;
  /// The function, or the instruction with its qualifiers.
  std::string Name;
  Family Via = Family::Builtin;
  std::optional<PtxInstruction> Instruction;

  Operation Op = Operation::Add;
  /// What the destination is updated as.
  Element Type;
  Since Available = AnyArch;
  /// Nothing if it is known only at run time.
  std::optional<Order> Ordering = Order::Relaxed;
  /// Of a compare-and-swap that fails.
  std::optional<Order> FailureOrdering;

  Pointer Destination;
  /// For a bulk reduction, what the tile holds.
  Value Operand;

  /// Bulk reductions alone have these.
  Pointer Tile;
  Value Descriptor;
  Value Size;

  bool is(Opcode Code) const {
    return Instruction && Instruction->Code == Code;
  }
  bool isBulk() const { return is(Opcode::Bulk) || is(Opcode::BulkTensor); }
};

/// The address that mapa makes of \p Own.
Value remoteAddress(Symbol Id, const Value &Own);

/// A call on the way down to an access.
struct Step {
  clang::SourceLocation Loc;
  const clang::FunctionDecl *Callee = nullptr;
  const Step *Next = nullptr;
};

/// An order that a caller asks for and an access does not get.
struct UnmetOrder {
  /// Nothing if it is known only at run time.
  std::optional<Order> Wanted;
  Order Got = Order::Relaxed;
};

/// An access as some function up the chain sees it.
struct Effect {
  const Access *Core = nullptr;
  /// Null if the access is in that function itself.
  const Step *Path = nullptr;
  /// The innermost statement in user code on the way.
  const clang::Stmt *Anchor = nullptr;
  const clang::FunctionDecl *AnchorFunction = nullptr;
  Order FenceBefore = Order::Relaxed, FenceAfter = Order::Relaxed;
  std::optional<UnmetOrder> Unmet;
  /// The floating comparison by which a loop around it never ends on NaN.
  const clang::Expr *EndlessTest = nullptr;

  /// Stays the same for all callers, so that a fault is reported once.
  std::pair<const clang::Stmt *, const clang::Stmt *> cause() const {
    return {Core->Node, Anchor};
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_ACCESS_H
