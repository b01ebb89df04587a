//===- Bits.cpp - The known bits of an integer ----------------------------===//

#include "analysis/domains/Bits.h"
#include "clang/AST/Expr.h"

using namespace clang;
using llvm::KnownBits;

namespace tl_atomic {

std::optional<int64_t> BitFacts::constant() const {
  if (!Bits.isConstant())
    return std::nullopt;
  return Bits.getConstant().getSExtValue();
}

std::optional<bool> BitFacts::truth() const {
  if (Bits.isNonZero())
    return true;
  return Bits.isZero() ? std::optional(false) : std::nullopt;
}

KnownBits constantBits(int64_t Number) {
  return KnownBits::makeConstant(llvm::APInt(64, Number));
}

KnownBits fitBits(const KnownBits &Bits, Element Type) {
  if (!hasBits(Type))
    return KnownBits(64);
  const unsigned Width = Type.Kind == Scalar::Bool ? 1 : Type.laneBits();
  const uint64_t High = ~llvm::maskTrailingOnes<uint64_t>(Width);
  KnownBits Own = Bits;
  if (Type.isSignedInteger()) {
    Own.Zero = llvm::SignExtend64(Bits.Zero.getZExtValue(), Width);
    Own.One = llvm::SignExtend64(Bits.One.getZExtValue(), Width);
  } else {
    Own.Zero |= High;
    Own.One &= ~High;
  }
  return Own;
}

KnownBits calculateBits(BinaryOperatorKind Op, const KnownBits &L,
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

std::optional<bool> compareBits(BinaryOperatorKind Op, const KnownBits &L,
                                const KnownBits &R, bool IsSigned) {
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

void widenBits(KnownBits &After, const KnownBits &Before) {
  const llvm::APInt Changed =
      (After.Zero ^ Before.Zero) | (After.One ^ Before.One);
  const unsigned Kept = Changed.countr_zero();
  After.Zero.clearHighBits(64 - Kept);
  After.One.clearHighBits(64 - Kept);
}

} // namespace tl_atomic
