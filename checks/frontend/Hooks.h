//===- Hooks.h - The parts of a UnitContext ---------------------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_HOOKS_H
#define TL_ATOMIC_FRONTEND_HOOKS_H

#include "frontend/UnitContext.h"

namespace tl_atomic {

/// Shows the user's files the macros by which nvcc and its host compiler name
/// themselves, and libraries Clang's, for which they have their own branches.
class CompilerMacros {
public:
  explicit CompilerMacros(clang::Preprocessor &PP) : PP(PP) {}

  void enter(clang::SourceLocation Loc, bool IsUserCode);
  /// A precompiled header must end as a library does.
  void leave() { show(false); }

private:
  bool knowsOnlyNvcc(clang::FileID File);
  void show(bool Nvcc);

  clang::Preprocessor &PP;
  bool ShowsNvcc = false;
  /// Each macro's definition in the view that is not shown.
  llvm::SmallVector<std::pair<clang::IdentifierInfo *, clang::MacroInfo *>>
      Hidden;
  llvm::DenseMap<clang::FileID, bool> OnlyNvcc;
};

/// Whether the command has said how nvcc names itself.
bool readsAsNvcc(clang::Preprocessor &PP);

/// Puts in the commas that nvcc does without between the operands of an asm.
class AsmOperands {
public:
  explicit AsmOperands(clang::Preprocessor &PP) : PP(PP) {}
  void see(clang::Token &Next);

private:
  clang::Preprocessor &PP;
  bool InAsm = false, InOperands = false, FollowsOperand = false;
  unsigned Depth = 0;
};

/// Lets device code name a host function in decltype and its like.
class UnevaluatedCalls {
public:
  explicit UnevaluatedCalls(UnitContext &Unit) : Unit(Unit) {}
  void see(const clang::Token &Next);

private:
  void trackDeviceCode(const clang::Token &Next);
  void admitCallee();

  UnitContext &Unit;
  clang::tok::TokenKind Previous = clang::tok::unknown;
  /// Open parentheses, from the start of an unevaluated operand.
  unsigned Parens = 0;
  /// The qualified name that the last tokens spell.
  llvm::SmallVector<clang::IdentifierInfo *> Name;
  bool FollowsDeviceAttribute = false;
  /// Open braces, from the start of a device function.
  unsigned Braces = 0;
};

/// Makes \p Function callable from host and device code alike.
void allowOnBothSides(clang::FunctionDecl *Function);

/// Adjusts each declaration before Clang checks it, while the result lives.
std::shared_ptr<void> watchDeclarations(clang::Sema &S);

/// Fills UnitContext::CompilerSpecificSites.
std::unique_ptr<clang::PPCallbacks> watchConditions(UnitContext &Unit);

/// Fills UnitContext::Errors and Wanted, and passes on the errors that count.
void logErrors(UnitContext &Unit);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_HOOKS_H
