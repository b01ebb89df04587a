//===- Quantity.cpp - A value in one sample thread ------------------------===//

#include "analysis/sync/Quantity.h"

using namespace clang;

namespace tl_atomic {

constexpr uint16_t Coordinates = FromThread | FromBlock;

Quantity Quantity::exact(int64_t Number, uint16_t Origins) {
  Quantity F;
  F.Offset = Number;
  F.Origins = Origins & Coordinates;
  return F;
}

Quantity Quantity::unknown(uint64_t Hash, Level Part, uint16_t Origins) {
  Quantity F;
  F.Parts[Part] = Hash | 1;
  F.Origins = Origins & ~IntoSharedMemory;
  return F;
}

Quantity::Level Quantity::level() const {
  if (Parts[ThreadData])
    return ThreadData;
  return Parts[BlockData] ? BlockData : Fixed;
}

uint64_t Quantity::hash() const {
  return llvm::hash_combine(subject(), Offset);
}

Quantity Quantity::derived(uint64_t Which, ArrayRef<Quantity> Operands) {
  Level Part = Fixed;
  uint16_t Origins = 0;
  uint8_t Agreed = 0;
  for (const Quantity &Each : Operands) {
    Which = llvm::hash_combine(Which, Each.subject(), Each.Offset);
    Part = std::max(Part, Each.level());
    Origins |= Each.Origins;
    Agreed |= Each.Agreed;
  }
  Quantity F = unknown(Which, Part, Origins);
  F.Agreed = Agreed;
  return F;
}

Quantity Quantity::fromCondition(Condition C, const Quantity &A,
                                 const Quantity &B) {
  if (C <= Never)
    return exact(C == Always, A.Origins | B.Origins);
  Quantity F = unknown(llvm::hash_value(C), std::max(A.level(), B.level()),
                       A.Origins | B.Origins);
  F.Truth = C;
  return F;
}

static uint64_t bits(int64_t Number) { return static_cast<uint64_t>(Number); }
static int64_t number(uint64_t Bits) { return static_cast<int64_t>(Bits); }

/// The formula for "Difference Op 0".
static Condition compareWithZero(BinaryOperatorKind Op,
                                 const Quantity &Difference,
                                 Conditions &Table) {
  uint64_t Subject = Difference.subject();
  int64_t Bound = number(-bits(Difference.Offset));
  if (Subject > -Subject) {
    Subject = -Subject;
    Bound = Difference.Offset;
    Op = BinaryOperator::reverseComparisonOp(Op);
  }
  Condition C = Never;
  if (BinaryOperator::isEqualityOp(Op))
    C = Table.equals(Subject, Bound);
  else
    C = Table.atMost(Subject,
                     number(bits(Bound) - (Op == BO_LT || Op == BO_GE)));
  return Op == BO_NE || Op == BO_GT || Op == BO_GE ? negate(C) : C;
}

Condition truthOf(const Quantity &Number, Conditions &Table) {
  if (Number.isExact())
    return Number.Offset ? Always : Never;
  return Number.Truth ? Number.Truth : compareWithZero(BO_NE, Number, Table);
}

static bool isTruthValue(const Quantity &F) {
  return F.Truth || (F.isExact() && bits(F.Offset) <= 1);
}

static bool isNatural(const Quantity &F) {
  return (F.isExact() || F.IsPositive) && F.Offset >= 0;
}

Quantity offsetBy(Quantity Base, const Quantity &Index, int64_t Scale) {
  if (Scale && !Index.isExact())
    Base.IsPositive =
        Index.IsPositive && Scale > 0 && (Base.isExact() || Base.IsPositive);
  for (const auto &[Part, Step] : llvm::zip(Base.Parts, Index.Parts))
    Part += Step * bits(Scale);
  Base.Offset = number(bits(Base.Offset) + (bits(Index.Offset) * bits(Scale)));
  Base.Truth = Always;
  Base.Origins |= Index.Origins;
  Base.Agreed |= Index.Agreed;
  return Base;
}

static Quantity multiply(const Quantity &L, const Quantity &R) {
  Quantity Product = offsetBy({}, L, R.Offset);
  for (unsigned Right = 0; Right < R.Parts.size(); ++Right) {
    Product.Parts[Right] += R.Parts[Right] * bits(L.Offset);
    for (unsigned Left = 0; Left < L.Parts.size(); ++Left)
      Product.Parts[std::max(Left, Right)] += L.Parts[Left] * R.Parts[Right];
  }
  Product.Origins |= R.Origins;
  Product.IsPositive = !Product.isExact() && isNatural(L) && isNatural(R);
  return Product;
}

std::optional<int64_t> wholeQuotient(const Quantity &Number,
                                     const Quantity &Divisor) {
  constexpr uint64_t MaxFactor = 1 << 20;
  const llvm::APInt Hash(64, Divisor.subject());
  const uint64_t Factor =
      Hash[0] ? Number.subject() * Hash.multiplicativeInverse().getZExtValue()
              : 0;
  if (Factor > MaxFactor || !(offsetBy({}, Divisor, number(Factor)) == Number))
    return std::nullopt;
  return Factor;
}

// Unknowns are taken not to overflow.
Quantity convertQuantity(Quantity Number, Element Type) {
  if (Number.isExact() && hasBits(Type) && Type.Kind != Scalar::Bool)
    Number.Offset =
        Type.isSignedInteger()
            ? llvm::SignExtend64(Number.Offset, Type.laneBits())
            : number(Number.Offset &
                     llvm::maskTrailingOnes<uint64_t>(Type.laneBits()));
  return Number;
}

template <class T> static bool compare(BinaryOperatorKind Op, T L, T R) {
  if (L == R)
    return Op == BO_EQ || Op == BO_LE || Op == BO_GE;
  return Op == BO_NE ||
         (Op != BO_EQ && (L < R) == (Op == BO_LT || Op == BO_LE));
}

static Quantity compareQuantities(BinaryOperatorKind Op, const Quantity &L,
                                  const Quantity &R, Element Type,
                                  Conditions &Table) {
  if (L.isExact() && R.isExact())
    return Quantity::exact(Type.isSignedInteger()
                               ? compare(Op, L.Offset, R.Offset)
                               : compare(Op, bits(L.Offset), bits(R.Offset)),
                           L.Origins | R.Origins);
  if (BinaryOperator::isEqualityOp(Op) && isTruthValue(L) && isTruthValue(R) &&
      (L.isExact() || R.isExact())) {
    const bool Keeps = (Op == BO_EQ) == (L.Offset + R.Offset == 1);
    const Condition C = L.Truth | R.Truth;
    return Quantity::fromCondition(Keeps ? C : negate(C), L, R);
  }
  if (L.Truth && R.isExact() && R.Offset > 1)
    return Quantity::exact(compare<int64_t>(Op, 1, R.Offset), L.Origins);
  const Quantity Difference = offsetBy(L, R, -1);
  if (Difference.isExact())
    return Quantity::exact(compare<int64_t>(Op, Difference.Offset, 0),
                           Difference.Origins);
  if (R.isExact() && isNatural(Difference))
    return Quantity::exact(compare(Op, 1, 0), Difference.Origins);
  if (L.isExact() && R.IsPositive && R.Offset >= L.Offset)
    return Quantity::exact(compare(Op, 0, 1), Difference.Origins);
  return Quantity::fromCondition(compareWithZero(Op, Difference, Table), L, R);
}

static std::optional<int64_t> calculateExactly(BinaryOperatorKind Op, int64_t L,
                                               int64_t R, bool IsSigned) {
  switch (Op) {
  case BO_Div:
  case BO_Rem:
    if (R <= 0)
      return std::nullopt;
    if (IsSigned)
      return Op == BO_Div ? L / R : L % R;
    return number(Op == BO_Div ? bits(L) / bits(R) : bits(L) % bits(R));
  case BO_Shr:
    if (bits(R) >= 64)
      return std::nullopt;
    return IsSigned ? L >> R : number(bits(L) >> R);
  case BO_And:
    return L & R;
  case BO_Or:
    return L | R;
  case BO_Xor:
    return L ^ R;
  default:
    return std::nullopt;
  }
}

static std::optional<Quantity> calculateInteger(BinaryOperatorKind Op,
                                                const Quantity &L,
                                                const Quantity &R,
                                                bool IsSigned) {
  // Data less the start of its range is again any number.
  if (Op == BO_Sub && L.level() == Quantity::ThreadData) {
    Quantity Start = R;
    Start.Parts = {0, 0, R.subject()};
    return offsetBy(L, Start, -1);
  }
  // So is a constant less data.
  if (Op == BO_Sub && R.level() == Quantity::ThreadData && L.isExact() &&
      !L.Origins && !R.Offset && L.Offset > 1)
    return Quantity::derived(Op, {L, R});
  if (BinaryOperator::isAdditiveOp(Op))
    return offsetBy(L, R, Op == BO_Add ? 1 : -1);
  if (Op == BO_Mul)
    return multiply(L, R);
  if (Op == BO_Shl && R.isExact() && bits(R.Offset) < 63)
    return multiply(L, Quantity::exact(int64_t(1) << R.Offset, R.Origins));
  if (L.isExact() && R.isExact())
    if (const auto Number = calculateExactly(Op, L.Offset, R.Offset, IsSigned))
      return Quantity::exact(*Number, L.Origins | R.Origins);
  return std::nullopt;
}

Quantity calculateQuantity(BinaryOperatorKind Op, const Quantity &L,
                           const Quantity &R, Element Type, Conditions &Table) {
  if (BinaryOperator::isComparisonOp(Op) && Op != BO_Cmp)
    return compareQuantities(Op, convertQuantity(L, Type),
                             convertQuantity(R, Type), Type, Table);
  if (BinaryOperator::isLogicalOp(Op) ||
      ((Op == BO_And || Op == BO_Or) && isTruthValue(L) && isTruthValue(R))) {
    const Condition A = truthOf(L, Table), B = truthOf(R, Table);
    return Quantity::fromCondition(
        Op == BO_LAnd || Op == BO_And ? Table.both(A, B) : Table.either(A, B),
        L, R);
  }
  if (hasBits(Type))
    if (const std::optional<Quantity> Result =
            calculateInteger(Op, L, R, Type.isSignedInteger()))
      return Result->isExact()
                 ? convertQuantity(
                       Quantity::exact(Result->Offset, Result->Origins), Type)
                 : *Result;
  return Quantity::derived(Op, {L, R});
}

Quantity chooseQuantity(const Quantity &Test, const Quantity &Then,
                        const Quantity &Else, Conditions &Table) {
  if (Then == Else)
    return Then;
  if (isTruthValue(Then) && isTruthValue(Else)) {
    const Condition C = truthOf(Test, Table);
    return Quantity::fromCondition(
        Table.either(Table.both(C, truthOf(Then, Table)),
                     Table.both(negate(C), truthOf(Else, Table))),
        Test, Quantity::derived(0, {Then, Else}));
  }
  // An index that data gives is still one when it is bounded.
  for (const Quantity *Arm : {&Then, &Else})
    if (Arm->level() == Quantity::ThreadData && !Arm->Parts[Quantity::Fixed])
      return offsetBy(*Arm, Quantity::derived(0, {Test, Then, Else}), 1);
  // What the two have in common, such as an object's address, stays.
  Quantity Chosen = offsetBy(Else, Quantity::derived(0, {Test, Then, Else}), 1);
  if (Then.Parts[Quantity::Fixed] != Else.Parts[Quantity::Fixed])
    Chosen.Parts[Quantity::Fixed] += Then.Parts[Quantity::Fixed] | 1;
  return Chosen;
}

} // namespace tl_atomic
