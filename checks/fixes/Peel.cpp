//===- Peel.cpp - Finds what an argument was before its casts -------------===//

#include "fixes/Peel.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

/// Strips parentheses too, but for those that keep a comma in one argument.
static const Expr *bare(const Expr *E) {
  const Expr *Inner = asWritten(asWritten(E)->IgnoreParens());
  const auto *Comma = dyn_cast<BinaryOperator>(Inner);
  return Comma && Comma->isCommaOp() ? E : Inner;
}

const Expr *bitCastOperand(const Stmt *S) {
  const auto *Call = dyn_cast_or_null<CallExpr>(S);
  return Call && Call->getNumArgs() == 1 && isBitCast(Call->getDirectCallee())
             ? Call->getArg(0)
             : nullptr;
}

static unsigned countDeclarations(const Stmt *S, DeclarationName Name) {
  if (!S)
    return 0;
  unsigned Count = 0;
  if (const auto *Declarations = dyn_cast<DeclStmt>(S))
    for (const Decl *D : Declarations->decls())
      if (const auto *Named = dyn_cast<NamedDecl>(D))
        Count += Named->getDeclName() == Name;
  for (const Stmt *Child : S->children())
    Count += countDeclarations(Child, Name);
  return Count;
}

static bool names(const Stmt *S, const VarDecl *Variable) {
  const auto *E = dyn_cast_or_null<Expr>(S);
  const auto *Name = E ? dyn_cast<DeclRefExpr>(E->IgnoreParens()) : nullptr;
  // By name, since the body may be the pattern of a dropped instantiation.
  return Name && Name->getDecl()->getDeclName() == Variable->getDeclName();
}

/// Whether \p S does anything to \p Variable but read it. In a pattern, where
/// reads are not marked yet, an operand of a pure operator counts as read.
static bool mayChange(const Stmt *S, const VarDecl *Variable) {
  if (!S)
    return false;
  const auto *Cast = dyn_cast<ImplicitCastExpr>(S);
  const auto *Unary = dyn_cast<UnaryOperator>(S);
  const auto *Binary = dyn_cast<BinaryOperator>(S);
  const bool Reads = (Cast && Cast->getCastKind() == CK_LValueToRValue) ||
                     (Unary && Unary->getOpcode() == UO_Deref) ||
                     (Binary && !Binary->isAssignmentOp()) ||
                     isa<ArraySubscriptExpr>(S);
  return llvm::any_of(S->children(), [&](const Stmt *Child) {
    return names(Child, Variable) ? !Reads : mayChange(Child, Variable);
  });
}

/// Whether the name of \p D means \p D all through \p Body.
static bool isUnshadowed(const ValueDecl *D, const Stmt &Body) {
  const auto *Variable = dyn_cast<VarDecl>(D);
  return countDeclarations(&Body, D->getDeclName()) <=
         (Variable && Variable->isLocalVarDecl() ? 1U : 0U);
}

static bool isFixed(const VarDecl *Variable, const Stmt &Body) {
  return isUnshadowed(Variable, Body) &&
         (Variable->getType().isConstQualified() ||
          !mayChange(&Body, Variable));
}

/// Whether \p S is made of fixed variables, and reads no memory besides.
static bool isStable(const Stmt *S, const Stmt &Body) {
  if (isa<PseudoObjectExpr>(S))
    return true;
  if (const auto *Load = dyn_cast<ImplicitCastExpr>(S);
      Load && Load->getCastKind() == CK_LValueToRValue) {
    const auto *Name =
        dyn_cast<DeclRefExpr>(Load->getSubExpr()->IgnoreParens());
    const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
    return Variable && !Variable->getType()->isReferenceType() &&
           (Variable->hasLocalStorage() ||
            Variable->getType().isConstQualified()) &&
           isFixed(Variable, Body);
  }
  if (const auto *Name = dyn_cast<DeclRefExpr>(S))
    return isUnshadowed(Name->getDecl(), Body);
  if (const auto *Unary = dyn_cast<UnaryOperator>(S);
      Unary && Unary->isIncrementDecrementOp())
    return false;
  if (const auto *Binary = dyn_cast<BinaryOperator>(S);
      Binary && Binary->isAssignmentOp())
    return false;
  if (isa<LambdaExpr, StmtExpr>(S) || (isa<CallExpr>(S) && !bitCastOperand(S)))
    return false;
  return llvm::all_of(S->children(), [&](const Stmt *Child) {
    return Child && isStable(Child, Body);
  });
}

const Expr *stableInitialiser(const Expr *E, const CallSite &Site) {
  const auto *Name = dyn_cast<DeclRefExpr>(bare(E));
  const auto *Variable = Name ? dyn_cast<VarDecl>(Name->getDecl()) : nullptr;
  const FunctionDecl *Pattern =
      Site.Function->getTemplateInstantiationPattern();
  const Stmt *Body = Site.Function->getBody();
  if (!Body && Pattern)
    Body = Pattern->getBody();
  if (!Variable || !Body || !Variable->isLocalVarDecl() ||
      !Variable->getInit() || Name->refersToEnclosingVariableOrCapture() ||
      !(atomicClass(Variable->getType()) || isFixed(Variable, *Body)) ||
      !isStable(Variable->getInit(), *Body))
    return nullptr;
  return Variable->getInit();
}

const Expr *peelPointer(const Expr *E, const CallSite &Site,
                        const Vocabulary &Words) {
  const Expr *Typed = E;
  const Expr *Initialiser = stableInitialiser(E, Site);
  const Expr *Next = bare(Initialiser ? Initialiser : E);
  while (const auto *Cast = dyn_cast<ExplicitCastExpr>(Next)) {
    Next = bare(Cast->getSubExprAsWritten());
    if (!Next->getType()->isPointerType() && !Next->getType()->isArrayType())
      break;
    if (Words.payload(Next->getType()).isKnown())
      Typed = Next;
  }
  return Typed;
}

static const Expr *peelOnce(const Expr *E, Element Cell, const CallSite &Site,
                            const Vocabulary &Words) {
  if (const Expr *Operand = bitCastOperand(E))
    return bare(Operand);
  if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E)) {
    const Expr *Operand = bare(Cast->getSubExprAsWritten());
    const bool IsNeedless = Cast->getCastKind() == CK_LValueBitCast ||
                            bitCastOperand(Operand) ||
                            Words.element(Operand->getType()).sameLayout(Cell);
    return IsNeedless ? Operand : nullptr;
  }
  const auto *Load = dyn_cast<UnaryOperator>(E);
  if (!Load || Load->getOpcode() != UO_Deref)
    return nullptr;
  const Expr *Pointer = peelPointer(Load->getSubExpr(), Site, Words);
  if (Pointer == Load->getSubExpr())
    return nullptr;
  const auto *Address = dyn_cast<UnaryOperator>(Pointer);
  const bool IsWhole = Address && Address->getOpcode() == UO_AddrOf &&
                       Words.payload(Pointer->getType()).Lanes ==
                           Words.element(E->getType()).Lanes;
  return IsWhole ? bare(Address->getSubExpr()) : Pointer;
}

const Expr *peelValue(const Expr *E, Element Cell, const CallSite &Site,
                      const Vocabulary &Words) {
  const Expr *Result = E;
  const Expr *Initialiser = stableInitialiser(E, Site);
  for (const Expr *Next = bare(Initialiser ? Initialiser : E);
       (Next = peelOnce(Next, Cell, Site, Words));)
    Result = Next;
  return Result;
}

} // namespace tl_atomic
