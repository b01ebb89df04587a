//===- Roles.h - Waits, tickets and locks among the events ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_ROLES_H
#define TL_ATOMIC_ANALYSIS_SYNC_ROLES_H

#include "analysis/sync/Cells.h"
#include "analysis/sync/Program.h"
#include "analysis/sync/Quantity.h"
#include "llvm/ADT/SparseBitVector.h"

namespace tl_atomic {

/// How the code uses what a strong read gives.
enum class Wait : uint8_t {
  None,
  /// A loop reads the same cell until it is content.
  Spin,
  /// A count of arrivals, which tells the last to arrive that it is.
  LastArrival,
  /// A flag or lock is tested once.
  Test,
};

/// What each event is for, whichever thread performs it.
class Roles {
public:
  Roles(const EventGraph &Graph, const Program &Code, const Launch &Shape);

  const Group &group(unsigned Node) const { return Facts[Node].Cells; }
  Wait wait(unsigned Node) const { return Facts[Node].Waits; }
  /// Whether it spins, or is code out of sight that may synchronise.
  bool mayWait(unsigned Node) const {
    return wait(Node) == Wait::Spin || (Graph[Node].What == Event::Opaque &&
                                        Graph[Node].Visibility < Scope::Thread);
  }
  /// The loop of a Spin; None for a library's own wait.
  unsigned spinLoop(unsigned Node) const { return Facts[Node].SpinLoop; }
  /// Whether that loop has barriers and so, as a rule, other work.
  bool isInWorkLoop(unsigned Node) const {
    return spinLoop(Node) != EventGraph::None &&
           Code.loops()[spinLoop(Node)].HasBarrier;
  }
  /// The steps that a Spin holds what it reads against.
  llvm::ArrayRef<unsigned> targets(unsigned Node) const {
    return Facts[Node].Targets;
  }
  /// Whether a Test is in a loop that goes on until it has held.
  bool isRetested(unsigned Node) const;
  /// Whether \p Node is part of a spin, such as its test for an abort.
  bool isInSpin(unsigned Node) const {
    return Polling.contains(Graph.nodes()[Node].Loop + 1);
  }
  /// Whether it adds to a counter, so that each thread gets another result.
  bool isTicket(unsigned Node) const { return Facts[Node].IsTicket; }
  /// Whether it is a ticket that only shares out work or room, or a spin for
  /// what all threads wait for alike.
  bool electsNobody(unsigned Node) const { return Facts[Node].IsShare; }
  /// Whether it is an atomic that leaves its cell as it is.
  bool onlyReads(unsigned Node) const { return Facts[Node].OnlyReads; }
  bool updates(unsigned Node) const {
    return Graph[Node].writes() && !onlyReads(Node);
  }
  /// Whether the access can be party to no hazard, since nothing in the launch
  /// writes what it reads, and the launch hands nothing over.
  bool isIdle(unsigned Node) const { return Facts[Node].IsIdle; }
  /// Whether the launch writes the object of \p Node anywhere.
  bool isWritten(unsigned Node) const {
    return Written.contains(group(Node).Root);
  }
  /// Whether it writes through a pointer that may lead anywhere.
  bool isWrittenBlindly() const { return Written.contains(0); }
  /// Whether the launch has a strong write to those global cells.
  bool isSignalled(unsigned Node) const {
    return Signalled.contains(group(Node).id());
  }
  bool takesLock(unsigned Node) const { return Facts[Node].Free.has_value(); }
  /// What the lock that \p Node takes holds while it is free.
  int64_t freeValue(unsigned Node) const {
    return Facts[Node].Free.value_or(0);
  }
  /// Whether the blocks with one quotient by \p Divisor update one cell, and
  /// an atomic, or a use of the remainder, shows that there are several.
  bool groupsBlocks(unsigned Divisor) const {
    return GroupSizes.contains(Code.peel(Divisor));
  }
  /// Whether some event waits on the cells of \p Node.
  bool isFlag(unsigned Node) const { return Flags.contains(group(Node).id()); }
  bool isPolled(unsigned Node) const {
    return Polled.contains(group(Node).id());
  }
  /// The groups on which the launch spins.
  const llvm::DenseSet<Symbol> &polled() const { return Polled; }
  bool isLock(unsigned Node) const { return Locked.contains(group(Node).id()); }
  bool mayHoldLock(unsigned Node) const {
    return Locks.intersects(Facts[Node].After);
  }
  bool hasWaits() const { return !Flags.empty(); }

  /// Whether the strong read \p Read, perhaps another thread's, gives \p Step.
  bool flowsTo(unsigned Read, unsigned Step) const {
    return !Sources.empty() && Sources[Step].test(Facts[Read].Id);
  }
  bool controls(unsigned Read, unsigned Node) const {
    return flowsTo(Read, Code.operands(Node).Guard);
  }
  /// Whether a guard, an address or a stored value depends on \p Read.
  bool isUsed(unsigned Read) const { return Used.test(Facts[Read].Id); }
  bool controlsAlone(unsigned Read, unsigned Node) const {
    return controls(Read, Node) &&
           Sources[Code.operands(Node).Guard].count() == 1;
  }
  bool isPlacedByTicket(unsigned Node) const {
    return !Sources.empty() &&
           Sources[Code.operands(Node).Address].intersects(Tickets);
  }
  bool isControlled(unsigned Node) const {
    return !Sources.empty() && !Sources[Code.operands(Node).Guard].empty();
  }

  /// Whether a read that can single out a block controls \p Node.
  bool mayBeLeftToBlock(unsigned Node) const {
    return !Sources.empty() &&
           Sources[Code.operands(Node).Guard].intersects(AmongBlocks);
  }
  /// Whether only the last to arrive, or one that wins a claim, gets to \p
  /// Node.
  bool isLeftToWinner(unsigned Node) const {
    return !Sources.empty() &&
           Sources[Code.operands(Node).Guard].intersects(Contests);
  }
  /// Whether \p Node comes, on some path, only once \p Read is content.
  bool follows(unsigned Read, unsigned Node) const {
    const unsigned Loop = spinLoop(Read);
    const bool IsWithin = Loop != EventGraph::None && !updates(Read) &&
                          !Code.loops()[Loop].HasBarrier &&
                          Code.loops()[Loop].contains(Node);
    return wait(Read) == Wait::Spin && !IsWithin
               ? Facts[Node].After.test(Facts[Read].Id)
               : controls(Read, Node);
  }
  /// Whether \p Node is work that goes on until the spin \p Read ends their
  /// loop.
  bool onlyEndsLoop(unsigned Read, unsigned Node) const;
  /// Whether \p Node comes only until the count that \p Read finds has reached
  /// its goal.
  bool stops(unsigned Read, unsigned Node) const;
  /// Whether the tickets that control \p Node let all threads in up to a bound.
  bool admitsMany(unsigned Node) const;
  /// Whether a spin, or code out of sight, may order \p Node after other
  /// blocks.
  bool mayBeOrdered(unsigned Node) const { return !Facts[Node].After.empty(); }
  bool hasSameWaits(unsigned A, unsigned B) const {
    return Facts[A].After == Facts[B].After;
  }
  bool followsSpin(unsigned Node) const {
    return Facts[Node].After.find_last() > 0;
  }
  /// Like mayBeOrdered(), without the spins that take locks.
  bool mayBeOrderedWithoutLocks(unsigned Node) const {
    return !Locks.contains(Facts[Node].After);
  }
  /// The Origin bits of the block's index by which the waits before \p Node may
  /// let the blocks through in turn.
  uint16_t turnsBefore(unsigned Node) const;
  /// Whether the strong reads that control \p Node are no waits, and all come
  /// before \p Other.
  bool isDecidedBefore(unsigned Node, unsigned Other) const;
  /// Whether \p Node is a write or a call that another thread may be waiting
  /// for.
  bool maySignal(unsigned Node) const;
  /// Whether some path leads from \p Node to such a one, or to a fence.
  bool leadsToSignal(unsigned Node) const { return Facts[Node].LeadsToSignal; }

private:
  using Reads = llvm::SparseBitVector<>;
  struct NodeFacts {
    Group Cells;
    /// Numbers the strong reads from one; zero stands for code out of sight.
    unsigned Id = 0;
    Wait Waits = Wait::None;
    unsigned SpinLoop = EventGraph::None;
    bool IsTicket = false, IsShare = false, OnlyReads = false;
    bool IsIdle = false, LeadsToSignal = false;
    /// For a spin, what turnsBefore() gives after it.
    uint16_t Turns = FromBlock;
    llvm::SmallVector<unsigned, 0> Targets;
    std::optional<int64_t> Free;
    Reads After;
  };

  struct Usage;

  bool pollsPlainly(unsigned Node) const;
  void watch(unsigned Node, const Event &E);
  void traceSources();
  void addCounts(unsigned Index, Reads &Counts, unsigned Depth = 0) const;
  bool isRetried(unsigned Node) const;
  bool stopsFirst(unsigned Node, int64_t Initial = 0) const;
  Evaluator withTicket(unsigned Node, int64_t Ticket,
                       bool LoadsCount = false) const;
  bool stopsEarlier(unsigned Node) const;

  bool countsDown(unsigned Node) const;
  bool isGivenBack(unsigned Node) const;
  bool guardsRead(unsigned Node, Evaluator &Stopped, Evaluator &Passing) const;
  bool placesDirectly(unsigned Node) const;
  bool signalsIn(unsigned Loop, unsigned Spin) const;
  void findSpin(unsigned Node);
  Usage findUsage();
  void findTicketRole(unsigned Node, const Usage &Found);
  void findWaits();
  void findLocks();
  void findCommonSpins();
  void spreadSpins();
  void spreadSignals();
  void findIdle();
  void findGroupSizes();

  const EventGraph &Graph;
  const Program &Code;
  std::vector<NodeFacts> Facts;
  llvm::SmallVector<unsigned> Watched;
  /// For each step, the strong reads that it is computed from.
  std::vector<Reads> Sources;
  Reads Used, Retried, Locks, Contests, Tickets, AmongBlocks;
  llvm::DenseSet<Symbol> Flags, Polled, Locked;
  /// The groups in global memory that have a strong write.
  llvm::DenseSet<Symbol> Signalled;
  llvm::SmallDenseSet<Symbol, 16> Written;
  /// One more than the index of each loop that does nothing but wait.
  llvm::DenseSet<unsigned> Polling;
  llvm::SmallDenseSet<unsigned> GroupSizes;
  /// By the read and the guard.
  mutable llvm::DenseMap<std::pair<unsigned, unsigned>, bool> Stopping;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_ROLES_H
