//===- State.cpp - What is known at one point of a function ---------------===//

#include "analysis/flow/State.h"

using namespace clang;

namespace tl_atomic {

State State::unreachable() {
  State S;
  S.IsReachable = false;
  return S;
}

void State::setCell(Symbol Cell, Value Content) {
  Cells[Cell] = std::make_shared<const Value>(std::move(Content));
}

std::optional<Value> State::read(const Pointer &P) const {
  const Value *Content = P.Cell ? cell(P.Cell).get() : nullptr;
  for (const FieldDecl *Field : P.Path)
    if (Content)
      Content = Content->member(Field);
  if (!Content || Content->IsUndefined)
    return std::nullopt;
  return *Content;
}

static Value replaced(const Value &Whole, ArrayRef<const FieldDecl *> Path,
                      const Value &Content, bool IsElement, Symbol Id) {
  if (Path.empty())
    return IsElement ? join(Whole, Content, Id) : Content;
  Value Member = Value::unknown(symbol(Id, Path.front()));
  if (const Value *Old = Whole.member(Path.front()))
    Member = *Old;
  else
    Member.IsUndefined = Whole.IsUndefined;
  Value Result = Value::unknown(Id);
  Result.Members = Whole.Members;
  Result.setMember(Path.front(),
                   replaced(Member, Path.drop_front(), Content, IsElement, Id));
  return Result;
}

void State::write(const Pointer &P, const Value &Content, Symbol Id) {
  if (!P.Cell)
    return;
  const SharedValue Old = cell(P.Cell);
  setCell(P.Cell, replaced(Old ? *Old : Value::unknown(Id), P.Path, Content,
                           P.IsElement, Id));
}

void State::assume(const Value &Condition, bool Holds) {
  if (Condition.truth() == !Holds) {
    *this = unreachable();
    return;
  }
  if (Condition.truth())
    return;
  // The condition may be what chose between a pointer's address spaces.
  for (auto &[Cell, Content] : Cells) {
    if (Content->Address && llvm::popcount(Content->Address->Spaces) > 1) {
      auto Unsure = std::make_shared<Value>(*Content);
      Unsure->Address->Spaces = 0;
      Content = std::move(Unsure);
    }
  }
  const SignTest &Test = Condition.Test;
  if (!Test.Subject)
    return;
  SignFact &Fact = Facts[Test.Subject];
  const Signs Narrowed = Fact.Sign & (Holds ? Test.IfTrue : Test.IfFalse);
  if (Narrowed != Fact.Sign)
    Fact = {Narrowed, Test.Where};
}

void State::refine(Value &V) const {
  const SignFact Fact = Facts.lookup(V.Id);
  if (isWithin(V.Sign, Fact.Sign | Lowest))
    return;
  V.Sign &= Fact.Sign;
  V.Guard = Fact.Guard;
}

void State::merge(const State &Other, Symbol Where) {
  if (!Other.IsReachable)
    return;
  if (!IsReachable) {
    *this = Other;
    return;
  }
  SmallVector<Symbol> Lost;
  for (auto &[Cell, Content] : Cells) {
    const SharedValue Theirs = Other.cell(Cell);
    if (!Theirs) {
      Lost.push_back(Cell);
    } else if (Theirs != Content) {
      Value A = *Content, B = *Theirs;
      refine(A);
      Other.refine(B);
      Content = std::make_shared<const Value>(join(A, B, symbol(Where, Cell)));
    }
  }
  for (const Symbol Cell : Lost)
    Cells.erase(Cell);

  Lost.clear();
  for (auto &[Subject, Fact] : Facts) {
    Fact.Sign |= Other.Facts.lookup(Subject).Sign;
    if (Fact.Sign == AnySign)
      Lost.push_back(Subject);
  }
  for (const Symbol Subject : Lost)
    Facts.erase(Subject);
}

bool State::mergeAndWiden(const State &Other, Symbol Where) {
  const State Before = *this;
  merge(Other, Where);
  bool Changed =
      IsReachable != Before.IsReachable || Cells.size() != Before.Cells.size();
  for (auto &[Cell, Content] : Cells) {
    const SharedValue Old = Before.cell(Cell);
    if (!Old || Old == Content || *Old == *Content)
      continue;
    Value Wider = *Content;
    widen(Wider, *Old);
    Content = std::make_shared<const Value>(std::move(Wider));
    Changed = true;
  }
  return Changed;
}

} // namespace tl_atomic
