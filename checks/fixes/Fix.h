//===- Fix.h - Edits with a safety level ------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_FIX_H
#define TL_ATOMIC_FIXES_FIX_H

#include "clang/Basic/Diagnostic.h"

namespace clang {
class Stmt;
} // namespace clang

namespace tl_atomic {

struct Fix {
  Fix() = default;
  Fix(llvm::ArrayRef<clang::FixItHint> Edits, bool IsSafe,
      std::string Description)
      : Edits(Edits), IsSafe(IsSafe), Description(std::move(Description)) {}

  /// All in file locations.
  llvm::SmallVector<clang::FixItHint, 2> Edits;
  /// An unsafe fix changes what working code does, or needs a judgement.
  bool IsSafe = false;
  /// The edited file must include the runtime.
  bool NeedsRuntime = false;
  /// In the imperative, for the note that carries an unsafe fix.
  std::string Description;
  /// Why the fix is unsafe or, if it has no edits, is not offered.
  std::string Objection;

  /// For a fix that leaves the callee as it is, the node that it changes, and
  /// the others of that spelling for which it is right without a finding.
  const clang::Stmt *Subject = nullptr;
  llvm::SmallVector<const clang::Stmt *, 0> AlsoSuits;

  static Fix withheld(const llvm::Twine &Why) {
    Fix None;
    None.Objection = Why.str();
    return None;
  }
  void makeUnsafe(const llvm::Twine &Why) {
    if (std::exchange(IsSafe, false))
      Objection = Why.str();
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_FIX_H
