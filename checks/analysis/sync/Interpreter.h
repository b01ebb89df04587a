//===- Interpreter.h - Runs one thread of a launch --------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_INTERPRETER_H
#define TL_ATOMIC_ANALYSIS_SYNC_INTERPRETER_H

#include "analysis/sync/Valuation.h"

namespace tl_atomic {

/// The trace of thread \p Who of the crowd, unless it is too long.
std::optional<Trace> interpret(const Execution &Run, unsigned Who,
                               Broadcasts &Sent);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_INTERPRETER_H
