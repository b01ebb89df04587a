//===- Check.h - The catalogue of checks ------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_CHECK_H
#define TL_ATOMIC_MODEL_CHECK_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tl_atomic {

struct CheckInfo {
  llvm::StringLiteral Name;
  llvm::StringLiteral Summary;
};

/// Every check, in the order of the manual.
llvm::ArrayRef<CheckInfo> allChecks();

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_CHECK_H
