//===- History.cpp - What a thread has done to a cell before --------------===//

#include "analysis/sync/History.h"

using namespace clang;

namespace tl_atomic {

History::History(const Execution &Run) : Run(Run), Code(Run.Code) {
  for (const Trace &Each : Run.Traces) {
    llvm::DenseMap<Symbol, Past> ByCell;
    for (const Action &A : Each.Actions) {
      if (!Run.event(A).isAccess())
        continue;
      Past &Before = ByCell[symbol(A.Address.hash(), A.Phase)];
      if (Before.Read || Before.Write)
        Pasts[&A] = Before;
      if (Before.Read && Run.event(A).What == Event::Write)
        FirstWrites.try_emplace({A.Who, A.Node}, &A);
      (Run.Role.updates(A.Node) ? Before.Write : Before.Read) = &A;
    }
  }
  constexpr size_t MaxAtomics = 16;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.What == Event::Atomic && E.Visibility < Scope::Block)
      WideAddresses.insert(Code.operands(Node).Address);
    if (E.What != Event::Atomic || !Run.Role.updates(Node))
      return;
    auto &Known = AtomicsByRoot[Run.Role.group(Node).Root];
    if (Known.size() < MaxAtomics)
      Known.push_back(Node);
  });
  findRepeats();
}

void History::findRepeats() {
  llvm::SmallDenseMap<Symbol, unsigned, 16> Writers;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    Writers[Run.Role.group(Node).Root] += E.writes();
  });
  llvm::DenseMap<Symbol, Quantity> Stored;
  Run.forEachAction([&](const Action &A) {
    if (Run.event(A).What != Event::Write ||
        Run.Graph.nodes()[A.Node].Loop == EventGraph::None ||
        Writers.lookup(Run.Role.group(A.Node).Root) != 1 ||
        A.GuardOrigins & FromData)
      return;
    const auto [Entry, IsNew] =
        Stored.try_emplace(symbol(A.Who, A.Address.hash()), A.Operand);
    if (!IsNew && std::exchange(Entry->second, A.Operand) == A.Operand)
      Repeats.insert(&A);
  });
}

Reliance History::reliance(const Action &Write) {
  const Event &E = Run.event(Write);
  const Action *Read = lastRead(Write);
  if (!Read || (E.What != Event::Write && !E.performs(Operation::Store)))
    return Reliance::None;
  const auto [Entry, IsNew] = Reliances.try_emplace({Write.Node, Read->Node});
  const Program::Operands &Uses = Code.operands(Write.Node);
  const unsigned Old = Code.operands(Read->Node).Result;
  if (IsNew && Code.peel(Uses.Operand) != Old && Code.uses(Uses.Operand, Old))
    Entry->second = Reliance::Value;
  else if (IsNew && Read->Node < Write.Node &&
           (Code.uses(Uses.Guard, Old) || claims(Write)))
    Entry->second = Reliance::Guard;
  return Entry->second;
}

bool History::claims(const Action &Write) {
  const Action *Read = lastRead(Write);
  if (!Read || Read + 1 != &Write)
    return false;
  const auto [Entry, IsNew] = Claiming.try_emplace(Write.Node);
  if (!IsNew)
    return Entry->second;
  const unsigned Old = Code.operands(Read->Node).Result;
  const auto IsFree = [&](unsigned Index) {
    const Program::Step &Test = Code[Index];
    if (!BinaryOperator::isEqualityOp(Test.Op) ||
        Code.peel(Test.Inputs[0]) != Old)
      return false;
    const std::optional<int64_t> Free = Code.firstValue(Test.Inputs[1]);
    return Free && !(Write.Operand == Quantity::exact(*Free));
  };
  constexpr size_t Soon = 16;
  const unsigned Loop = Run.Graph.nodes()[Write.Node].Loop;
  Entry->second =
      (Loop != EventGraph::None &&
       Code.mentions(Code.loops()[Loop].Repeated, IsFree)) ||
      llvm::any_of(
          Run.Traces[Write.Who].from(Write.At + 1).take_front(Soon),
          [&](const Action &Next) {
            return Next.Node > Write.Node && Run.Role.updates(Next.Node) &&
                   (Run.event(Next).What == Event::Atomic ||
                    Code.rewrites(Next.Node)) &&
                   Code.mentions(Code.operands(Next.Node).Guard, IsFree);
          }) ||
      isUnlockedLater(Write);
  return Entry->second;
}

bool History::isUnlockedLater(const Action &Write) const {
  const Action *Read = lastRead(Write);
  if (!Read || Read + 1 != &Write || !Write.Operand.isExact() ||
      !Code.uses(Code.operands(Write.Node).Guard,
                 Code.operands(Read->Node).Result))
    return false;
  constexpr size_t MaxSearched = 256;
  return llvm::any_of(
      Run.Traces[Write.Who].from(Write.At + 1).take_front(MaxSearched),
      [&](const Action &Next) {
        const Event &E = Run.event(Next);
        return E.What == Event::Atomic && isTransfer(E.Core->Op) &&
               Run.Role.updates(Next.Node) && Next.Address == Write.Address &&
               Next.Operand.isExact() && !(Next.Operand == Write.Operand);
      });
}

bool History::shortensChain(const Action &Write) {
  return reliance(Write) == Reliance::Guard &&
         Code.uses(Code.operands(Write.Node).Operand,
                   Code.operands(lastRead(Write)->Node).Result,
                   /*ThroughLoads=*/true);
}

bool History::isOwned(const Action &Write) {
  return llvm::any_of(Run.Traces[Write.Who].before(Write.At),
                      [&](const Action &Each) {
                        return Run.event(Each).What == Event::Write &&
                               Each.Address == Write.Address &&
                               reliance(Each) == Reliance::None;
                      });
}

bool History::decidesOnAtomic(const Action &Read) {
  const auto [Entry, IsNew] = Deciding.try_emplace(Read.Node);
  if (!IsNew)
    return Entry->second;
  const unsigned Old = Code.operands(Read.Node).Result;
  for (const unsigned Node :
       AtomicsByRoot.lookup(Run.Role.group(Read.Node).Root)) {
    const Program::Operands &Uses = Code.operands(Node);
    // A count that guards the next additions is no mere filter.
    const bool Counts = Run.Role.isTicket(Node);
    Entry->second |=
        Code.uses(Uses.Expected, Old) ||
        ((!Counts || Node > Read.Node) && Code.uses(Uses.Guard, Old)) ||
        (!Counts && Code.uses(Uses.Operand, Old));
  }
  Entry->second =
      Entry->second && !(Read.isInShared() && Code.steersBarrier(Old));
  return Entry->second;
}

bool History::hasWideAtomics(unsigned Node) const {
  return llvm::any_of(
      AtomicsByRoot.lookup(Run.Role.group(Node).Root), [&](unsigned Other) {
        return Run.Graph[Other].Visibility < Scope::Block &&
               Run.Role.group(Other).overlaps(Run.Role.group(Node));
      });
}

} // namespace tl_atomic
