//===- Failures.h - Finds the atomic calls that do not compile --*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_FAILURES_H
#define TL_ATOMIC_ANALYSIS_CALLS_FAILURES_H

#include "analysis/AtomicCall.h"
#include "analysis/flow/Summaries.h"

namespace tl_atomic {

/// A record for each call in user code that an error in \p Errors is about,
/// directly or inside the library function that it calls. Errors that are not
/// about an atomic's types or target are left out.
std::vector<AtomicCall> findFailures(const ErrorLog &Errors,
                                     const CallGraph &Graph, const Target &Pass,
                                     CallSites &Sites, Summaries &Store);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_FAILURES_H
