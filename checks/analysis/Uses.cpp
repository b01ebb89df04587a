//===- Uses.cpp - What statements do with variables -----------------------===//

#include "analysis/Uses.h"
#include "analysis/Walk.h"

using namespace clang;

namespace tl_atomic {

bool refersTo(const Stmt *Scope,
              llvm::function_ref<bool(const ValueDecl *)> Test) {
  return contains(Scope, [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Name && isa<VarDecl, BindingDecl>(Name->getDecl()) &&
           Test(Name->getDecl());
  });
}

bool refersTo(const Stmt *Scope, const ValueDecl *Variable) {
  return refersTo(Scope, [&](const ValueDecl *D) { return D == Variable; });
}

bool isOnlyRead(const ValueDecl *Variable, const Stmt *Scope,
                const Stmt *Except) {
  bool IsRead = true;
  walk(Scope, [&](const Stmt *S) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
    if (Cast &&
        (Cast->getCastKind() == CK_LValueToRValue ||
         Cast->getType().isConstQualified()) &&
        isa<DeclRefExpr, MemberExpr>(Cast->getSubExpr()->IgnoreParens()))
      return false;
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    IsRead &= !Name || Name->getDecl() != Variable || S == Except;
    return IsRead;
  });
  return IsRead;
}

bool variesIn(const ValueDecl *Variable, const Stmt *Scope) {
  const auto Declares = [&](const Stmt *S) {
    const auto *List = dyn_cast<DeclStmt>(S);
    return List && llvm::is_contained(List->decls(), Variable);
  };
  return contains(Scope, Declares) ||
         (!Variable->getType().getNonReferenceType().isConstQualified() &&
          !isOnlyRead(Variable, Scope));
}

static bool isMutable(const Expr *Argument) {
  const QualType Type = Argument->getType();
  if (Type->isPointerType() && !Argument->isGLValue())
    return !Type->getPointeeType().isConstQualified();
  return Argument->isLValue() && !Type.isConstQualified();
}

bool mayMutate(const Stmt *Scope) {
  return contains(Scope, [](const Stmt *S) {
    if (const auto *Unary = dyn_cast<UnaryOperator>(S))
      return Unary->isIncrementDecrementOp();
    if (const auto *Binary = dyn_cast<BinaryOperator>(S))
      return Binary->isAssignmentOp();
    // A subscript has a form that is not const, and changes nothing.
    if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(S);
        Operator && Operator->getOperator() == OO_Subscript)
      return false;
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(S);
        Member && isMutable(Member->getImplicitObjectArgument()))
      return true;
    const auto *Call = dyn_cast<CallExpr>(S);
    return isa<LambdaExpr, StmtExpr>(S) ||
           (Call && llvm::any_of(Call->arguments(), isMutable));
  });
}

} // namespace tl_atomic
