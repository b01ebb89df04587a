//===- EventGraph.h - A kernel's events in program order --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_EVENTGRAPH_H
#define TL_ATOMIC_ANALYSIS_EVENTS_EVENTGRAPH_H

#include "analysis/events/Summary.h"
#include "llvm/ADT/DenseSet.h"
#include <deque>

namespace tl_atomic {

/// The events of a function and of all that it calls, in the function's terms.
class EventGraph {
public:
  static constexpr unsigned None = ~0U;

  /// A statement in one run of a function, and the calls that lead there.
  struct Place {
    const clang::Stmt *Node = nullptr;
    const clang::FunctionDecl *Function = nullptr;
    const Place *Caller = nullptr;
  };

  struct Node {
    /// Nothing where paths only fork or meet.
    std::optional<Event> Happens;
    /// The innermost place in user code on the way.
    const Place *Anchor = nullptr;
    /// The innermost loop around it.
    unsigned Loop = None;
    llvm::SmallVector<unsigned, 2> Next;
  };

  struct Loop {
    /// Its nodes, of which the head's come first.
    unsigned Begin = 0, HeadEnd = 0, End = 0;
    unsigned Parent = None;
    /// The Number of its terms.
    int64_t Id = 0;
    /// The conditions of entering it, of another trip, and of the head's exit.
    Symbol Guard = 0, Repeats = 0, EndsAtHead = 0;
    llvm::SmallVector<Symbol, 2> Exits;

    bool contains(unsigned Index) const {
      return Index >= Begin && Index < End;
    }
  };

  EventGraph(const Summary &Root, const Vocabulary &Words);

  const Summary &root() const { return Root; }
  const Terms &terms() const { return Table; }
  /// The entry comes first, and each node after its predecessors, back edges
  /// aside.
  llvm::ArrayRef<Node> nodes() const { return Nodes; }
  const Event &operator[](unsigned Index) const {
    const std::optional<Event> &Happens = Nodes[Index].Happens;
    return Happens ? *Happens : Nothing;
  }
  /// In the order of their first nodes, so outer ones come first.
  llvm::ArrayRef<Loop> loops() const { return Loops; }
  /// Whether some calls stand as opaque events, because there were too many.
  bool isCutShort() const { return IsCutShort; }
  /// Whether a loop goes on by what \p Read finds in the same cell each time.
  bool mayPoll(unsigned Read) const;
  /// Whether some path goes from the one node to the other, within a phase.
  bool leadsTo(unsigned From, unsigned To) const;

  /// Calls \p Visit with the index and the event of each node that has one.
  template <class F> void forEachEvent(F Visit) const {
    for (unsigned Index = 0; Index < Nodes.size(); ++Index)
      if (const std::optional<Event> &Happens = Nodes[Index].Happens)
        Visit(Index, *Happens);
  }

private:
  struct Caller;

  unsigned add(std::optional<unsigned> After, Node New);
  std::optional<unsigned> addFunction(const Summary &Function, Caller *From,
                                      std::optional<unsigned> After);
  std::optional<unsigned> addEvent(const Event &E, const Summary &Function,
                                   Caller *From, unsigned After);
  void openLoop(const LoopSummary &Source, Caller *From);

  /// Stands where paths only fork or meet.
  const Event Nothing{Event::Call};
  const Summary &Root;
  const Vocabulary &Words;
  /// The root's terms, and those of each call.
  Terms Table;
  std::vector<Node> Nodes;
  std::vector<Loop> Loops;
  std::deque<Place> Places;
  /// The calls so far that have led to a loop.
  llvm::DenseSet<Symbol> SitesOfLoops;
  unsigned OpenLoop = None;
  bool IsCutShort = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_EVENTGRAPH_H
