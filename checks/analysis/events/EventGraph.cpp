//===- EventGraph.cpp - A kernel's events in program order ----------------===//

#include "analysis/events/EventGraph.h"

using namespace clang;

namespace tl_atomic {

constexpr size_t MaxNodes = 100000;
constexpr unsigned MaxCallDepth = 64;

/// A call on the way from the root.
struct EventGraph::Caller {
  const Event &Call;
  Terms &Table;
  Substitution Outward;
  Caller *Above;
  unsigned Depth;
  const Place *Anchor;
};

EventGraph::EventGraph(const Summary &Root, const Vocabulary &Words)
    : Root(Root), Words(Words) {
  addFunction(Root, nullptr, std::nullopt);
}

const Event &EventGraph::operator[](unsigned Index) const {
  static const Event Nothing(Event::Call);
  const std::optional<Event> &Happens = Nodes[Index].Happens;
  return Happens ? *Happens : Nothing;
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
  Event Own = E;
  if (E.What == Event::Call) {
    if (Nodes.size() < MaxNodes && Depth < MaxCallDepth) {
      Caller Here{
          E,    Function.Table, {E.Bound, E.Callee->Table, Function.Table},
          From, Depth,          New.Anchor};
      return addFunction(*E.Callee, &Here, After);
    }
    IsCutShort = true;
    Own.What = Event::Opaque;
    Own.Visibility = Scope::System;
  }
  for (; From; From = From->Above)
    Own = Own.seenFrom(From->Call, From->Outward, From->Table);
  New.Happens = std::move(Own);
  return add(After, std::move(New));
}

void EventGraph::openLoop(const LoopSummary &Source, const Summary &Function,
                          Caller *From) {
  Loop &New = Loops.emplace_back();
  New.Begin = Nodes.size();
  New.Parent = std::exchange(OpenLoop, Loops.size() - 1);
  New.Id = Source.Head;
  New.Guard = Source.Guard;
  New.EndsAtHead = Source.EndsAtHead;
  New.Exits = Source.Exits;
  New.Repeats = Source.Repeats.front();
  for (const Symbol Each : llvm::drop_begin(Source.Repeats))
    New.Repeats = Function.Table.either(New.Repeats, Each);
  for (; From; From = From->Above) {
    New.Id = From->Call.Bound.loop(New.Id);
    New.Guard = From->Table.both(From->Call.Guard, From->Outward(New.Guard));
    New.Repeats = From->Outward(New.Repeats);
    New.EndsAtHead = From->Outward(New.EndsAtHead);
    for (Symbol &Exit : New.Exits)
      Exit = From->Outward(Exit);
  }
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
      openLoop(*Open.emplace_back(Headed), Function, From);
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

} // namespace tl_atomic
