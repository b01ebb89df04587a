//===- Inventory.h - Lists atomics, fences and barriers ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_INVENTORY_H
#define TL_ATOMIC_ANALYSIS_INVENTORY_H

#include "analysis/AtomicCall.h"
#include "frontend/Verdict.h"

namespace tl_atomic {

/// What the user's code does in the runs \p Live, and fails to in \p Failures.
/// What a library does stands at the user's call.
void takeInventory(
    llvm::ArrayRef<const Summary *> Live, llvm::ArrayRef<AtomicCall> Failures,
    const Vocabulary &Words,
    llvm::function_ref<void(clang::SourceLocation, SiteFacts)> Add);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_INVENTORY_H
