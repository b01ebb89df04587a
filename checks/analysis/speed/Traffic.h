//===- Traffic.h - How kernels use each atomic ------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_TRAFFIC_H
#define TL_ATOMIC_ANALYSIS_SPEED_TRAFFIC_H

#include "analysis/flow/Summaries.h"

namespace tl_atomic {

/// What some run of a statement does, of all that the unit shows.
struct Traffic {
  bool ReachesGlobal = false;
  bool ReachesOther = false;
  /// Its address can start an aligned pair.
  bool MayBeEven = false;
  /// Neighbouring threads may update neighbouring cells.
  bool IsCoalesced = false;
  /// Many lanes add to one cell, and nvcc leaves them so.
  bool IsContended = false;
  /// A fence or an ordered atomic is near enough to pair with it.
  bool IsFenced = false;
};

/// By each statement in user code that leads to an atomic.
using TrafficMap = llvm::DenseMap<const clang::Stmt *, Traffic>;

TrafficMap observeTraffic(llvm::ArrayRef<const Summary *> Roots,
                          const Summaries &Store);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_TRAFFIC_H
