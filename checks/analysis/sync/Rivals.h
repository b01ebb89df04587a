//===- Rivals.h - Threads that the sample lacks for a witness ---*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_RIVALS_H
#define TL_ATOMIC_ANALYSIS_SYNC_RIVALS_H

#include "analysis/sync/Execution.h"
#include "llvm/ADT/BitVector.h"

namespace tl_atomic {

/// More threads of the first block. Each is a guess, which running it settles.
struct Rivals {
  /// They take a branch that the sample does not, as a producer warp does.
  llvm::SmallVector<SampleThread, 0> InOtherRoles;
  /// They meet one of the sample in a shared cell, within one phase.
  llvm::SmallVector<SampleThread, 0> InSharedCells;
};

/// \p Traces are those of the first block's sample.
Rivals findRivals(const Execution &Run, llvm::ArrayRef<Trace> Traces);

/// Gives the next block each thread of the first that alone updates some global
/// cell.
void mirrorFirstBlock(Execution &Run, llvm::ArrayRef<Trace> Traces);

/// Later blocks stand in for the first where that skips work, as the block on
/// the diagonal of a triangle does. It has \p Reached the other nodes.
void replaceFirstBlock(Execution &Run, const llvm::BitVector &Reached);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_RIVALS_H
