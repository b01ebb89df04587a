//===- Protocol.h - The signals and waits of one launch ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_PROTOCOL_H
#define TL_ATOMIC_ANALYSIS_SYNC_PROTOCOL_H

#include "analysis/sync/Execution.h"
#include "llvm/ADT/BitVector.h"

namespace tl_atomic {

/// Whether \p E is an atomic that a peer or the host can take part in.
inline bool isForSystem(const Event &E) {
  return E.What == Event::Atomic && E.Visibility == Scope::System;
}

/// The two ends of the hand-offs in a launch, and what orders their payloads.
class Protocol {
public:
  struct End {
    /// A signal or a wait.
    const Action *Flag = nullptr;
    /// What its block writes before a signal, or touches after a wait.
    llvm::SmallVector<const Action *, 0> Payload;
    /// What its block reads before a signal, in global cells that the launch
    /// writes.
    llvm::SmallVector<const Action *, 0> Loads;
    /// What its thread touches after a signal, and never signals again.
    llvm::SmallVector<const Action *, 0> Late;
  };
  /// How far an access is ordered against a flag, and by what.
  struct Ordering {
    Scope Reach = Scope::Thread;
    const Action *By = nullptr;
  };

  /// \p Polled has the groups on which any launch spins.
  Protocol(const Execution &Run, const llvm::DenseSet<Symbol> &Polled);

  Ordering release(const Action &Write, const Action &Signal) const;
  Ordering acquire(const Action &Wait, const Action &Use) const;
  /// Whether the warp of \p A has an end of its own on the same side of it.
  bool hasOwnEnd(const Action &A, llvm::ArrayRef<End> Ends,
                 const Action &Flag) const;
  /// Whether the warp of \p Wait signals in the cell after that one.
  bool passesOn(const Action &Wait) const;
  /// Whether the block of \p A has stored to that very cell before.
  bool isOwnCell(const Action &A) const;

  const Execution &Run;
  std::vector<End> Signals, Waits;

private:
  bool isFlag(const Action &A) const;
  bool isSignal(const Action &A) const;
  bool isPayload(const Action &A, const Action &Flag) const;
  void addSignal(const Action &Signal);
  void addWait(const Action &Wait);
  Ordering between(const Action &From, const Action &To, const Action &Flag,
                   bool (*Gives)(Order)) const;

  /// By node: whether it can access a payload, and a flag.
  llvm::BitVector Carries, MayBeFlag;
  /// For each block, the fences and the like of all its threads, in order.
  llvm::SmallDenseMap<unsigned, std::vector<const Action *>> Fences;
  llvm::SmallDenseMap<unsigned, Time> LastSignal;
  llvm::DenseMap<Symbol, const Action *> FirstStore;
  /// For each group of flags, one wait on each of its cells.
  llvm::DenseMap<Symbol, llvm::SmallVector<const Action *, 2>> Awaited;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_PROTOCOL_H
