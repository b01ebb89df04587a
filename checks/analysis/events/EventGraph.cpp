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
  const Stmt *Anchor;
  const FunctionDecl *AnchorFunction;
};

EventGraph::EventGraph(const Summary &Root, const Vocabulary &Words)
    : Root(Root), Words(Words) {
  addFunction(Root, nullptr, std::nullopt);
}

unsigned EventGraph::add(std::optional<unsigned> After, Node New) {
  if (After)
    Nodes[*After].Next.push_back(Nodes.size());
  Nodes.push_back(std::move(New));
  return Nodes.size() - 1;
}

std::optional<unsigned> EventGraph::addEvent(const Event &E,
                                             const Summary &Function,
                                             Caller *From, unsigned After) {
  Node New{std::nullopt, E.Node, Function.Function, {}};
  if (From && !Words.isUserCode(Function.Function)) {
    New.Anchor = From->Anchor;
    New.AnchorFunction = From->AnchorFunction;
  }
  const unsigned Depth = From ? From->Depth + 1 : 1;
  Event Own = E;
  if (E.What == Event::Call) {
    if (Nodes.size() < MaxNodes && Depth < MaxCallDepth) {
      Caller Here{E,
                  Function.Table,
                  {E.Bound, E.Callee->Table, Function.Table},
                  From,
                  Depth,
                  New.Anchor,
                  New.AnchorFunction};
      return addFunction(*E.Callee, &Here, After);
    }
    IsCutShort = true;
    Own.What = Event::Opaque;
  }
  for (; From; From = From->Above)
    Own = Own.seenFrom(From->Call, From->Outward, From->Table);
  New.Happens = std::move(Own);
  return add(After, std::move(New));
}

/// Returns the node in which the function ends, if it does.
std::optional<unsigned> EventGraph::addFunction(const Summary &Function,
                                                Caller *From,
                                                std::optional<unsigned> After) {
  llvm::DenseMap<unsigned, unsigned> First;
  SmallVector<std::optional<unsigned>> Last;
  std::optional<unsigned> Exit;
  for (const BlockSummary &Block : Function.Blocks) {
    std::optional<unsigned> At = First[Block.Id] =
        add(std::exchange(After, std::nullopt), {});
    for (const Event &E : Block.Events)
      if (At)
        At = addEvent(E, Function, From, *At);
    Last.push_back(At);
    if (Block.Id == Function.ExitBlock)
      Exit = At;
  }
  for (const auto &[Block, End] : llvm::zip(Function.Blocks, Last))
    for (const unsigned Next : Block.Successors)
      if (End && First.contains(Next))
        Nodes[*End].Next.push_back(First[Next]);
  return Exit;
}

} // namespace tl_atomic
