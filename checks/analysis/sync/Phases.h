//===- Phases.h - What lies between a thread's barriers ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_PHASES_H
#define TL_ATOMIC_ANALYSIS_SYNC_PHASES_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// The steps by which one thread may synchronise, which are added in order.
class Phases {
public:
  void addBarrier(Time At, Condition When) { Barriers.push_back({At, When}); }
  void addWait(Time At) { Waits.push_back(At); }
  void addSignal(Time At) { Signals.push_back(At); }
  /// A loop that signals will again, on the trips that are not run.
  void continueSignals(Time Start, Time End) {
    if (!Signals.empty() && Signals.back() >= Start)
      Signals.push_back(std::max(End, Signals.back()));
  }

  /// Tells each action which phases it spans, and what happens in them.
  void place(llvm::MutableArrayRef<Action> Actions,
             const Conditions &Logic) const;

private:
  struct Barrier {
    Time At;
    Condition When;
  };

  /// The first stands for the start of the kernel.
  llvm::SmallVector<Barrier> Barriers{{0, Always}};
  llvm::SmallVector<Time> Waits, Signals;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_PHASES_H
