//===- Polyfills.h - Users' own definitions of built-ins --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_POLYFILLS_H
#define TL_ATOMIC_ANALYSIS_CALLS_POLYFILLS_H

#include "analysis/Vocabulary.h"
#include "frontend/ErrorLog.h"
#include "model/Target.h"

namespace tl_atomic {

/// A global function with the name and the parameters of a built-in.
struct Polyfill {
  const clang::FunctionDecl *Definition = nullptr;
  Operation Op = Operation::Add;
  Element Type;
  /// Where the built-in first appears.
  Arch Available = 0;
  /// Clang's complaints about the definition. It has some built-ins on every
  /// target, so it also rejects a polyfill that nvcc needs.
  llvm::SmallVector<const CompileError *, 1> Errors;
};

std::vector<Polyfill> findPolyfills(const ErrorLog &Errors,
                                    const Vocabulary &Words);

/// An overload of an atomic function that calls itself, and so never gets to an
/// atomic.
struct SelfCall {
  const clang::FunctionDecl *Function = nullptr;
  const clang::CallExpr *Call = nullptr;
};

std::vector<SelfCall> findSelfCalls(const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_POLYFILLS_H
