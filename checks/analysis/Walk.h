//===- Walk.h - Visits a statement and all below it -------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_WALK_H
#define TL_ATOMIC_ANALYSIS_WALK_H

#include "clang/AST/Stmt.h"

namespace tl_atomic {

/// Calls \p Visit on \p Root and, wherever it returns true, on the children, in
/// the order of the source. It does not recurse, so any depth will do.
template <class F> void walk(const clang::Stmt *Root, F Visit) {
  for (llvm::SmallVector<const clang::Stmt *> Work{Root}; !Work.empty();) {
    const clang::Stmt *S = Work.pop_back_val();
    if (!S || !Visit(S))
      continue;
    const size_t First = Work.size();
    llvm::append_range(Work, S->children());
    std::reverse(Work.begin() + First, Work.end());
  }
}

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_WALK_H
