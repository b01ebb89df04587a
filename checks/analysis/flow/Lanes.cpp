//===- Lanes.cpp - Follows a narrow lane into its word --------------------===//

#include "analysis/flow/Lanes.h"

using namespace clang;

namespace tl_atomic {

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

static LaneFacts shifted(const Value &Operand) {
  LaneFacts Lane = Operand.Lane;
  Lane.Hole = 0;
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

LaneFacts trackLane(BinaryOperatorKind Op, const Typed &L, const Typed &R,
                    const Value &Result, const Expr *Where) {
  LaneFacts Lane;
  if (Op == BO_Shl)
    return shifted(L.V);
  if (Op == BO_And) {
    Lane.Hole = std::max(holeOf(L), holeOf(R));
    return Lane;
  }
  if (Op == BO_Or || Op == BO_Xor || Op == BO_Add || Op == BO_Sub) {
    if (const std::optional<LaneFacts> Merged = merged(Op, L, R))
      return *Merged;
    if (const std::optional<LaneFacts> Merged = merged(Op, R, L))
      return *Merged;
  }
  if ((Op == BO_Add || Op == BO_Sub || Op == BO_Mul) &&
      (L.V.IsObserved || R.V.IsObserved)) {
    Lane.Exceeds = Excess::Carry;
    Lane.Source = Where;
    Lane.Sum = Result.Id;
  }
  return Lane;
}

} // namespace tl_atomic
