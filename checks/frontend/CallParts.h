//===- CallParts.h - A call, whether or not it compiles ---------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_CALLPARTS_H
#define TL_ATOMIC_FRONTEND_CALLPARTS_H

#include "clang/AST/Expr.h"

namespace tl_atomic {

/// The parts of a call, which need not come from one Clang node.
struct CallParts {
  const clang::Expr *Node = nullptr;
  const clang::Expr *Callee = nullptr;
  const clang::Expr *Object = nullptr;
  llvm::SmallVector<const clang::Expr *, 4> Args;
};

/// Takes a CallExpr apart, or the RecoveryExpr that stands for a failed one.
std::optional<CallParts> callParts(const clang::Stmt *S);

/// Where the callee's own name is spelled.
clang::SourceLocation nameLoc(const clang::Expr *Callee);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_CALLPARTS_H
