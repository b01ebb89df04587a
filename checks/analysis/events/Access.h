//===- Access.h - One atomic instruction and what reaches it ----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_ACCESS_H
#define TL_ATOMIC_ANALYSIS_EVENTS_ACCESS_H

#include "analysis/domains/Value.h"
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
  Scope Visibility = Scope::Device;
  /// Of a compare-and-swap that fails.
  std::optional<Order> FailureOrdering;

  Pointer Destination;
  /// For a bulk reduction, what the tile holds.
  Value Operand;
  /// What a compare-and-swap compares the cell with.
  Value Expected;
  /// An output of the asm statement that its template reads unwritten.
  std::optional<unsigned> UnwrittenOperand;

  /// Bulk reductions alone have these.
  Pointer Tile;
  Value Descriptor;
  Value Size;

  bool is(Opcode Code) const {
    return Instruction && Instruction->Code == Code;
  }
  bool isBulk() const { return is(Opcode::Bulk) || is(Opcode::BulkTensor); }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_ACCESS_H
