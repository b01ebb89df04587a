//===- Term.cpp - How values follow from threads and inputs ---------------===//

#include "analysis/domains/Term.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tl_atomic {

// What lies deeper in a definition is unknown.
constexpr unsigned MaxDepth = 96;
constexpr size_t MaxSearched = 2048;

Term Term::binary(BinaryOperatorKind Op, Symbol L, Symbol R, Element Type,
                  const Expr *Where) {
  Term T(Binary, {L, R});
  T.Op = Op;
  T.Type = Type;
  T.Where = Where;
  return T;
}

Term Term::pure(std::array<Symbol, 3> Operands, Symbol Which) {
  Term T(Opaque, Operands, static_cast<int64_t>(Which));
  T.IsPure = true;
  return T;
}

Term Terms::operator[](Symbol Id) const {
  return Id < FirstHashedSymbol ? Term(Term::Input) : Definitions.lookup(Id);
}

Symbol Terms::make(const Term &T) {
  const Symbol Id = symbol(T.What, T.Op, T.Operands[0], T.Operands[1],
                           T.Operands[2], T.Number, T.Named);
  define(Id, T);
  return Id;
}

Symbol Terms::literal(int64_t Number) {
  define(symbol(Number), {Term::Literal, {}, Number});
  return symbol(Number);
}

Symbol Terms::both(Symbol A, Symbol B) {
  if (!A || !B)
    return A | B;
  return make(Term::binary(BO_LAnd, A, B, {Scalar::Bool}));
}

Symbol Terms::either(Symbol A, Symbol B) {
  return A && B ? make(Term::binary(BO_LOr, A, B, {Scalar::Bool})) : 0;
}

Symbol Terms::negation(Symbol Condition) {
  return Condition
             ? make(Term::binary(BO_EQ, Condition, literal(0), {Scalar::S64}))
             : literal(0);
}

Symbol Terms::member(Symbol Whole, const clang::FieldDecl *Field) {
  Term Member(Term::Member, {Whole});
  Member.Named = Field;
  return make(Member);
}

Symbol Terms::pair(Symbol A, Symbol B) {
  return A && B ? make(Term::pure({A, B})) : A | B;
}

Symbol
Terms::find(Symbol Root,
            llvm::function_ref<Search(Symbol, const Term &)> Visit) const {
  llvm::SmallSetVector<Symbol, 16> Work;
  Work.insert(Root);
  for (size_t Next = 0; Next < std::min(Work.size(), MaxSearched); ++Next) {
    const Symbol Id = Work[Next];
    const Term T = (*this)[Id];
    const Search Verdict = Id ? Visit(Id, T) : Search::Skip;
    if (Verdict == Search::Found)
      return Id;
    if (Verdict == Search::Enter)
      Work.insert_range(T.Operands);
  }
  return 0;
}

bool Terms::mentions(
    Symbol Root, llvm::function_ref<bool(Symbol, const Term &)> Test) const {
  return find(Root, [&](Symbol Id, const Term &T) {
    return Test(Id, T) ? Search::Found : Search::Enter;
  });
}

Evaluator::Result Evaluator::operator()(Symbol Id) {
  if (!Id || Depth == MaxDepth)
    return std::nullopt;
  // While a symbol is being computed, it is unknown.
  if (const auto [Entry, IsNew] = Known.try_emplace(Id); !IsNew)
    return Entry->second;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  const Term T = Table[Id];
  const Result Told = Ask(Id, T, *this);
  const Result Number = Told ? Told : compute(T);
  return Known[Id] = Number;
}

std::optional<bool> Evaluator::holds(Symbol Condition) {
  const Result Number = Condition ? (*this)(Condition) : 1;
  return Number ? std::optional(*Number != 0) : std::nullopt;
}

Evaluator::Result Evaluator::computeBinary(const Term &T) {
  if (BinaryOperator::isLogicalOp(T.Op)) {
    const bool Decisive = T.Op == BO_LOr;
    const std::optional<bool> R = holds(T.Operands[1]);
    const std::optional<bool> L = R == Decisive ? R : holds(T.Operands[0]);
    if (L == Decisive)
      return Decisive;
    return L && R ? Result(!Decisive) : std::nullopt;
  }
  const Result L = (*this)(T.Operands[0]), R = (*this)(T.Operands[1]);
  if (!L || !R || !hasBits(T.Type))
    return std::nullopt;
  const llvm::KnownBits Left = fitBits(constantBits(*L), T.Type),
                        Right = fitBits(constantBits(*R), T.Type);
  const bool IsSigned = T.Type.isSignedInteger();
  if (BinaryOperator::isComparisonOp(T.Op))
    return compareBits(T.Op, Left, Right, IsSigned);
  return BitFacts{fitBits(calculateBits(T.Op, Left, Right, IsSigned), T.Type)}
      .constant();
}

Evaluator::Result Evaluator::compute(const Term &T) {
  const auto [First, Second, Third] = T.Operands;
  switch (T.What) {
  case Term::Literal:
    return T.Number;
  case Term::Binary:
    return computeBinary(T);
  case Term::Offset: {
    const Result Base = (*this)(First), Index = (*this)(Second);
    if (!Base || !Index)
      return std::nullopt;
    return static_cast<int64_t>(
        static_cast<uint64_t>(*Base) +
        (static_cast<uint64_t>(*Index) * static_cast<uint64_t>(T.Number)));
  }
  case Term::Cast:
    if (const Result Number = (*this)(First))
      return BitFacts{fitBits(constantBits(*Number), T.Type)}.constant();
    return std::nullopt;
  case Term::Select:
    if (const std::optional<bool> Holds = holds(First))
      return (*this)(*Holds ? Second : Third);
    return (*this)(Second) == (*this)(Third) ? (*this)(Second) : std::nullopt;
  default:
    return std::nullopt;
  }
}

int64_t Substitution::loop(int64_t Number) const {
  for (const Substitution *Each = this; Each; Each = Each->Above)
    Number = static_cast<int64_t>(symbol(Number, Each->Bound.Site));
  return Number;
}

Symbol Substitution::operator()(Symbol Id) {
  if (!Id)
    return 0;
  if (Id <= Bound.Inputs.size())
    return Above ? (*Above)(Bound.Inputs[Id - 1]) : Bound.Inputs[Id - 1];
  const auto [Entry, IsNew] = Done.try_emplace(Id, Id);
  if (!IsNew)
    return Entry->second;
  Term T = From[Id];
  if (T.What == Term::Literal || T.What == Term::Builtin ||
      T.What == Term::Variable || (T.IsPure && !T.Operands[0])) {
    To.define(Id, T);
    return Id;
  }
  if (Depth == MaxDepth || T.What == Term::Input)
    T = {};
  // Named before its operands are, since a loop's term mentions itself.
  Symbol Outer = Id;
  for (const Substitution *Each = this; Each; Each = Each->Above) {
    Outer = symbol(Outer, Each->Bound.Site);
    T.Block = Each->Bound.Block;
  }
  Entry->second = Outer;
  const llvm::SaveAndRestore Deeper(Depth, Depth + 1);
  for (Symbol &Operand : T.Operands)
    Operand = (*this)(Operand);
  // A callee's loop is none of the caller's.
  if (T.What == Term::Loop)
    T.Number = loop(T.Number);
  To.define(Outer, T);
  // So the same member or element has the same name in every function.
  if (T.What == Term::Member || T.What == Term::Offset)
    Done[Id] = Outer = To.make(T);
  return Outer;
}

} // namespace tl_atomic
