//===- Arithmetic.cpp - Operators and conversions on known facts ----------===//

#include "analysis/flow/Arithmetic.h"
#include "analysis/flow/Lanes.h"

using namespace clang;
using llvm::KnownBits;

namespace tl_atomic {

static bool isTracked(Element Type) {
  return Type.isInteger() && Type.Lanes == 1 && Type.laneBits() <= 64;
}

void fit(Value &V, Element Type) {
  if (!isTracked(Type)) {
    V.Bits.resetAll();
    return;
  }
  const KnownBits Own =
      V.Bits.trunc(Type.Kind == Scalar::Bool ? 1 : Type.laneBits());
  V.Bits = Type.isSignedInteger() ? Own.sext(64) : Own.zext(64);
  if (Type.Kind == Scalar::Bool || Own.isNonNegative())
    V.Sign &= SignClear;
  else if (Own.isNegative())
    V.Sign &= SignSet;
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
    V.Test = {};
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
  if (isTracked(From.Type) && isTracked(To))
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
  Result.Test = V.Test;
  return Result;
}

Value logicalNot(const Value &V) {
  const std::optional<bool> Truth = V.truth();
  Value Result =
      boolean(symbol(V.Id, UO_LNot), Truth ? std::optional(!*Truth) : Truth);
  Result.Test = V.Test;
  std::swap(Result.Test.IfTrue, Result.Test.IfFalse);
  return Result;
}

Value negate(const Typed &Operand) {
  Value V = Value::unknown(symbol(Operand.V.Id, UO_Minus));
  if (Operand.Type.isFloating()) {
    // The four kinds of sign are numbered symmetrically.
    if (!(Operand.V.Sign & Lowest))
      V.Sign = llvm::reverseBits(Operand.V.Sign) >> 4;
    V.IsWhole = Operand.V.IsWhole;
    return V;
  }
  V.Bits = KnownBits::sub(Value::integer(0).Bits, Operand.V.Bits);
  fit(V, Operand.Type);
  return V;
}

Value complement(const Typed &Operand) {
  Value V = Value::unknown(symbol(Operand.V.Id, UO_Not));
  V.Bits.Zero = Operand.V.Bits.One;
  V.Bits.One = Operand.V.Bits.Zero;
  V.Lane.Hole = Operand.V.Lane.Mask;
  fit(V, Operand.Type);
  return V;
}

static Value calculateFloating(BinaryOperatorKind Op, const Value &L,
                               const Value &R, Symbol Id) {
  Value V = Value::unknown(Id);
  V.IsWhole = Op != BO_Div && L.IsWhole && R.IsWhole;
  V.IsObserved = L.IsObserved || R.IsObserved;
  if (Op == BO_Sub)
    return V;
  if ((isWithin(L.Sign, SignClear) && isWithin(R.Sign, SignClear)) ||
      (Op == BO_Mul && L.Id == R.Id))
    V.Sign = SignClear;
  else if (Op == BO_Add && (L.Sign == PositiveZero || R.Sign == PositiveZero))
    V.Sign = (L.Sign | R.Sign) & ~NegativeZero;
  return V;
}

static KnownBits calculateBits(BinaryOperatorKind Op, const KnownBits &L,
                               const KnownBits &R, bool IsSigned) {
  // KnownBits takes what is undefined to be zero, which would prune branches.
  const bool CanDivide = R.isStrictlyPositive();
  const bool CanShift = R.getMinValue().ult(64);
  switch (Op) {
  case BO_Add:
    return KnownBits::add(L, R);
  case BO_Sub:
    return KnownBits::sub(L, R);
  case BO_Mul:
    return KnownBits::mul(L, R);
  case BO_And:
    return L & R;
  case BO_Or:
    return L | R;
  case BO_Xor:
    return L ^ R;
  case BO_Shl:
    return CanShift ? KnownBits::shl(L, R) : KnownBits(64);
  case BO_Shr:
    if (!CanShift)
      break;
    return IsSigned ? KnownBits::ashr(L, R) : KnownBits::lshr(L, R);
  case BO_Div:
  case BO_Rem:
    if (!CanDivide)
      break;
    if (L.isConstant() && R.isConstant() && L.isNonNegative())
      return KnownBits::makeConstant(
          Op == BO_Div ? L.getConstant().udiv(R.getConstant())
                       : L.getConstant().urem(R.getConstant()));
    if (Op == BO_Rem)
      return IsSigned ? KnownBits::srem(L, R) : KnownBits::urem(L, R);
    break;
  default:
    break;
  }
  return KnownBits(64);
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
  if (!isTracked(L.Type) || !isTracked(R.Type))
    return V;

  V.Bits = calculateBits(Op, L.V.Bits, R.V.Bits, L.Type.isSignedInteger());
  fit(V, L.Type);
  if (isolatesSign(Op, R.V, L.Type.laneBits()))
    V.Test = {L.V.Id, SignSet, SignClear, Where};
  V.IsObserved =
      (Op == BO_And || Op == BO_Shr) && (L.V.IsObserved || R.V.IsObserved);
  V.IsPacked = Op == BO_Shl || Op == BO_Or || L.V.IsPacked || R.V.IsPacked;
  V.IsUnitStride = Op == BO_Add && L.V.IsUnitStride != R.V.IsUnitStride;
  V.Lane = trackLane(Op, L, R, V, Where);
  return V;
}

static std::optional<bool> compareBits(BinaryOperatorKind Op,
                                       const KnownBits &L, const KnownBits &R,
                                       bool IsSigned) {
  switch (Op) {
  case BO_EQ:
    return KnownBits::eq(L, R);
  case BO_NE:
    return KnownBits::ne(L, R);
  case BO_LT:
    return IsSigned ? KnownBits::slt(L, R) : KnownBits::ult(L, R);
  case BO_LE:
    return IsSigned ? KnownBits::sle(L, R) : KnownBits::ule(L, R);
  default:
    return compareBits(BinaryOperator::reverseComparisonOp(Op), R, L, IsSigned);
  }
}

/// The signs of an X for which "X Op Bound" can hold.
static Signs signsWhere(BinaryOperatorKind Op, const Value &Bound,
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
  const bool IsZero = isWithin(Bound.Sign, Zero) || Bound.Bits.isZero();
  switch (Op) {
  case BO_GT:
    if (Bound.constant() == -1)
      return SignClear;
    return isWithin(Bound.Sign, Zero | Positive) ? Positive : AnySign;
  case BO_GE:
    if (Bound.Sign == Positive)
      return Positive;
    return isWithin(Bound.Sign, Zero | Positive) ? Zero | Positive : AnySign;
  case BO_LT:
    return IsZero || isWithin(Bound.Sign, Below) ? Below : AnySign;
  case BO_LE:
    if (IsZero)
      return Below | Zero;
    return isWithin(Bound.Sign, Below) ? Below : AnySign;
  case BO_EQ:
    return IsZero ? Zero : AnySign;
  default:
    return IsZero ? AnySign & ~Zero : AnySign;
  }
}

Value compare(BinaryOperatorKind Op, const Typed &L, const Typed &R,
              const Expr *Where) {
  if (Op == BO_Cmp)
    return Value::unknown(symbol(Where));
  // The side about whose sign more is known is the bound.
  if (!R.V.Bits.isConstant() &&
      (L.V.Bits.isConstant() ||
       llvm::popcount(L.V.Sign) < llvm::popcount(R.V.Sign)))
    return compare(BinaryOperator::reverseComparisonOp(Op), R, L, Where);

  if (L.V.Test.Subject && R.V.Bits.isConstant() && !L.V.Bits.isConstant() &&
      BinaryOperator::isEqualityOp(Op))
    return (Op == BO_EQ) == R.V.Bits.isZero() ? logicalNot(L.V) : toBool(L.V);

  Value V = boolean(symbol(Op, L.V.Id, R.V.Id),
                    isTracked(L.Type) ? compareBits(Op, L.V.Bits, R.V.Bits,
                                                    L.Type.isSignedInteger())
                                      : std::nullopt);
  if (L.Type.isKnown())
    V.Test = {L.V.Id, signsWhere(Op, R.V, L.Type),
              signsWhere(BinaryOperator::negateComparisonOp(Op), R.V, L.Type),
              Where};
  if (V.Test.IfTrue == AnySign && V.Test.IfFalse == AnySign)
    V.Test = {};
  return V;
}

} // namespace tl_atomic
