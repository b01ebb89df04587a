//===- Walk.h - Visits a statement and all below it -------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_WALK_H
#define TL_ATOMIC_ANALYSIS_WALK_H

#include "clang/AST/ExprCXX.h"

namespace tl_atomic {

/// A default argument or initialiser is a child of each of its uses.
template <class F> void forEachChild(const clang::Stmt *S, F Visit) {
  if (const auto *Argument = llvm::dyn_cast<clang::CXXDefaultArgExpr>(S))
    Visit(Argument->getExpr());
  else if (const auto *Member = llvm::dyn_cast<clang::CXXDefaultInitExpr>(S))
    Visit(Member->getExpr());
  for (const clang::Stmt *Child : S->children())
    Visit(Child);
}

/// Calls \p Visit on \p Root and, wherever it returns true, on the children, in
/// the order of the source. It does not recurse, so any depth will do.
template <class F> void walk(const clang::Stmt *Root, F Visit) {
  for (llvm::SmallVector<const clang::Stmt *> Work{Root}; !Work.empty();) {
    const clang::Stmt *S = Work.pop_back_val();
    if (!S || !Visit(S))
      continue;
    const size_t First = Work.size();
    forEachChild(S, [&](const clang::Stmt *Child) { Work.push_back(Child); });
    std::reverse(Work.begin() + First, Work.end());
  }
}

/// Whether \p Test holds for \p Root or anything below it.
template <class F> bool contains(const clang::Stmt *Root, F Test) {
  bool IsFound = false;
  walk(Root, [&](const clang::Stmt *S) {
    IsFound = IsFound || Test(S);
    return !IsFound;
  });
  return IsFound;
}

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_WALK_H
