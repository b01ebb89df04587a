//===- Entries.h - Where users' code calls into a library -------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_ENTRIES_H
#define TL_ATOMIC_ANALYSIS_CALLS_ENTRIES_H

#include "analysis/flow/Summaries.h"

namespace tl_atomic {

/// Calls \p Visit with each call in user code that leads to one of the library
/// functions \p Targets, and with the way from there to \p Below.
void forEachEntry(
    llvm::ArrayRef<const CallGraph::Node *> Targets, const Step *Below,
    Summaries &Store,
    llvm::function_ref<void(const CallGraph::Edge &, const Step *)> Visit);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_ENTRIES_H
