//===- Scopes.h - Whether an atomic reaches its rival -----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_SCOPES_H
#define TL_ATOMIC_ANALYSIS_SYNC_SCOPES_H

#include "analysis/sync/Hazard.h"
#include "analysis/sync/History.h"

namespace tl_atomic {

/// Whether the scope of \p A, the earlier access, or of \p B leaves out the
/// thread of the other.
std::optional<Ruling> judgeScope(const Execution &Run, const History &Past,
                                 const Action &A, const Action &B, Overlap How);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_SCOPES_H
