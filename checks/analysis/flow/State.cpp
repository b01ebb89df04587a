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
  if (Path.empty() && !IsElement)
    return Content;
  if (Path.empty()) {
    Value Mixture = join(Whole, Content, Id);
    Mixture.Id = Id;
    return Mixture;
  }
  Value Member = Value::unknown(symbol(Id, Path.front()));
  if (const Value *Old = Whole.member(Path.front()))
    Member = *Old;
  else
    Member.IsUndefined = Whole.IsUndefined;
  Value Result = Value::unknown(Id);
  Result.Members = Whole.Members;
  Result.IsPartial = Whole.IsUndefined || Whole.IsPartial;
  Result.Rest = Result.IsPartial ? 0 : Whole.rest();
  Result.Padded = Whole.Padded;
  Result.IsFromHost = Whole.IsFromHost;
  Result.setMember(Path.front(),
                   replaced(Member, Path.drop_front(), Content, IsElement, Id));
  return Result;
}

void State::write(const Pointer &P, const Value &Content, Symbol Id) {
  if (!P.Cell)
    return;
  const SharedValue Old = cell(P.Cell);
  const Value Absent =
      P.Spaces == Shared ? Value::unseen(Id) : Value::unknown(Id);
  setCell(P.Cell,
          replaced(Old ? *Old : Absent, P.Path, Content, P.IsElement, Id));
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
  for (const SignTest &Test : Condition.Tests) {
    const Signs Known = Facts.lookup(Test.Subject).Sign;
    const Signs Narrowed = Known & (Holds ? Test.IfTrue : Test.IfFalse);
    if (Narrowed != Known)
      Facts[Test.Subject] = {Narrowed, Test.Where};
  }
}

void State::refine(Value &V) const {
  if (const auto Fact = Facts.find(V.Id); Fact != Facts.end())
    V.narrow(Fact->second.Sign, Fact->second.Guard);
}

void State::merge(const State &Other, Symbol Where, Joined Tell) {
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
      if (Tell)
        Tell(*Content, A, B);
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

  for (const auto &[Object, Theirs] : Other.Versions)
    Versions.try_emplace(Object);
  for (auto &[Object, Mine] : Versions)
    if (Mine != Other.version(Object))
      Mine = symbol(Where, Object);
}

bool State::mergeAndWiden(const State &Other, Symbol Where) {
  const State Before = *this;
  merge(Other, Where);
  bool Changed = IsReachable != Before.IsReachable ||
                 Cells.size() != Before.Cells.size() ||
                 Versions != Before.Versions;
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

void State::resume(const State &Entry, const State &Head, Symbol Where) {
  for (const auto &[Cell, Before] : Entry.Cells) {
    const SharedValue After = Head.cell(Cell), Mine = cell(Cell);
    if (!After) {
      forget(Cell);
    } else if (Mine && After != Before && !(*After == *Before)) {
      Value Wider = join(*Mine, *After, symbol(Where, Cell));
      widen(Wider, *After);
      setCell(Cell, std::move(Wider));
    }
  }
  for (const auto &[Object, After] : Head.Versions)
    if (After != Entry.version(Object))
      Versions[Object] = After;
}

} // namespace tl_atomic
