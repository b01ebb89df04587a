//===- Effects.h - Gathers a function's atomics from its events -*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_EFFECTS_H
#define TL_ATOMIC_ANALYSIS_EVENTS_EFFECTS_H

#include "analysis/events/Summary.h"
#include <deque>

namespace tl_atomic {

/// Completes \p Function, whose blocks are known, with its effects and with
/// what its events add up to. \p Steps keeps the paths.
void collectEffects(Summary &Function, bool IsUserCode,
                    std::deque<Step> &Steps);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_EFFECTS_H
