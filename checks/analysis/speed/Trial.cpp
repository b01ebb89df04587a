//===- Trial.cpp - Tells an operation by what it computes -----------------===//

#include "analysis/speed/Trial.h"
#include "llvm/ADT/APFloat.h"

using namespace clang;
using llvm::APFloat;
using llvm::APInt;

namespace tl_atomic {

constexpr int64_t WordAddress = 0x1000;

static const llvm::fltSemantics &semanticsOf(Element Type) {
  if (Type.bits() == 16)
    return Type.Kind == Scalar::F16 ? APFloat::IEEEhalf() : APFloat::BFloat();
  return Type.bits() == 32 ? APFloat::IEEEsingle() : APFloat::IEEEdouble();
}

static uint64_t cut(uint64_t Bits, Element Type) {
  return Bits & llvm::maskTrailingOnes<uint64_t>(Type.bits());
}

static APFloat floatOf(uint64_t Bits, Element Type) {
  return {semanticsOf(Type), APInt(Type.bits(), cut(Bits, Type))};
}

static uint64_t bitsOf(const APFloat &Number) {
  return Number.bitcastToAPInt().getZExtValue();
}

/// As the evaluator holds a value of \p Type.
static int64_t extended(uint64_t Bits, Element Type) {
  return Type.isSignedInteger() ? llvm::SignExtend64(Bits, Type.bits())
                                : static_cast<int64_t>(cut(Bits, Type));
}

/// NaN and -0 are left out: the fixes that treat them differently say so.
static SmallVector<uint64_t> edgesOf(Element Type) {
  SmallVector<uint64_t> Edges;
  if (Type.isFloating()) {
    for (const StringRef Text : {"0", "1", "-1", "0.3", "-2.7", "3e4", "-6e4"})
      Edges.push_back(bitsOf(APFloat(semanticsOf(Type), Text)));
    return Edges;
  }
  const uint64_t Top = uint64_t(1) << (Type.bits() - 1);
  for (const uint64_t Bits : std::initializer_list<uint64_t>{
           0, 1, 6, Top - 1, Top, ~uint64_t(0), 0x9e3779b97f4a7c15})
    Edges.push_back(cut(Bits, Type));
  return Edges;
}

bool Trial::always(llvm::function_ref<bool(const Case &)> Test) const {
  const SmallVector<uint64_t> Edges = edgesOf(Type);
  for (unsigned Offset = 0; Offset < Swap.Size;
       Offset += Type.bits() / CHAR_BIT)
    for (const uint64_t Old : Edges)
      for (const uint64_t Operand : Edges)
        if (!Test({Offset, Old, Operand}))
          return false;
  return true;
}

uint64_t Trial::wordWith(const Case &Each, uint64_t Lane) const {
  // Two patterns, so that each of the neighbours' bits is seen clear and set.
  const uint64_t Others = Each.Operand & 1 ? 0x5a5a5a5a : 0xa5a5a5a5;
  const unsigned Shift = Each.Offset * CHAR_BIT;
  return cut((Others & ~(cut(~0ULL, Type) << Shift)) | (Lane << Shift),
             Swap.Type);
}

std::optional<uint64_t> Trial::apply(Operation Op, uint64_t L,
                                     uint64_t R) const {
  if (isMinMax(Op)) {
    const bool IsLess = Type.isFloating() ? floatOf(L, Type) < floatOf(R, Type)
                        : Type.isSignedInteger()
                            ? extended(L, Type) < extended(R, Type)
                            : L < R;
    return cut(IsLess == (Op == Operation::Min) ? L : R, Type);
  }
  if (Type.isFloating()) {
    if (isBitwise(Op))
      return std::nullopt;
    return bitsOf(Op == Operation::Add ? floatOf(L, Type) + floatOf(R, Type)
                                       : floatOf(L, Type) - floatOf(R, Type));
  }
  if (isBitwise(Op))
    return Op == Operation::And ? L & R : Op == Operation::Or ? L | R : L ^ R;
  return cut(Op == Operation::Add ? L + R : L - R, Type);
}

/// Conversions between floating types leave no term, so every floating operand
/// is taken as the cell's type. One operation in a wider type rounds the same.
Evaluator::Result Trial::computeFloating(const Term &T,
                                         Evaluator &World) const {
  const bool IsExtreme = T.IsPure && T.Bounds && T.Operands[0] != T.Operands[2];
  const bool IsAsWide = T.What == Term::Binary && T.Type.isFloating() &&
                        T.Type.bits() >= Type.bits();
  if (!Type.isFloating() || (!IsExtreme && !IsAsWide))
    return std::nullopt;
  const Evaluator::Result L = World(T.Operands[0]), R = World(T.Operands[1]);
  if (!L || !R)
    return std::nullopt;
  if (IsExtreme)
    return apply(T.Bounds > 0 ? Operation::Max : Operation::Min, *L, *R);
  if (BinaryOperator::isAdditiveOp(T.Op))
    return apply(T.Op == BO_Add ? Operation::Add : Operation::Sub, *L, *R);
  const APFloat Left = floatOf(*L, Type), Right = floatOf(*R, Type);
  if (T.Op == BO_LT || T.Op == BO_GE)
    return (Left < Right) == (T.Op == BO_LT);
  if (T.Op == BO_GT || T.Op == BO_LE)
    return (Left > Right) == (T.Op == BO_GT);
  return std::nullopt;
}

std::optional<uint64_t> Trial::compute(Symbol Id, const Case &Each) const {
  return Evaluator(
      Table,
      [&](Symbol Part, const Term &T, Evaluator &World) -> Evaluator::Result {
        if (Part == Swap.Expected || Part == Swap.Result)
          return extended(wordWith(Each, Each.Old), Swap.Type);
        if (Part == Given)
          return extended(Each.Operand, Type);
        if (Part == Cell)
          return WordAddress + Each.Offset;
        return computeFloating(T, World);
      })(Id);
}

/// Samples can miss a comparison with a constant, so there may be none.
bool Trial::hasThresholds(Operation Op) const {
  const auto Uses = [&](Symbol Root, Symbol Part) {
    return Table.find(Root, [&](Symbol Id, const Term &) {
      if (Id == Part)
        return Terms::Search::Found;
      return Id == Swap.Expected || Id == Given ? Terms::Search::Skip
                                                : Terms::Search::Enter;
    });
  };
  return Table.find(Swap.Operand, [&](Symbol Id, const Term &T) {
    if (Id == Swap.Expected || Id == Given)
      return Terms::Search::Skip;
    if (T.What != Term::Binary || !BinaryOperator::isComparisonOp(T.Op))
      return Terms::Search::Enter;
    const bool UsesOld = Uses(Id, Swap.Expected), UsesGiven = Uses(Id, Given);
    return (isMinMax(Op) ? UsesOld != UsesGiven : UsesOld || UsesGiven)
               ? Terms::Search::Found
               : Terms::Search::Enter;
  });
}

std::optional<Operation> Trial::operation() const {
  const bool IsNumber =
      Type.isInteger() ? Type.Kind != Scalar::Bool : Type.Kind >= Scalar::F16;
  if (!Cell || !Given || !IsNumber || Type.Lanes > 1 ||
      !Swap.Type.isInteger() || Swap.Type.bits() > 64 ||
      Type.bits() > Swap.Type.bits())
    return std::nullopt;
  for (const Operation Op :
       {Operation::Add, Operation::Sub, Operation::Min, Operation::Max,
        Operation::And, Operation::Or, Operation::Xor}) {
    const auto Agrees = [&](const Case &Each) {
      const std::optional<uint64_t> Stored = compute(Swap.Operand, Each),
                                    Lane = apply(Op, Each.Old, Each.Operand);
      return Stored && Lane && compute(Swap.Address, Each) == WordAddress &&
             cut(*Stored, Swap.Type) == wordWith(Each, *Lane);
    };
    if (always(Agrees) && !hasThresholds(Op))
      return Op;
  }
  return std::nullopt;
}

bool Trial::givesOld(Symbol Id) const {
  return operation() && always([&](const Case &Each) {
           const std::optional<uint64_t> Result = compute(Id, Each);
           return Result && cut(*Result, Type) == Each.Old;
         });
}

} // namespace tl_atomic
