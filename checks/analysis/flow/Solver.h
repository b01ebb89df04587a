//===- Solver.h - Runs a function to its fixed point ------------*- C++ -*-===//
//
// Blocks are visited in a weak topological order: each after its predecessors,
// and each loop until its head settles, before any block that follows it.
// Constants prune edges. What cannot be followed becomes unknown.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_SOLVER_H
#define TL_ATOMIC_ANALYSIS_FLOW_SOLVER_H

#include "analysis/flow/Frame.h"

namespace tl_atomic {

/// Fills in the blocks, the loops, the result and the stores of \p F's summary.
void solve(Frame &F, const Inputs &In);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_SOLVER_H
