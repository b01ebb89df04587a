//===- Lane.h - Follows a narrow lane into its word -------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_LANE_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_LANE_H

#include "analysis/domains/Lattice.h"
#include "clang/AST/Expr.h"

namespace tl_atomic {

/// How an integer can leave the narrow lane that it is meant for.
enum class Excess : uint8_t { None, SignExtension, Carry };

/// An integer's part in replacing one lane of a word.
struct LaneFacts {
  /// A run of this many ones, shifted.
  uint8_t Mask = 0;
  /// The complement of a Mask, or a word that was cut with one.
  uint8_t Hole = 0;
  /// Bits in use before the value was shifted into place, if it was.
  uint8_t WidthBeforeShift = 0;
  Excess Exceeds = Excess::None;
  /// Where it came to exceed, and its value number there.
  const clang::Expr *Source = nullptr;
  Symbol Sum = 0;
  /// Set once such a lane is merged into a word: the lane's width, or
  /// WholeWord for a sum over the word itself.
  uint8_t Spills = 0;
  const clang::Expr *Inserted = nullptr;
  static constexpr uint8_t WholeWord = 0xff;

  static auto fields() {
    using L = LaneFacts;
    return std::tuple(&L::Mask, &L::Hole, &L::WidthBeforeShift, &L::Exceeds,
                      &L::Source, &L::Sum, &L::Spills, &L::Inserted);
  }
  static LaneFacts join(const LaneFacts &A, const LaneFacts &B);
};

struct Typed;
struct Value;

/// The lane facts of \p Result, which is "L Op R".
LaneFacts trackLane(clang::BinaryOperatorKind Op, const Typed &L,
                    const Typed &R, const Value &Result,
                    const clang::Expr *Where);

/// The same for "-Operand" and "~Operand".
LaneFacts invertLane(const Typed &Operand);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_LANE_H
