//===- Polyfills.cpp - Users' own definitions of built-ins ----------------===//

#include "analysis/calls/Polyfills.h"
#include "analysis/Walk.h"
#include "model/Support.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

static std::optional<Polyfill> asPolyfill(const FunctionDecl *Function,
                                          const Vocabulary &Words) {
  const std::optional<Api> Shape = findFunction(simpleName(Function));
  if (!Shape || Shape->From != Family::Builtin ||
      !Function->isThisDeclarationADefinition() ||
      Function->getNumParams() != 1 + Shape->operands() ||
      isHostOnly(Function) || Function->hasAttr<EnableIfAttr>())
    return std::nullopt;
  const QualType First = Function->getParamDecl(0)->getType();
  const QualType Cell = First->getPointeeType();
  const Since Available = builtinSupport(*Shape, Words.element(Cell));
  if (!Available || !First->isPointerType() || Cell.hasQualifiers() ||
      llvm::any_of(
          drop_begin(Function->parameters()), [&](const ParmVarDecl *P) {
            return !Words.context().hasSameUnqualifiedType(P->getType(), Cell);
          }))
    return std::nullopt;
  return Polyfill{Function, Shape->Op, Words.element(Cell), *Available, {}};
}

std::vector<Polyfill> findPolyfills(const ErrorLog &Errors,
                                    const Vocabulary &Words) {
  std::vector<Polyfill> Found;
  for (const Decl *D : Words.userDecls()) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function || !Function->getLexicalDeclContext()->isTranslationUnit() ||
        Function->getTemplatedKind() != FunctionDecl::TK_NonTemplate)
      continue;
    std::optional<Polyfill> Fill = asPolyfill(Function, Words);
    if (!Fill)
      continue;
    for (const CompileError &Error : Errors)
      if (Error.Loc == Function->getLocation())
        Fill->Errors.push_back(&Error);
    Found.push_back(std::move(*Fill));
  }
  return Found;
}

static bool calls(const CallExpr *Call, const FunctionDecl *Function) {
  // Through another object, a method works on other state.
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call);
      Member && !isa<CXXThisExpr>(
                    Member->getImplicitObjectArgument()->IgnoreParenImpCasts()))
    return false;
  return !Call->containsErrors() &&
         declaresSameEntity(Call->getDirectCallee(), Function);
}

/// The call to itself that \p Function makes before any branch.
static const CallExpr *unconditionalSelfCall(const FunctionDecl *Function) {
  const CallExpr *Found = nullptr;
  bool MayHaveLeft = false;
  const auto Search = [&](const Stmt *Root, const auto &Self) -> void {
    walk(Root, [&](const Stmt *S) {
      if (Found || MayHaveLeft ||
          isa<LambdaExpr, UnaryExprOrTypeTraitExpr, CXXNoexceptExpr>(S))
        return false;
      if (const auto *Call = dyn_cast<CallExpr>(S);
          Call && calls(Call, Function))
        Found = Call;
      if (const auto *If = dyn_cast<IfStmt>(S); If && If->isConstexpr()) {
        Self(If->getNondiscardedCase(Function->getASTContext())
                 .value_or(nullptr),
             Self);
        return false;
      }
      const auto *Binary = dyn_cast<BinaryOperator>(S);
      if (isa<CompoundStmt, DeclStmt, ReturnStmt>(S) ||
          (isa<Expr>(S) && !isa<AbstractConditionalOperator>(S) &&
           !(Binary && Binary->isLogicalOp()))) {
        if (const auto *Return = dyn_cast<ReturnStmt>(S)) {
          Self(Return->getRetValue(), Self);
          MayHaveLeft = true;
        }
        return !MayHaveLeft;
      }
      walk(S, [&](const Stmt *Inner) {
        MayHaveLeft |= isa<ReturnStmt, GotoStmt>(Inner);
        return true;
      });
      return false;
    });
  };
  Search(Function->getBody(), Search);
  return Found;
}

/// The call by which \p Function passes its own parameters to itself, if it
/// calls and changes nothing else, and so takes the same branches for ever.
static const CallExpr *unchangedSelfCall(const FunctionDecl *Function) {
  const CallExpr *Found = nullptr;
  bool DoesMore = false;
  walk(Function->getBody(), [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const auto *Binary = dyn_cast<BinaryOperator>(S);
    const auto *Unary = dyn_cast<UnaryOperator>(S);
    if (Call && calls(Call, Function))
      Found = Call;
    else
      DoesMore |= Call || isa<AsmStmt, UnaryExprOrTypeTraitExpr>(S) ||
                  (Binary && Binary->isAssignmentOp()) ||
                  (Unary && Unary->isIncrementDecrementOp());
    return true;
  });
  if (!Found || DoesMore)
    return nullptr;
  for (const auto &[Argument, Parameter] :
       llvm::zip(Found->arguments(), Function->parameters())) {
    const auto *Name = dyn_cast<DeclRefExpr>(Argument->IgnoreParenCasts());
    if (!Name || Name->getDecl() != Parameter)
      return nullptr;
  }
  return Found;
}

std::vector<SelfCall> findSelfCalls(const Vocabulary &Words) {
  std::vector<SelfCall> Found;
  for (const Decl *D : Words.userDecls()) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    if (!Function || !findFunction(simpleName(Function)) ||
        !Function->doesThisDeclarationHaveABody() ||
        Function->isDependentContext() || Function->isInvalidDecl() ||
        isHostOnly(Function) || !Words.isUserCode(Function))
      continue;
    const CallExpr *Call = unconditionalSelfCall(Function);
    if (!Call)
      Call = unchangedSelfCall(Function);
    if (Call)
      Found.push_back({Function, Call});
  }
  return Found;
}

} // namespace tl_atomic
