//===- Arithmetic.cpp - Operators and conversions on known facts ----------===//

#include "analysis/domains/Arithmetic.h"

using namespace clang;
using llvm::KnownBits;

namespace tl_atomic {

void fit(Value &V, Element Type) {
  V.Bits = fitBits(V.Bits, Type);
  if (!hasBits(Type))
    return;
  const unsigned Top = Type.laneBits() - 1;
  if (V.Bits.Zero[Top])
    V.Sign &= SignClear;
  else if (V.Bits.One[Top])
    V.Sign = V.Sign & Unseen ? SignSet : V.Sign & SignSet;
}

Value floating(const llvm::APFloat &Number) {
  Value V = Value::unknown(symbol(Number));
  if (Number.isZero())
    V.Sign = Number.isNegative() ? NegativeZero : PositiveZero;
  else
    V.Sign = Number.isNegative() ? Negative : Positive;
  if (Number.isNegative() && !Number.isZero() && ilogb(Number) >= 64)
    V.Sign = Lowest;
  V.IsWhole = Number.isInteger();
  return V;
}

static Value convertInteger(const Typed &From, Element To) {
  Value V = From.V;
  const unsigned Old = From.Type.laneBits(), New = To.laneBits();
  if (Old != New || !V.Meaning.isFloating()) {
    V.Meaning = {};
    if (!V.Source.isKnown() && !V.Bits.isConstant())
      V.Source = From.Type;
  }
  if (New < Old) {
    V.Id = symbol(V.Id, To.Kind);
    V.Sign = AnySign;
    V.Tests.clear();
    V.Padded = nullptr;
    V.Lane = {};
  } else if (New > Old && !From.Type.isSignedInteger()) {
    V.Sign = SignClear;
  } else if (New > Old && !isWithin(V.Sign, SignClear) && !V.Lane.Spills) {
    V.Lane.Exceeds = Excess::SignExtension;
    V.Lane.Source = From.Source;
  }
  fit(V, To);
  return V;
}

Value convert(const Typed &From, Element To) {
  if (To.Kind == Scalar::Bool && From.Type.Kind != Scalar::Bool)
    return toBool(From.V);
  if (From.Type.sameLayout(To))
    return From.V;
  if (hasBits(From.Type) && hasBits(To))
    return convertInteger(From, To);

  Value V = Value::unknown(symbol(From.V.Id, To.Kind));
  V.Source = From.V.Source.isKnown() ? From.V.Source : From.Type;
  V.IsObserved = From.V.IsObserved;
  V.IsTruncated = From.V.IsTruncated;
  if (To.isFloating() && From.Type.isFloating()) {
    // The sign is the same, so a test of either speaks for both.
    V.Id = From.V.Id;
    V.Sign = From.V.Sign;
    V.Guard = From.V.Guard;
    V.IsWhole = From.V.IsWhole;
  } else if (To.isFloating() && From.Type.isInteger()) {
    V.IsWhole = true;
    V.Sign = From.V.Sign & ~NegativeZero;
    if (!From.Type.isSignedInteger() && !isWithin(V.Sign, SignClear))
      V.Sign = SignClear;
  } else if (isWithin(From.V.Sign, SignClear)) {
    V.Sign = SignClear;
  }
  V.inheritDoubt(From.V.Sign);
  fit(V, To);
  return V;
}

Value reinterpret(const Typed &From, Element To) {
  Value V = From.V;
  if (!V.Meaning.isKnown() && From.Type.isFloating())
    V.Meaning = From.Type;
  // Integers that are turned into floats on purpose carry those floats.
  if (To.isFloating() && !V.Meaning.isFloating())
    V.Meaning = {};
  V.Source = {};
  fit(V, To);
  return V;
}

static Value boolean(Symbol Id, std::optional<bool> Truth) {
  if (Truth)
    return Value::integer(*Truth);
  Value V = Value::unknown(Id);
  fit(V, {Scalar::Bool});
  return V;
}

Value toBool(const Value &V) {
  Value Result = boolean(symbol(V.Id, Scalar::Bool), V.truth());
  Result.Tests = V.Tests;
  return Result;
}

Value logicalNot(const Value &V) {
  const std::optional<bool> Truth = V.truth();
  Value Result =
      boolean(symbol(V.Id, UO_LNot), Truth ? std::optional(!*Truth) : Truth);
  for (const SignTest &Test : V.Tests)
    Result.addTest({Test.Subject, Test.IfFalse, Test.IfTrue, Test.Where});
  return Result;
}

Value connect(BinaryOperatorKind Op, const Value &L, const Value &R) {
  const bool Decisive = Op == BO_LOr;
  if (L.truth() == Decisive || R.truth() == Decisive)
    return Value::integer(Decisive);
  if (L.truth() || R.truth())
    return toBool(L.truth() ? R : L);
  Value V = boolean(symbol(Op, L.Id, R.Id), std::nullopt);
  for (SignTest Test : llvm::concat<const SignTest>(L.Tests, R.Tests)) {
    (Decisive ? Test.IfTrue : Test.IfFalse) = AnySign;
    V.addTest(Test);
  }
  return V;
}

Value negate(const Typed &Operand) {
  Value V = Value::unknown(symbol(Operand.V.Id, UO_Minus));
  if (Operand.Type.isFloating()) {
    // The four kinds of sign are numbered symmetrically.
    if (isWithin(Operand.V.Sign, AnySign))
      V.Sign = llvm::reverseBits(Operand.V.Sign) >> 4;
    V.inheritDoubt(Operand.V.Sign);
    V.IsWhole = Operand.V.IsWhole;
    return V;
  }
  V.Bits = KnownBits::sub(Value::integer(0).Bits, Operand.V.Bits);
  V.Lane = invertLane(Operand);
  fit(V, Operand.Type);
  return V;
}

Value complement(const Typed &Operand) {
  Value V = Value::unknown(symbol(Operand.V.Id, UO_Not));
  V.Bits.Zero = Operand.V.Bits.One;
  V.Bits.One = Operand.V.Bits.Zero;
  V.Lane = invertLane(Operand);
  V.Lane.Hole = Operand.V.Lane.Mask;
  fit(V, Operand.Type);
  return V;
}

static Value calculateFloating(BinaryOperatorKind Op, const Value &L,
                               const Value &R, Symbol Id) {
  Value V = Value::unknown(Id);
  V.IsWhole = Op != BO_Div && L.IsWhole && R.IsWhole;
  V.IsObserved = L.IsObserved || R.IsObserved;
  // An integer that divides is a count, and no witness of a negative quotient.
  const bool IsCount = Op == BO_Div && R.Source.isInteger() &&
                       (R.Sign & Negative) && (R.Sign & Positive);
  const Signs Right = IsCount ? UnseenSign : R.Sign;
  V.Sign = calculateSigns(Op, L.Sign, Right, L.Id == R.Id);
  V.inheritDoubt(L.Sign | Right);
  return V;
}

/// Whether "X Op R" is nonzero exactly when the top bit of X is set.
static bool isolatesSign(BinaryOperatorKind Op, const Value &R, unsigned Bits) {
  if (!R.Bits.isConstant())
    return false;
  const llvm::APInt Number = R.Bits.getConstant().trunc(Bits);
  return (Op == BO_Shr && Number == Bits - 1) ||
         (Op == BO_And && Number.isSignMask());
}

Value calculate(BinaryOperatorKind Op, const Typed &L, const Typed &R,
                const Expr *Where) {
  const Symbol Id = symbol(Op, L.V.Id, R.V.Id);
  if (L.Type.isFloating())
    return calculateFloating(Op, L.V, R.V, Id);
  Value V = Value::unknown(Id);
  if (!hasBits(L.Type) || !hasBits(R.Type))
    return V;

  V.Bits = calculateBits(Op, L.V.Bits, R.V.Bits, L.Type.isSignedInteger());
  fit(V, L.Type);
  if (isolatesSign(Op, R.V, L.Type.laneBits()))
    V.addTest({L.V.Id, SignSet, SignClear, Where});
  // Counts and indices are taken not to overflow.
  if ((Op == BO_Add || Op == BO_Mul || Op == BO_Div || Op == BO_Rem) &&
      isWithin(L.V.Sign | R.V.Sign, SignClear) && !V.Bits.isConstant())
    V.Sign = SignClear;
  V.IsObserved =
      (Op == BO_And || Op == BO_Shr) && (L.V.IsObserved || R.V.IsObserved);
  V.IsPacked = Op == BO_Shl || Op == BO_Or || L.V.IsPacked || R.V.IsPacked;
  V.Lane = trackLane(Op, L, R, V, Where);
  return V;
}

static int doubtAbout(Signs Sign) {
  return llvm::popcount(Sign & Unseen ? AnySign : Sign);
}

Value compare(BinaryOperatorKind Op, const Typed &L, const Typed &R,
              const Expr *Where) {
  if (Op == BO_Cmp)
    return Value::unknown(symbol(Where));
  // The side about whose sign more is known is the bound.
  if (!R.V.Bits.isConstant() &&
      (L.V.Bits.isConstant() || doubtAbout(L.V.Sign) < doubtAbout(R.V.Sign)))
    return compare(BinaryOperator::reverseComparisonOp(Op), R, L, Where);

  if (!L.V.Tests.empty() && R.V.Bits.isConstant() && !L.V.Bits.isConstant() &&
      BinaryOperator::isEqualityOp(Op))
    return (Op == BO_EQ) == R.V.Bits.isZero() ? logicalNot(L.V) : toBool(L.V);

  Value V = boolean(symbol(Op, L.V.Id, R.V.Id),
                    hasBits(L.Type) ? compareBits(Op, L.V.Bits, R.V.Bits,
                                                  L.Type.isSignedInteger())
                                    : std::nullopt);
  if (!L.Type.isKnown())
    return V;
  const auto Add = [&](Symbol Subject, BinaryOperatorKind Holds,
                       const Value &Bound) {
    V.addTest({Subject, signsWhere(Holds, Bound.Sign, Bound, L.Type),
               signsWhere(BinaryOperator::negateComparisonOp(Holds), Bound.Sign,
                          Bound, L.Type),
               Where});
  };
  Add(L.V.Id, Op, R.V);
  // It also decides the sign of the difference.
  if (L.Type.isFloating() && BinaryOperator::isRelationalOp(Op)) {
    const Value Zero = Value::integer(0);
    Add(symbol(BO_Sub, L.V.Id, R.V.Id), Op, Zero);
    Add(symbol(BO_Sub, R.V.Id, L.V.Id), BinaryOperator::reverseComparisonOp(Op),
        Zero);
  }
  return V;
}

} // namespace tl_atomic
