//===- Statements.h - Adds statements beside others -------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_STATEMENTS_H
#define TL_ATOMIC_FIXES_STATEMENTS_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// The statements of one device function.
class Statements {
public:
  Statements(UnitFacts &Facts, const clang::FunctionDecl *Function)
      : Facts(Facts), Function(Function), Parents(Facts.parents(Function)) {}

  const clang::Stmt *parent(const clang::Stmt *S) const;
  bool holds(const clang::Stmt *Outer, const clang::Stmt *Inner) const;
  /// The innermost statement that \p Node is, or is an expression of.
  const clang::Stmt *around(const clang::Stmt *Node) const;
  /// The outermost statement that holds \p Node and not \p Other.
  const clang::Stmt *without(const clang::Stmt *Node,
                             const clang::Stmt *Other) const;

  /// Each gives nothing if \p S is null or is part of a macro.
  std::optional<Fix> insertBefore(const clang::Stmt *S,
                                  llvm::StringRef Text) const;
  std::optional<Fix> insertAfter(const clang::Stmt *S,
                                 llvm::StringRef Text) const;
  /// Makes \p Text the first that each trip of \p Loop runs after its test.
  std::optional<Fix> insertInto(const clang::WhileStmt *Loop,
                                llvm::StringRef Text) const;
  /// Runs \p S only if \p Test holds.
  std::optional<Fix> guard(const clang::Stmt *S, llvm::StringRef Test) const;
  /// With its semicolon.
  std::string text(const clang::Stmt *S) const;

private:
  clang::CharSourceRange extent(const clang::Stmt *S) const;
  bool isInList(const clang::Stmt *S) const;
  std::string separator(clang::SourceLocation Start) const;
  std::optional<Fix> wrap(const clang::Stmt *S, const llvm::Twine &Before,
                          const llvm::Twine &After) const;

  UnitFacts &Facts;
  const clang::FunctionDecl *Function;
  const clang::ParentMap &Parents;
};

/// The places of two parties in the innermost run of a function that leads to
/// both.
std::pair<const EventGraph::Place *, const EventGraph::Place *>
meet(const Party &A, const Party &B);

/// Gives \p Made, if there is one, its safety and its description.
std::optional<Fix> rate(std::optional<Fix> Made, bool IsSafe,
                        const llvm::Twine &Description);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_STATEMENTS_H
