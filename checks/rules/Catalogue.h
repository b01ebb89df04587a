//===- Catalogue.h - The checks' names and levels ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_CATALOGUE_H
#define TL_ATOMIC_RULES_CATALOGUE_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/StringRef.h"

namespace tl_atomic {

/// When a check's findings are shown.
enum class Level : uint8_t {
  /// Always, but for those that it marks as strict.
  Default,
  /// Only under the option Strict.
  Strict,
  /// Only under the option Advice.
  Advice,
};

struct CheckInfo {
  llvm::StringLiteral Name;
  llvm::StringLiteral Category;
  Level Shown;
  llvm::StringLiteral Summary;
};

/// Every check, in the order of the manual.
llvm::ArrayRef<CheckInfo> allChecks();

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_CATALOGUE_H
