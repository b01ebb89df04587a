//===- Ptx.h - Reads atomic instructions in inline PTX ----------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_PTX_H
#define TL_ATOMIC_MODEL_PTX_H

#include "model/Element.h"
#include "model/Operation.h"
#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/SmallVector.h"

namespace tl_atomic {

enum class Opcode : uint8_t {
  Atom,
  Red,
  Load,
  Store,
  Bulk,
  BulkTensor,
  Fence,
  /// A bar or barrier that waits for the other threads.
  Barrier,
};

enum class StateSpace : uint8_t { Generic, Global, Shared };

struct PtxInstruction {
  Opcode Code = Opcode::Atom;
  Operation Op = Operation::Add;
  /// With f16x2 and v4 alike counted as lanes. Unknown for BulkTensor.
  Element Type;
  /// Of the destination.
  StateSpace Space = StateSpace::Generic;
  std::optional<Order> Semantics;
  Scope Visibility = Scope::Device;
  /// ld.volatile and st.volatile, which have no order.
  bool IsVolatile = false;
  bool IsVector = false;
  bool HasScope = false;
  bool HasCacheHint = false;
  bool HasNoFtz = false;
  /// Has a cluster scope or state space, or is asynchronous.
  bool NeedsCluster = false;

  /// Indices of the asm statement's operands.
  std::optional<unsigned> Result, Address, Operand, Size;
  /// The constant in "[%0 + 8]".
  int64_t Displacement = 0;
  /// A size written as a number.
  std::optional<uint64_t> LiteralSize;

  /// The opcode with its qualifiers.
  std::string Mnemonic;

  /// Whether this is an atomic operation on the memory at Address.
  bool isAtomic() const { return Code < Opcode::Fence && !IsVolatile; }
};

/// The atomic and volatile accesses, fences and barriers in the template of an
/// asm statement. Anything else, well-formed or not, is passed over.
llvm::SmallVector<PtxInstruction, 1> readPtx(llvm::StringRef Text);

/// Whether readPtx finds an atomic operation.
bool hasAtomicPtx(llvm::StringRef Text);

/// The first of the operands \p WriteOnly that the template reads before any of
/// its instructions may have written it.
std::optional<unsigned>
firstReadBeforeWrite(llvm::StringRef Text, llvm::ArrayRef<unsigned> WriteOnly);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_PTX_H
