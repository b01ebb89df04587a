//===- Rivals.h - Threads that the sample lacks for a witness ---*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_RIVALS_H
#define TL_ATOMIC_ANALYSIS_SYNC_RIVALS_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// A few more threads of the first block, each of which looks set to meet one
/// of \p Traces from another warp, in a shared cell and within one phase. That
/// is a guess, which running them settles.
llvm::SmallVector<SampleThread> findRivals(const Execution &Run,
                                           llvm::ArrayRef<Trace> Traces);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_RIVALS_H
