//===- Lane.cpp - Follows a narrow lane into its word ---------------------===//

#include "analysis/domains/Lane.h"
#include "analysis/domains/Value.h"

using namespace clang;

namespace tl_atomic {

static unsigned positionOf(const Expr *E) {
  return E ? E->getExprLoc().getRawEncoding() : 0;
}

LaneFacts LaneFacts::join(const LaneFacts &A, const LaneFacts &B) {
  // A spill on either path is one. An excess on one path alone is how
  // saturation looks.
  const auto Rank = [](const LaneFacts &Lane) {
    return std::tuple(Lane.Spills, Lane.Exceeds, positionOf(Lane.Inserted),
                      positionOf(Lane.Source));
  };
  if ((A.Spills || B.Spills) && Rank(A) != Rank(B))
    return Rank(A) < Rank(B) ? B : A;
  LaneFacts Both = lattice::joinFields(A, B);
  Both.WidthBeforeShift = std::max(A.WidthBeforeShift, B.WidthBeforeShift);
  return Both;
}

static bool isLaneWidth(unsigned Bits) {
  return Bits == 8 || Bits == 16 || Bits == 32;
}

/// The width of the lane that "& Mask" clears. What exceeds the top lane falls
/// off the word, so that one does not count.
static uint8_t holeOf(const Typed &Mask) {
  if (!Mask.V.Bits.isConstant())
    return Mask.V.Lane.Hole;
  const llvm::APInt Cleared =
      ~Mask.V.Bits.getConstant().trunc(Mask.Type.laneBits());
  if (!Cleared.isShiftedMask() || Cleared.isSignBitSet() ||
      !isLaneWidth(Cleared.popcount()))
    return 0;
  return Cleared.popcount();
}

static LaneFacts shifted(const Value &Operand, const Expr *Where) {
  LaneFacts Lane = Operand.Lane;
  Lane.Hole = 0;
  // Of two shifts of an old lane, the first is the update.
  if (Lane.WidthBeforeShift && Lane.Sum && Lane.Exceeds == Excess::None) {
    Lane.Exceeds = Excess::Carry;
    Lane.Source = Where;
  } else if (Operand.IsObserved && !Lane.Sum) {
    Lane.Sum = Operand.Id;
  }
  Lane.WidthBeforeShift = std::max(Operand.Bits.countMaxActiveBits(), 1U);
  if (Operand.Bits.isConstant() && Operand.Bits.getConstant().isMask() &&
      isLaneWidth(Lane.WidthBeforeShift))
    Lane.Mask = Lane.WidthBeforeShift;
  return Lane;
}

static std::optional<LaneFacts> merged(BinaryOperatorKind Op, const Typed &Word,
                                       const Typed &Inserted) {
  LaneFacts Lane = Inserted.V.Lane;
  Lane.Inserted = Inserted.Source;
  if (const uint8_t Hole = Word.V.Lane.Hole) {
    const unsigned Width = Lane.WidthBeforeShift
                               ? Lane.WidthBeforeShift
                               : Inserted.V.Bits.countMaxActiveBits();
    if (Lane.Exceeds == Excess::None || Width <= Hole)
      return LaneFacts();
    Lane.Spills = Hole;
    return Lane;
  }
  if ((Op == BO_Add || Op == BO_Sub) && Word.V.IsObserved &&
      Word.V.Bits.countMaxActiveBits() > 16 && Lane.WidthBeforeShift &&
      Inserted.V.Bits.countMinTrailingZeros() == 0) {
    Lane.Exceeds = Excess::Carry;
    Lane.Source = Inserted.Source;
    Lane.Spills = LaneFacts::WholeWord;
    return Lane;
  }
  return std::nullopt;
}

/// Whether \p V can carry, and is not yet shifted into place.
static bool isOpenSum(const Value &V) {
  return V.Lane.Exceeds == Excess::Carry && !V.Lane.WidthBeforeShift &&
         !V.Lane.Spills;
}

LaneFacts trackLane(BinaryOperatorKind Op, const Typed &L, const Typed &R,
                    const Value &Result, const Expr *Where) {
  LaneFacts Lane;
  if (Op == BO_Shl)
    return shifted(L.V, Where);
  if (Op == BO_And) {
    Lane.Hole = std::max(holeOf(L), holeOf(R));
    // Two extended signs survive each other.
    return L.V.Lane.Exceeds == Excess::SignExtension &&
                   R.V.Lane.Exceeds == Excess::SignExtension && !Lane.Hole
               ? L.V.Lane
               : Lane;
  }
  if (Op == BO_Or || Op == BO_Xor || Op == BO_Add || Op == BO_Sub) {
    if (const std::optional<LaneFacts> Merged = merged(Op, L, R))
      return *Merged;
    if (const std::optional<LaneFacts> Merged = merged(Op, R, L))
      return *Merged;
  }
  const bool Grows =
      (Op == BO_Add || Op == BO_Mul) && (isOpenSum(L.V) || isOpenSum(R.V));
  if (Grows || ((Op == BO_Add || Op == BO_Sub || Op == BO_Mul) &&
                (L.V.IsObserved || R.V.IsObserved))) {
    Lane.Exceeds = Excess::Carry;
    Lane.Source = Where;
    Lane.Sum = Result.Id;
    return Lane;
  }
  // These keep the high bits that an operand brings.
  const bool IsSigned = L.Type.isSignedInteger();
  const bool KeepsLeft =
      Op == BO_Or || Op == BO_Xor ||
      (IsSigned && (Op == BO_Div || Op == BO_Rem || Op == BO_Shr));
  const bool KeepsRight =
      Op == BO_Or || Op == BO_Xor || (IsSigned && Op == BO_Div);
  const LaneFacts &From =
      KeepsLeft && L.V.Lane.Exceeds != Excess::None ? L.V.Lane : R.V.Lane;
  if ((&From == &L.V.Lane || KeepsRight) && !From.Spills &&
      !From.WidthBeforeShift && (L.V.IsObserved || R.V.IsObserved)) {
    Lane.Exceeds = From.Exceeds;
    Lane.Source = From.Source;
    Lane.Sum = From.Sum;
  }
  return Lane;
}

LaneFacts invertLane(const Typed &Operand) {
  LaneFacts Lane;
  if (Operand.V.IsObserved && (Operand.V.Lane.Exceeds != Excess::None ||
                               Operand.V.Bits.countMaxActiveBits() <= 16)) {
    Lane.Exceeds = Excess::Carry;
    Lane.Source = Operand.Source;
  }
  return Lane;
}

} // namespace tl_atomic
