//===- Emulations.cpp - Retry loops that do one operation -----------------===//

#include "analysis/speed/Emulations.h"
#include "analysis/speed/AddRuns.h"
#include "analysis/speed/Trial.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

using Search = Terms::Search;

namespace {

/// A loop whose only atomic is one compare-and-swap.
class SwapLoop {
public:
  SwapLoop(const EventGraph &Graph, unsigned Index)
      : Graph(Graph), Table(Graph.terms()), Index(Index), Swap(Graph[Index]),
        Loop(Graph.loops()[Graph.nodes()[Index].Loop]) {}

  /// Whether it swaps on each trip, with a fresh value, until that succeeds.
  bool onlyRetries() const;
  bool readWhole(Emulation &Found, const Vocabulary &Words) const;
  bool readInline(Emulation &Found) const;

private:
  bool onlyReads(unsigned Begin, unsigned End) const;
  bool usesOld(Symbol Id) const;

  const EventGraph &Graph;
  const Terms &Table;
  unsigned Index;
  const Event &Swap;
  const EventGraph::Loop &Loop;
};

} // namespace

bool SwapLoop::onlyReads(unsigned Begin, unsigned End) const {
  return llvm::all_of(llvm::seq(Begin, End), [&](unsigned At) {
    const Event &E = Graph[At];
    return At == Index || !Graph.nodes()[At].Happens || E.What == Event::Read ||
           (E.performs(Operation::Load) && E.Object == Swap.Object &&
            satisfies(Operation::Load, Swap.Ordering, E.Ordering));
  });
}

bool SwapLoop::usesOld(Symbol Id) const {
  return Table.mentions(
      Id, [&](Symbol Part, const Term &) { return Part == Swap.Expected; });
}

bool SwapLoop::onlyRetries() const {
  const auto IsCarried = [&](Symbol, const Term &T) {
    return T.What == Term::Loop && T.Number == Loop.Id;
  };
  const bool IsFresh =
      IsCarried(Swap.Expected, Table[Swap.Expected]) ||
      llvm::any_of(llvm::seq(Loop.Begin, Index), [&](unsigned At) {
        return Graph[At].Result == Swap.Expected &&
               Graph[At].Address == Swap.Address;
      });
  if (!IsFresh || Loop.Exits.size() != 1 || !onlyReads(Loop.Begin, Loop.End) ||
      Table.mentions(Swap.Address, IsCarried))
    return false;
  // Any other test is unknown here, and so is a floating one.
  const auto Holds = [&](Symbol Condition, int64_t Result) {
    return Evaluator(Table,
                     [&](Symbol Id, const Term &, Evaluator &) {
                       if (Id == Swap.Expected)
                         return Evaluator::Result(1);
                       if (Id == Loop.Guard)
                         return Evaluator::Result(1);
                       return Id == Swap.Result ? Evaluator::Result(Result)
                                                : std::nullopt;
                     })
        .holds(Condition);
  };
  return Swap.Guard == Loop.Guard && Holds(Loop.Exits.front(), 1) == true &&
         Holds(Loop.Exits.front(), 0) == false &&
         Holds(Loop.Exits.front(), 2) == false;
}

bool SwapLoop::readWhole(Emulation &Found, const Vocabulary &Words) const {
  const FunctionDecl *Function = Found.Function;
  if (Function->getNumParams() != 2 || isKernel(Function) || Swap.Guard ||
      Graph.loops().size() != 1 || !onlyReads(0, Graph.nodes().size()))
    return false;
  const QualType Pointer = Function->getParamDecl(0)->getType(),
                 Given = Function->getParamDecl(1)->getType();
  const auto InputOf = [&](Symbol Root, unsigned Place) {
    return Table.find(Root, [&](Symbol Id, const Term &T) {
      if (T.What == Term::Input && T.Named == Function->getParamDecl(Place))
        return Search::Found;
      return Id == Swap.Expected ? Search::Skip : Search::Enter;
    });
  };
  if (!Pointer->isPointerType() || Given->isReferenceType() ||
      !Words.context().hasSameUnqualifiedType(Pointer->getPointeeType(), Given))
    return false;
  Found.Type = Words.element(Given);
  const Trial Test(Table, Swap, Found.Type, InputOf(Swap.Address, 0),
                   InputOf(Swap.Operand, 1));
  const std::optional<Operation> Op = Test.operation();
  const QualType Returned = Function->getReturnType();
  Found.ReturnsOld = Words.context().hasSameUnqualifiedType(Returned, Given) &&
                     Test.givesOld(Graph.root().Result.Id);
  Found.Op = Op.value_or(Found.Op);
  return Op && (Returned->isVoidType() || Found.ReturnsOld);
}

bool SwapLoop::readInline(Emulation &Found) const {
  const Term New = Table[Swap.Operand];
  SmallVector<Symbol, 2> Given;
  Table.find(Swap.Operand, [&](Symbol Id, const Term &T) {
    if (Id == Swap.Expected)
      return Search::Skip;
    if (usesOld(Id))
      return Search::Enter;
    if (T.What != Term::Literal || New.Operands[1] == Id ||
        New.Operands[0] == Id)
      Given.push_back(Id);
    return Search::Skip;
  });
  if (Given.size() != 1 || Swap.Type.bits() < 32 ||
      Swap.Core->Destination.IsRealigned ||
      Table.mentions(Given.front(), [&](Symbol, const Term &T) {
        return T.What == Term::Loop && T.Number == Loop.Id;
      }))
    return false;
  const bool IsWide = Swap.Type.bits() == 64;
  for (const Scalar Kind :
       {Swap.Type.Kind, IsWide ? Scalar::F64 : Scalar::F32}) {
    Found.Type = {Kind};
    if (const std::optional<Operation> Op =
            Trial(Table, Swap, Found.Type, Swap.Address, Given.front())
                .operation()) {
      Found.Op = *Op;
      return true;
    }
  }
  return false;
}

SmallVector<Emulation, 1> findEmulations(const EventGraph &Graph,
                                         const Vocabulary &Words) {
  SmallVector<Emulation, 1> All;
  Graph.forEachEvent([&](unsigned Index, const Event &E) {
    const EventGraph::Node &Node = Graph.nodes()[Index];
    if (!E.performs(Operation::CompareSwap) || Node.Loop == EventGraph::None ||
        E.Core->Via == Family::Runtime || E.Visibility == Scope::Cluster ||
        !Words.isUserCode(E.Core->Loc))
      return;
    const SwapLoop Loop(Graph, Index);
    if (!Loop.onlyRetries())
      return;
    Emulation Found;
    Found.Function = Graph.root().Function;
    Found.Entry = rootStatement(Graph, Index);
    Found.Swap = Node.Anchor->Node;
    for (const EventGraph::Place *At = Node.Anchor; At->Caller; At = At->Caller)
      Found.Through.push_back(At->Function);
    Found.Ordering = E.Ordering;
    Found.Visibility = E.Visibility;
    Found.IsWholeFunction = Loop.readWhole(Found, Words);
    if (Found.IsWholeFunction ||
        (Found.Through.empty() && Loop.readInline(Found)))
      All.push_back(std::move(Found));
  });
  return All;
}

} // namespace tl_atomic
