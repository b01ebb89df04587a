//===- ErrorLog.h - Records compiler errors as they happen ------*- C++ -*-===//
//
// After an error in an instantiation Clang may drop the whole body, and with it
// the failed call. The only moment to learn the call's argument types is while
// the error is being reported.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_FRONTEND_ERRORLOG_H
#define TL_ATOMIC_FRONTEND_ERRORLOG_H

#include "frontend/CallParts.h"
#include "clang/Basic/Diagnostic.h"
#include <vector>

namespace tl_atomic {

struct CompileError {
  clang::SourceLocation Loc;
  unsigned ID = 0;
  std::string Message;
  /// The declaration that the message names, if it names one.
  clang::DeclarationName Name;
  /// What the message underlines.
  llvm::SmallVector<clang::SourceRange, 2> Ranges;

  /// The function or lambda being checked, if any.
  const clang::FunctionDecl *Function = nullptr;
  /// The functions being instantiated, outermost first.
  llvm::SmallVector<const clang::FunctionDecl *, 2> Instantiating;

  /// In an instantiation: the pattern's call, with substituted arguments.
  std::optional<CallParts> Call;
  const clang::Stmt *PatternBody = nullptr;
  /// The class for which no constructor was found.
  clang::QualType Constructed;
  /// What the notes on the candidates give away: the first argument's type, and
  /// whether some candidate took that and stopped at the second.
  clang::QualType FirstArgument;
  bool RejectsSecondArgument = false;
};

using ErrorLog = std::vector<CompileError>;

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_ERRORLOG_H
