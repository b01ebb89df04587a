//===- Sign.cpp - The signs that a number can have ------------------------===//

#include "analysis/domains/Sign.h"

using namespace clang;

namespace tl_atomic {

SignFacts SignFacts::join(const SignFacts &A, const SignFacts &B) {
  SignFacts Both = lattice::joinFields(A, B);
  Both.Sign = A.Sign | B.Sign;
  return Both;
}

void SignFacts::narrow(Signs Allowed, const Expr *By) {
  const bool TakesBothSides = (Allowed & Negative) && (Allowed & Positive);
  const Signs Kept = Allowed | (TakesBothSides ? Unseen : 0);
  if (isWithin(Sign, Kept | Lowest))
    return;
  // Code that tells the two sides apart expects both.
  Sign = (Sign & Unseen) && !TakesBothSides ? (Sign | Negative) & Allowed
                                            : Sign & Kept;
  Guard = By;
}

void SignFacts::inheritDoubt(Signs Operands) {
  if ((Operands & Unseen) && !(Operands & Negative) && (Sign & Negative))
    Sign = (Sign & ~Negative) | Unseen;
}

void SignFacts::addTest(const SignTest &Test) {
  constexpr size_t MaxTests = 8;
  if ((Test.IfTrue != AnySign || Test.IfFalse != AnySign) &&
      Tests.size() < MaxTests)
    Tests.push_back(Test);
}

Signs calculateSigns(BinaryOperatorKind Op, Signs L, Signs R, bool AreSame) {
  if (Op == BO_Sub)
    return AnySign;
  if (isWithin(L | R, SignClear) || (Op == BO_Mul && AreSame) ||
      (Op != BO_Add && isWithin(L | R, SignSet)))
    return SignClear;
  if (Op == BO_Add && (L == PositiveZero || R == PositiveZero))
    return (L | R) & ~NegativeZero;
  // -0.0 survives a sum only with another.
  if (Op == BO_Add && isWithin(L | R, Zeros | Positive))
    return SignClear | (L & R & NegativeZero);
  return isWithin(L | R, Zeros | Positive) ? Zeros | Positive : AnySign;
}

Signs signsWhere(BinaryOperatorKind Op, Signs BoundSign, const BitFacts &Bound,
                 Element Type) {
  if (Type.isInteger() && !Type.isSignedInteger()) {
    if (!Bound.Bits.isConstant())
      return AnySign;
    const llvm::APInt Number = Bound.Bits.getConstant().trunc(Type.laneBits());
    if ((Op == BO_LT && Number.isSignMask()) ||
        (Op == BO_LE && Number.isMaxSignedValue()))
      return SignClear;
    if ((Op == BO_GE && Number.isSignMask()) ||
        (Op == BO_GT && Number.isMaxSignedValue()))
      return SignSet;
    return AnySign;
  }
  // As an integer, -0.0 is the lowest number; as a float it equals zero.
  const Signs Zero = Type.isFloating() ? Zeros : PositiveZero;
  const Signs Below = Type.isFloating() ? Negative : SignSet;
  const bool IsZero = isWithin(BoundSign, Zero) || Bound.Bits.isZero();
  switch (Op) {
  case BO_GT:
    if (Bound.constant() == -1)
      return SignClear;
    return isWithin(BoundSign, Zero | Positive) ? Positive : AnySign;
  case BO_GE:
    if (BoundSign == Positive)
      return Positive;
    return isWithin(BoundSign, Zero | Positive) ? Zero | Positive : AnySign;
  case BO_LT:
    return IsZero || isWithin(BoundSign, Below) ? Below : AnySign;
  case BO_LE:
    if (IsZero)
      return Below | Zero;
    return isWithin(BoundSign, Below) ? Below : AnySign;
  case BO_EQ:
    return IsZero ? Zero : AnySign;
  default:
    return IsZero ? AnySign & ~Zero : AnySign;
  }
}

} // namespace tl_atomic
