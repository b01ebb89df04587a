//===- Leaders.h - Whether one thread can speak for others ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_LEADERS_H
#define TL_ATOMIC_ANALYSIS_SYNC_LEADERS_H

#include "analysis/sync/Sides.h"

namespace tl_atomic {

/// Whether the choice of the thread that does \p A is repeated in each warp.
bool isPerWarp(const Execution &Run, const Action &A);

/// Whether the two are in order if a warp runs in step. Where a block may have
/// any size, its second lane stands for its second warp too.
bool keepsInStep(const Execution &Run, const Action &Payload,
                 const Action &Flag);

/// Whether nothing makes the thread of \p Flag and that of \p Payload meet.
bool isApart(const Side &Own, llvm::ArrayRef<Protocol::End> Ends);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_LEADERS_H
