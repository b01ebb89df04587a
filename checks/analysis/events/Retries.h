//===- Retries.h - Loops around a compare-and-swap --------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_RETRIES_H
#define TL_ATOMIC_ANALYSIS_EVENTS_RETRIES_H

#include "analysis/events/Summary.h"

namespace tl_atomic {

/// What is wrong with the loops of \p Function that retry \p Swap.
RetryFault judgeRetry(const Effect &Swap, const Summary &Function);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_RETRIES_H
