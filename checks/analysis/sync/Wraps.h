//===- Wraps.h - Where an index in the grid starts again --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_WRAPS_H
#define TL_ATOMIC_ANALYSIS_SYNC_WRAPS_H

#include "analysis/sync/Program.h"

namespace tl_atomic {

/// A step that wraps an index in the grid around; or zero.
unsigned findWrap(const EventGraph &Graph, const Program &Code,
                  int64_t BlockLength);

/// After how many numbers the remainder or mask \p Wrap repeats, if that is a
/// constant.
std::optional<int64_t> periodOf(const Program &Code, unsigned Wrap);

/// Whether blockIdx.x gets into \p Address, and only by way of remainders, so
/// that the blocks of a large grid use the same cells.
bool onlyWraps(const Program &Code, unsigned Address);

/// Whether \p Node takes an index in the grid apart, and one part goes into
/// what it stores and not into where.
bool dropsQuotient(const Program &Code, unsigned Node);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_WRAPS_H
