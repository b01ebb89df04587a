//===- IdleTrip.h - Whether a loop can run on the spot ----------*- C++ -*-===//
//
// A loop waits if it has an idle trip: one that stores nothing, leaves its
// variables as they were, and is followed by another. Only a change in what it
// loads can end that.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_IDLETRIP_H
#define TL_ATOMIC_ANALYSIS_SYNC_IDLETRIP_H

#include "analysis/sync/Valuation.h"
#include "llvm/ADT/SetVector.h"

namespace tl_atomic {

/// What decides whether a loop makes an idle trip.
class IdleTrip {
public:
  IdleTrip(const Execution &Run, unsigned Index);

  bool isPossible() const { return IsPossible; }
  /// Whether some other trips change the variables that end the loop.
  bool makesProgress() const { return Progresses; }
  bool dependsOn(unsigned Result) const {
    return llvm::any_of(Tests,
                        [&](unsigned Test) { return Code.uses(Test, Result); });
  }
  Condition condition(Valuation &Value, Conditions &Logic) const;

private:
  static constexpr unsigned MaxChoices = 6, MaxSteps = 500;

  bool mayKeep(unsigned Next, unsigned Variable, unsigned Depth = 0);
  Condition keeps(unsigned Next, unsigned Variable, Valuation &Value,
                  Conditions &Logic, unsigned Depth = 0) const;

  const Program &Code;
  /// The first is the condition of another trip.
  llvm::SmallSetVector<unsigned, 4> Tests, Carried;
  bool IsPossible = true, Progresses = false;
};

/// Whether step \p Index changes with the variables of the loop \p Loop.
bool movesIn(const Program &Code, unsigned Index, unsigned Loop);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_IDLETRIP_H
