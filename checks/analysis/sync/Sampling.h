//===- Sampling.h - Runs the threads that a launch needs --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_SAMPLING_H
#define TL_ATOMIC_ANALYSIS_SYNC_SAMPLING_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// The trace of each thread in the crowd of \p Run, which gains their rivals;
/// none if one is too long.
std::vector<Trace> runSample(Execution &Run, bool WantsStrict);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_SAMPLING_H
