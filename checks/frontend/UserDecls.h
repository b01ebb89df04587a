//===- UserDecls.h - The user's declarations, parsed or loaded --*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_USERDECLS_H
#define TL_ATOMIC_FRONTEND_USERDECLS_H

#include "frontend/UnitContext.h"
#include "clang/AST/ASTContext.h"

namespace tl_atomic {

/// Before a precompiled header is written: notes the user's files in it.
void markUserFiles(const UnitContext &Unit, clang::ASTContext &Context);

/// The user's files in the precompiled header that was loaded.
std::vector<clang::FileID> precompiledUserFiles(clang::ASTContext &Context);

/// Every declaration in the user's files but for parameters, with the
/// instantiations of their templates. It loads nothing else.
std::vector<const clang::Decl *> userDecls(clang::ASTContext &Context);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_USERDECLS_H
