//===- Wakers.cpp - Which signals can end a wait --------------------------===//

#include "analysis/sync/Wakers.h"

namespace tl_atomic {

Wakers::Wakers(const EventGraph &Graph, const Program &Code, const Roles &Role)
    : Graph(Graph), Code(Code) {
  // The last signal of all, the last that may reach any cell, and the last to
  // each object.
  unsigned Any = 0, Blind = 0;
  llvm::DenseMap<Symbol, unsigned> ByRoot;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (Role.maySignal(Node) || E.What == Event::Fence)
      Any = Node;
    if (Role.maySignal(Node))
      (Role.group(Node).Root ? ByRoot[Role.group(Node).Root] : Blind) = Node;
  });
  Graph.forEachEvent([&](unsigned Node, const Event &) {
    if (!Role.mayWait(Node))
      return;
    // Whoever is out of sight may answer any signal.
    const Group &Cells = Role.group(Node);
    Last[Node] = Cells.IsFromTable || !ByRoot.contains(Cells.Root)
                     ? Any
                     : std::max(Blind, ByRoot.lookup(Cells.Root));
  });

  // A signal passes on whatever its thread has waited for before.
  const auto Waits = Last.getArrayRef();
  llvm::SmallVector<unsigned> UpTo;
  for (const auto &[Node, Signal] : Waits)
    UpTo.push_back(std::max(Signal, UpTo.empty() ? 0 : UpTo.back()));
  for (auto &Each : Last) {
    unsigned &Signal = Each.second;
    for (;;) {
      const size_t Before =
          llvm::partition_point(
              Waits, [&](const auto &Wait) { return Wait.first < Signal; }) -
          Waits.begin();
      if (!Before || UpTo[Before - 1] <= Signal)
        break;
      Signal = UpTo[Before - 1];
    }
  }
}

bool Wakers::mayAwait(unsigned Wait, unsigned Node, bool IsEarlier) const {
  unsigned Begin = Node;
  for (unsigned Loop = Graph.nodes()[Node].Loop; Loop != EventGraph::None;
       Loop = Code.loops()[Loop].Parent) {
    if (Code.loops()[Loop].contains(Wait))
      return !IsEarlier || Last.lookup(Wait) >= Begin;
    Begin = Code.loops()[Loop].Begin;
  }
  return Last.lookup(Wait) >= Begin;
}

} // namespace tl_atomic
