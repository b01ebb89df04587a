//===- Fix.h - Edits with a safety level ------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_FIX_H
#define TL_ATOMIC_FIXES_FIX_H

#include "clang/Basic/Diagnostic.h"

namespace tl_atomic {

struct Fix {
  /// All in file locations.
  llvm::SmallVector<clang::FixItHint, 2> Edits;
  /// An unsafe fix changes what working code does, or needs a judgement.
  bool IsSafe = false;
  /// The edited file must include the runtime.
  bool NeedsRuntime = false;
  /// In the imperative, for the note that carries an unsafe fix.
  std::string Description;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_FIX_H
