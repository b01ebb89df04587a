//===- Interpreter.h - Runs the sample threads of a launch ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_INTERPRETER_H
#define TL_ATOMIC_ANALYSIS_SYNC_INTERPRETER_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// The trace of each thread in the crowd of \p Run, which gains their rivals;
/// none if one is too long.
std::vector<Trace> interpret(Execution &Run, bool WantsStrict);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_INTERPRETER_H
