//===- Barriers.h - The toolkit's barriers ----------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_BARRIERS_H
#define TL_ATOMIC_ANALYSIS_CALLS_BARRIERS_H

#include "model/Operation.h"
#include "clang/AST/Decl.h"

namespace tl_atomic {

/// The threads that meet in \p Function, if it is a barrier of the toolkit's
/// that is not made of others.
std::optional<Scope> barrierScope(const clang::FunctionDecl *Function);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_BARRIERS_H
