//===- CallParts.cpp - A call, whether or not it compiles -----------------===//

#include "frontend/CallParts.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

static const Expr *objectOf(const Expr *Callee) {
  if (const auto *Member = dyn_cast<MemberExpr>(Callee))
    return Member->getBase();
  if (const auto *Member = dyn_cast<UnresolvedMemberExpr>(Callee))
    return Member->isImplicitAccess() ? nullptr : Member->getBase();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    return Member->isImplicitAccess() ? nullptr : Member->getBase();
  // What is left of an access to a member that does not exist.
  if (const auto *Missing = dyn_cast<RecoveryExpr>(Callee))
    if (Missing->subExpressions().size() == 1)
      return Missing->subExpressions().front();
  return nullptr;
}

std::optional<CallParts> callParts(const Stmt *S) {
  CallParts Parts;
  if (const auto *Call = dyn_cast<CallExpr>(S)) {
    Parts.Callee = Call->getCallee()->IgnoreParenImpCasts();
    llvm::append_range(Parts.Args, Call->arguments());
  } else if (const auto *Failed = dyn_cast<RecoveryExpr>(S);
             Failed && !Failed->subExpressions().empty()) {
    Parts.Callee = Failed->subExpressions().front()->IgnoreParenImpCasts();
    if (!isa<OverloadExpr>(Parts.Callee) &&
        !isa_and_nonnull<FunctionDecl>(
            Parts.Callee->getReferencedDeclOfCallee()))
      return std::nullopt;
    llvm::append_range(Parts.Args, Failed->subExpressions().drop_front());
  } else {
    return std::nullopt;
  }
  Parts.Node = cast<Expr>(S);
  Parts.Object = objectOf(Parts.Callee);
  return Parts;
}

SourceLocation nameLoc(const Expr *Callee) {
  if (const auto *Overloads = dyn_cast<OverloadExpr>(Callee))
    return Overloads->getNameLoc();
  if (const auto *Member = dyn_cast<CXXDependentScopeMemberExpr>(Callee))
    return Member->getMemberLoc();
  if (const auto *Reference = dyn_cast<DeclRefExpr>(Callee))
    return Reference->getLocation();
  return isa<RecoveryExpr>(Callee) ? Callee->getEndLoc() : Callee->getExprLoc();
}

} // namespace tl_atomic
