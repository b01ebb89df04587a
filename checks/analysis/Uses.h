//===- Uses.h - What statements do with variables ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_USES_H
#define TL_ATOMIC_ANALYSIS_USES_H

#include "clang/AST/Expr.h"

namespace tl_atomic {

/// Whether \p Scope names a variable for which \p Test holds.
bool refersTo(const clang::Stmt *Scope,
              llvm::function_ref<bool(const clang::ValueDecl *)> Test);
bool refersTo(const clang::Stmt *Scope, const clang::ValueDecl *Variable);

/// Whether \p Scope, but for \p Except, does nothing with \p Variable but read
/// it.
bool isOnlyRead(const clang::ValueDecl *Variable, const clang::Stmt *Scope,
                const clang::Stmt *Except = nullptr);

/// Whether \p Variable is declared within \p Scope, or may change there.
bool variesIn(const clang::ValueDecl *Variable, const clang::Stmt *Scope);

/// Whether \p Scope assigns, or passes a callee something that it may change.
bool mayMutate(const clang::Stmt *Scope);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_USES_H
