//===- EventGraph.cpp - A kernel's events in program order ----------------===//

#include "analysis/events/EventGraph.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace tl_atomic {

constexpr size_t MaxNodes = 100000;
constexpr unsigned MaxCallDepth = 64;

/// A call on the way from the root.
struct EventGraph::Caller {
  /// In the root's terms.
  Event Call;
  Substitution Outward;
  unsigned Depth;
  const Place *Anchor;
};

EventGraph::EventGraph(const Summary &Root, const Vocabulary &Words)
    : Root(Root), Words(Words), Table(Root.Table) {
  addFunction(Root, nullptr, std::nullopt);
}

unsigned EventGraph::add(std::optional<unsigned> After, Node New) {
  if (After)
    Nodes[*After].Next.push_back(Nodes.size());
  New.Loop = OpenLoop;
  Nodes.push_back(std::move(New));
  return Nodes.size() - 1;
}

std::optional<unsigned> EventGraph::addEvent(const Event &E,
                                             const Summary &Function,
                                             Caller *From, unsigned After) {
  Node New;
  New.Anchor = From ? From->Anchor : nullptr;
  if (!From || Words.isUserCode(Function.Function))
    New.Anchor =
        &Places.emplace_back(Place{E.Node, Function.Function, New.Anchor});
  const unsigned Depth = From ? From->Depth + 1 : 1;
  Event Own = From ? E.seenFrom(From->Call, From->Outward, Table) : E;
  if (E.What == Event::Call) {
    if (Nodes.size() < MaxNodes && Depth < MaxCallDepth) {
      // Calls with equal arguments share their symbols, but no two loops may.
      const Symbol Site =
          symbol(E.Bound.Site, From ? From->Outward.loop(0) : 0);
      std::optional<Binding> Renamed;
      if (SitesOfLoops.contains(Site))
        Renamed.emplace(E.Bound).Site = symbol(Site, Nodes.size());
      Caller Here{std::move(Own),
                  {Renamed ? *Renamed : E.Bound, E.Callee->Table, Table,
                   From ? &From->Outward : nullptr},
                  Depth,
                  New.Anchor};
      const size_t Before = Loops.size();
      const std::optional<unsigned> Last = addFunction(*E.Callee, &Here, After);
      if (Loops.size() > Before)
        SitesOfLoops.insert(Site);
      return Last;
    }
    IsCutShort = true;
    Own.What = Event::Opaque;
    Own.Visibility = Scope::System;
  }
  New.Happens = std::move(Own);
  return add(After, std::move(New));
}

void EventGraph::openLoop(const LoopSummary &Source, Caller *From) {
  const auto Outward = [&](Symbol Id) { return From ? From->Outward(Id) : Id; };
  Loop &New = Loops.emplace_back();
  New.Begin = Nodes.size();
  New.Parent = std::exchange(OpenLoop, Loops.size() - 1);
  New.Id = From ? From->Outward.loop(Source.Head) : Source.Head;
  New.Guard = Table.both(From ? From->Call.Guard : 0, Outward(Source.Guard));
  New.EndsAtHead = Outward(Source.EndsAtHead);
  New.Exits = llvm::map_to_vector<2>(Source.Exits, Outward);
  New.Repeats = Outward(Source.Repeats.front());
  for (const Symbol Each : llvm::drop_begin(Source.Repeats))
    New.Repeats = Table.either(New.Repeats, Outward(Each));
}

/// Returns the node in which the function ends, if it does.
std::optional<unsigned> EventGraph::addFunction(const Summary &Function,
                                                Caller *From,
                                                std::optional<unsigned> After) {
  llvm::SmallDenseMap<unsigned, const LoopSummary *> Heads;
  for (const LoopSummary &Each : Function.Loops)
    Heads[Each.Head] = &Each;
  SmallVector<const LoopSummary *> Open;
  const auto CloseLoopsWithout = [&](unsigned Block) {
    for (; !Open.empty() && !Open.back()->Blocks.contains(Block);
         Open.pop_back()) {
      Loops[OpenLoop].End = Nodes.size();
      OpenLoop = Loops[OpenLoop].Parent;
    }
  };

  llvm::DenseMap<unsigned, unsigned> First;
  SmallVector<std::optional<unsigned>> Last;
  std::optional<unsigned> Exit;
  for (const BlockSummary &Block : Function.Blocks) {
    CloseLoopsWithout(Block.Id);
    const LoopSummary *Headed = Heads.lookup(Block.Id);
    if (Headed)
      openLoop(*Open.emplace_back(Headed), From);
    std::optional<unsigned> At = First[Block.Id] =
        add(std::exchange(After, std::nullopt), {});
    for (const Event &E : Block.Events)
      if (At)
        At = addEvent(E, Function, From, *At);
    if (Headed)
      Loops[OpenLoop].HeadEnd = Nodes.size();
    Last.push_back(At);
    if (Block.Id == Function.ExitBlock)
      Exit = At;
  }
  CloseLoopsWithout(Function.ExitBlock);
  for (const auto &[Block, End] : llvm::zip(Function.Blocks, Last))
    for (const unsigned Next : Block.Successors)
      if (End && First.contains(Next))
        Nodes[*End].Next.push_back(First[Next]);
  return Exit;
}

bool EventGraph::leadsTo(unsigned From, unsigned To) const {
  llvm::SetVector<unsigned> Reached;
  Reached.insert(From);
  for (size_t Next = 0; Next < Reached.size() && !Reached.contains(To); ++Next)
    if (!(*this)[Reached[Next]].joinsBlock())
      Reached.insert_range(Nodes[Reached[Next]].Next);
  return Reached.contains(To);
}

bool EventGraph::mayPoll(unsigned Read) const {
  const Event &E = (*this)[Read];
  for (unsigned Index = Nodes[Read].Loop; Index != None;
       Index = Loops[Index].Parent) {
    const Loop &Around = Loops[Index];
    const auto Moves = [&](Symbol, const Term &T) {
      return T.What == Term::Loop && T.Number == Around.Id;
    };
    const auto IsResult = [&](Symbol Id, const Term &) {
      return Id == E.Result;
    };
    if (Table.mentions(Around.Repeats, IsResult) &&
        !Table.mentions(E.Address, Moves))
      return true;
  }
  return false;
}

} // namespace tl_atomic
