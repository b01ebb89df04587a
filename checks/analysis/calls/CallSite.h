//===- CallSite.h - A call as the user wrote it -----------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_CALLSITE_H
#define TL_ATOMIC_ANALYSIS_CALLS_CALLSITE_H

#include "analysis/Vocabulary.h"
#include "frontend/CallParts.h"
#include "clang/AST/ParentMap.h"
#include <deque>

namespace tl_atomic {

/// The syntax of a call or asm statement in one instantiation of a function,
/// whether or not it compiles.
struct CallSite {
  const clang::FunctionDecl *Function = nullptr;
  /// Null if Clang kept nothing of the call.
  const clang::Stmt *Node = nullptr;
  /// The callee's name.
  clang::SourceLocation Loc;
  /// The name with its qualifier and template arguments, or with its object.
  clang::SourceRange CalleeRange;
  clang::SourceLocation RightParen;
  std::string Name;

  std::optional<Api> Shape;
  /// Null if the call did not resolve; name lookup then found Candidates.
  const clang::FunctionDecl *Callee = nullptr;
  llvm::SmallVector<const clang::NamedDecl *, 0> Candidates;

  /// Without implicit conversions and default arguments. The object of a
  /// cuda::atomic_ref member comes first.
  llvm::SmallVector<const clang::Expr *, 4> Args;
  /// What the first argument points or refers to. Null without a Shape.
  clang::QualType Destination;
  clang::QualType Operand;
  bool IsByReference = false;
  bool IsResultUsed = true;

  const clang::Expr *orderArgument() const;
};

/// \p E without the nodes that Clang wraps around what the user wrote.
const clang::Expr *asWritten(const clang::Expr *E);

/// Makes and owns the call sites of a translation unit.
class CallSites {
public:
  explicit CallSites(const Vocabulary &Words) : Words(Words) {}

  const CallSite &get(const clang::FunctionDecl *Function,
                      const clang::Stmt *Node);
  /// For a call whose Node lies in \p Body, which may be a template's pattern.
  CallSite &make(const clang::FunctionDecl *Function, const CallParts &Parts,
                 const clang::Stmt *Body);
  CallSite &makeEmpty(const clang::FunctionDecl *Function);

  /// Sets the shape and the types from a site's Name, Candidates and Args.
  void recognise(CallSite &Site) const;

  const clang::ParentMap &parents(const clang::Stmt *Body);

private:
  const Vocabulary &Words;
  std::deque<CallSite> Sites;
  llvm::DenseMap<std::pair<const clang::FunctionDecl *, const clang::Stmt *>,
                 const CallSite *>
      ByNode;
  llvm::DenseMap<const clang::Stmt *, std::unique_ptr<clang::ParentMap>>
      Parents;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_CALLSITE_H
