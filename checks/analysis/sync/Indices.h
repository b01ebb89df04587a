//===- Indices.h - What the form of a loaded index shows --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_INDICES_H
#define TL_ATOMIC_ANALYSIS_SYNC_INDICES_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// The data from which sums, products and bounds make the address of \p Node.
llvm::SmallVector<unsigned> dataIndices(const Program &Code, unsigned Node);

/// Whether many values of the data give the same address for \p Node.
bool picksBin(const Execution &Run, unsigned Node);

/// Whether \p Write changes one bit that data picks, as in a bitmap.
bool setsBit(const Execution &Run, const Action &Write);

/// Whether the sum \p Write adds a multiple of a sparse row, in which no index
/// repeats.
bool addsSparseRow(const Execution &Run, const Action &Write);

/// Whether the threads take their indices for \p Node from one row of a table
/// at a time, as in "i < k" and "chosen[row * k + i]". A row names no index
/// twice.
bool takesOneRow(const Program &Code, unsigned Node);

/// Whether the index for \p Node counts on from the thread's own place, or
/// comes from a list that the thread has a pointer of its own to. The data has
/// then been dealt out by range.
bool staysInOwnRange(const Program &Code, unsigned Node);

/// Whether a thread gets to \p Node only if a table names it, as in "owner[bin]
/// == threadIdx.x".
bool isLeftToOwner(const Program &Code, unsigned Node);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_INDICES_H
