//===- Bits.h - The known bits of an integer --------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_BITS_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_BITS_H

#include "analysis/domains/Lattice.h"
#include "clang/AST/OperationKinds.h"

namespace tl_atomic {

struct BitFacts {
  /// Extended to 64 bits as the type demands.
  llvm::KnownBits Bits{64};

  static auto fields() { return std::tuple(&BitFacts::Bits); }
  static BitFacts join(const BitFacts &A, const BitFacts &B) {
    return lattice::joinFields(A, B);
  }

  std::optional<int64_t> constant() const;
  /// As a condition, if it is the same on every path.
  std::optional<bool> truth() const;
};

llvm::KnownBits constantBits(int64_t Number);

/// Whether values of \p Type have known bits.
inline bool hasBits(Element Type) {
  return Type.isInteger() && Type.Lanes == 1 && Type.laneBits() <= 64;
}

llvm::KnownBits fitBits(const llvm::KnownBits &Bits, Element Type);

llvm::KnownBits calculateBits(clang::BinaryOperatorKind Op,
                              const llvm::KnownBits &L,
                              const llvm::KnownBits &R, bool IsSigned);

std::optional<bool> compareBits(clang::BinaryOperatorKind Op,
                                const llvm::KnownBits &L,
                                const llvm::KnownBits &R, bool IsSigned);

/// Gives up the bits from the lowest that changed upwards, so that a loop
/// settles in a few rounds.
void widenBits(llvm::KnownBits &After, const llvm::KnownBits &Before);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_BITS_H
