//===- Fences.h - Which calls a fence may follow ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_FENCES_H
#define TL_ATOMIC_ANALYSIS_CALLS_FENCES_H

#include "analysis/calls/CallGraph.h"

namespace tl_atomic {

/// A fence after a read-modify-write acquires only if that reads the cell.
class Fences {
public:
  Fences(const CallGraph &Graph, const Vocabulary &Words);

  /// Whether a thread may reach a fence after \p Loc in \p Function.
  bool mayFollow(const clang::FunctionDecl *Function,
                 clang::SourceLocation Loc);

private:
  bool isFencing(const clang::Stmt *S) const;
  clang::SourceLocation lastFence(const clang::FunctionDecl *Function);
  bool mayFollowReturn(const clang::FunctionDecl *Function);

  const CallGraph &Graph;
  const Vocabulary &Words;
  /// The functions that are, or lead to, a fence.
  llvm::DenseSet<const clang::Decl *> Fencing;
  llvm::DenseMap<const clang::FunctionDecl *, clang::SourceLocation> Last;
  llvm::DenseMap<const clang::FunctionDecl *, bool> AfterReturn;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_FENCES_H
