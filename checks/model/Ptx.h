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
  /// mbarrier, proxy fences, a cluster's arrival and st.async.
  OtherSync,
};

enum class StateSpace : uint8_t { Generic, Global, Shared };

struct PtxInstruction {
  Opcode Code = Opcode::Atom;
  Operation Op = Operation::Add;
  /// How multimem.ld_reduce, which is a load, combines the copies.
  std::optional<Operation> Reduction;
  /// With f16x2 and v4 alike counted as lanes. Unknown for BulkTensor.
  Element Type;
  /// Of the destination.
  StateSpace Space = StateSpace::Generic;
  std::optional<Order> Semantics;
  Scope Visibility = Scope::Device;
  /// ld.volatile and st.volatile, which have no order.
  bool IsVolatile = false;
  /// An ld or st with neither an order nor a scope, and not volatile.
  bool IsWeak = false;
  bool IsVector = false;
  /// The type is spelled as bits, such as .b32.
  bool IsUntyped = false;
  bool HasScope = false;
  bool HasOperation = false;
  /// The address is the result of a mapa in the same template.
  bool IsRemote = false;
  /// The statement is complete, and every qualifier in it is known.
  bool IsUnderstood = true;

  /// Indices of the asm statement's operands.
  std::optional<unsigned> Result, Address, Expected, Operand, Size;
  /// For a vector, the results after the first.
  llvm::SmallVector<unsigned, 3> OtherResults;
  unsigned OperandCount = 0;
  /// The width that Result and Operand must have; zero if that is not known.
  unsigned RegisterBits = 0;
  /// The constant in "[%0 + 8]".
  int64_t Displacement = 0;
  /// A size written as a number.
  std::optional<uint64_t> LiteralSize;

  /// The opcode with its qualifiers.
  std::string Mnemonic;

  /// Whether one of the words of Mnemonic is \p Word.
  bool has(llvm::StringRef Word) const;
  /// Whether this is an atomic operation on the memory at Address.
  bool isAtomic() const {
    return Code < Opcode::Fence && !IsVolatile && !IsWeak;
  }
  /// Whether this is an atom, red, ld or st, and no multimem or async form.
  bool isPlain() const {
    return Code <= Opcode::Store && !has("multimem") && !has("async");
  }
};

/// The order that the qualifier \p Word names.
std::optional<Order> ptxOrder(llvm::StringRef Word);
std::optional<Scope> ptxScope(llvm::StringRef Word);

/// The atomic and volatile accesses and the synchronisation in the template of
/// an asm statement. Anything else, well-formed or not, is passed over.
llvm::SmallVector<PtxInstruction, 1> readPtx(llvm::StringRef Text,
                                             bool WithWeak = false);

/// Whether readPtx finds an atomic operation.
bool hasAtomicPtx(llvm::StringRef Text);

/// The operand that the template leaves the result of a mapa in.
std::optional<unsigned> mappedOperand(llvm::StringRef Text);

/// The first of the operands \p WriteOnly that the template reads before any of
/// its instructions may have written it.
std::optional<unsigned>
firstReadBeforeWrite(llvm::StringRef Text, llvm::ArrayRef<unsigned> WriteOnly);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_PTX_H
