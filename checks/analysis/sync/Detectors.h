//===- Detectors.h - The searches for hazards in one launch -----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_DETECTORS_H
#define TL_ATOMIC_ANALYSIS_SYNC_DETECTORS_H

#include "analysis/calls/CallGraph.h"
#include "analysis/sync/Execution.h"
#include "analysis/sync/Hazard.h"
#include "analysis/sync/Protocol.h"

namespace tl_atomic {

class Peers;
struct Side;

/// The hazards of one launch: one for each cause, and the surest.
class Findings {
public:
  Findings(const Execution &Run, bool WantsStrict)
      : Run(Run), WantsStrict(WantsStrict) {}

  /// Whether a hazard of \p Cause would be kept.
  bool wants(Symbol Cause, bool IsStrict) const;
  void add(Symbol Cause, Hazard Found);
  /// Keeps the hazards of \p Cause from being added.
  void explain(Symbol Cause, bool IsStrict);
  std::vector<Hazard> take() { return std::move(All); }

  const Execution &Run;
  const bool WantsStrict;

private:
  static constexpr size_t Nowhere = ~size_t(0);
  struct Known {
    bool IsStrict;
    size_t Index;
  };

  std::vector<Hazard> All;
  llvm::DenseMap<Symbol, Known> ByCause;
};

Party partyOf(const Execution &Run, const Action &A);

/// That \p Signal has no release for \p Payload, or only the step \p Short.
Hazard unreleased(const Execution &Run, const Action &Payload,
                  const Action &Signal, const Action *Short);

/// The parties to a hand-off, of which one side may be empty.
Hazard describe(Hazard::Kind What, const Side &From, const Side &To);

/// Whether a block's threads all come to the code that \p A and \p B share.
bool isUniformAround(const Execution &Run, const Action &A, const Action &B);

// Overlaps.cpp

/// Visits the pairs of accesses by two threads that may be to one cell, and of
/// which one writes, unless a barrier of their block or grid is between them.
/// The earlier one comes first.
void forEachOverlap(
    const Execution &Run,
    llvm::function_ref<void(const Action &, const Action &, Overlap)> Visit);

// Extents.cpp

/// Visits each write to shared memory with a later read of the same phase that
/// is to its cell for some value of an extent.
void forEachExtentOverlap(
    const Execution &Run,
    llvm::function_ref<void(const Action &, const Action &)> Visit);

// One file each.

void findConflicts(Findings &Out);
void findLockFaults(Findings &Out);
void findPlainSpins(Findings &Out);
void findStalls(Findings &Out);
void findRepeatedUpdates(Findings &Out);
void findUninitialized(Findings &Out, const CallGraph::Node &Kernel);
void findHiddenSignals(Findings &Out, const CallGraph::Node &Kernel);
/// Also between kernels. If these \p AreAll that signal or wait, a side that
/// none of them has is a peer's.
void findHandOffFaults(llvm::ArrayRef<Findings *> Launches, bool AreAll);
void findBlockFenceFaults(Findings &Out, const Protocol &In);
void findRankFaults(Findings &Out);
void findPlainSignals(Findings &Out, const Peers &Others, const Protocol &In);
/// \p Signal is relaxed, though the unit reads such cells with acquire.
void findUnreleasedStore(Findings &Out, const Protocol &In,
                         const Action &Signal);
void findUnacquiredClaims(Findings &Out, const Protocol &In);
void findResetFault(Findings &Out, const Protocol &In, const Action &Signal);
/// \p Protocols has one for each launch.
void findPeerFaults(llvm::ArrayRef<Findings *> Launches,
                    const std::deque<Protocol> &Protocols);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_DETECTORS_H
