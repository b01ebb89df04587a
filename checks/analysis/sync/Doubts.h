//===- Doubts.h - Races that only unlikely inputs have ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_DOUBTS_H
#define TL_ATOMIC_ANALYSIS_SYNC_DOUBTS_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// Whether the guard of \p Node asks for "a[i] < k && k <= b[i]", which in
/// sorted data holds for one thread.
bool isBracketed(const Program &Code, unsigned Node);

/// The same for "a[i] >= k" and then "a[i] == k".
bool endsSortedSearch(const Program &Code, unsigned Node);

/// Whether the guard of the write \p Node asks that the thread's own data equal
/// the block's, as in a search for who holds the maximum.
bool isMatched(const Program &Code, unsigned Node);

/// Whether \p A and \p B meet only for sizes that the code seems to rule out.
bool needsOddInputs(const Execution &Run, const Action &A, const Action &B);

/// Whether one of them must leave its array, member or slice to meet the other.
bool runsPastEnd(const Execution &Run, const Action &A, const Action &B);

/// Whether all threads of the block come to one of the two if any does, and no
/// path has both in one phase.
bool needsSplitBlock(const Execution &Run, const Action &A, const Action &B);

/// Whether data would have to let the thread of \p A run from its warp's slice
/// into the one that the warp of \p Other uses by the same statement.
bool leavesSlice(const Execution &Run, const Action &A, const Action &Other);

/// Whether data decides which threads of a block get to \p Node.
bool isSifted(const Execution &Run, unsigned Node);

/// The same, other than by a count that the block's first threads are below.
bool isPickedOut(const Execution &Run, unsigned Node);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_DOUBTS_H
