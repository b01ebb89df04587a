//===- EventGraph.h - A kernel's events in program order --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_EVENTGRAPH_H
#define TL_ATOMIC_ANALYSIS_EVENTS_EVENTGRAPH_H

#include "analysis/events/Summary.h"

namespace tl_atomic {

/// The events of a function and of all that it calls, in the function's terms.
class EventGraph {
public:
  struct Node {
    /// Nothing where paths only fork or meet.
    std::optional<Event> Happens;
    /// The innermost statement in user code on the way, and its function.
    const clang::Stmt *Anchor = nullptr;
    const clang::FunctionDecl *AnchorFunction = nullptr;
    llvm::SmallVector<unsigned, 2> Next;
  };

  EventGraph(const Summary &Root, const Vocabulary &Words);

  const Summary &root() const { return Root; }
  /// The entry comes first, and each node after its predecessors, back edges
  /// aside.
  llvm::ArrayRef<Node> nodes() const { return Nodes; }
  /// Whether some calls stand as opaque events, because there were too many.
  bool isCutShort() const { return IsCutShort; }

private:
  struct Caller;

  unsigned add(std::optional<unsigned> After, Node New);
  std::optional<unsigned> addFunction(const Summary &Function, Caller *From,
                                      std::optional<unsigned> After);
  std::optional<unsigned> addEvent(const Event &E, const Summary &Function,
                                   Caller *From, unsigned After);

  const Summary &Root;
  const Vocabulary &Words;
  std::vector<Node> Nodes;
  bool IsCutShort = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_EVENTGRAPH_H
