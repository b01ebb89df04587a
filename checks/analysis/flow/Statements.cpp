//===- Statements.cpp - Transfer of declarations and statements -----------===//

#include "analysis/flow/Transfer.h"
#include "frontend/Shared.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace tl_atomic {

Symbol resultCell(const Frame &F) { return symbol(F.Function, "result"); }

static Symbol cellOf(const VarDecl *Variable) {
  return symbol(Variable->getCanonicalDecl());
}

void bindParameters(Frame &F, const Inputs &In) {
  const bool IsKernel = isKernel(F.Function);
  F.IsOpen = In.Arguments.empty() && !IsKernel &&
             (F.Function->getNumParams() > 0 || isa<CXXMethodDecl>(F.Function));
  for (const auto &[Cell, Content] : In.Cells)
    F.Now.setCell(Cell, Content);
  F.Now.setCell(resultCell(F), Value::undefined(0));
  ArrayRef<Value> Rest = In.Arguments;
  const auto Next = [&](const Decl *D) {
    if (!Rest.empty())
      return Rest.consume_front();
    const Symbol Id = symbol(D, "input");
    Term Given(Term::Input);
    Given.Named = dyn_cast<ParmVarDecl>(D);
    return F.derive(IsKernel ? Value::unknown(Id) : Value::unseen(Id), Given);
  };

  const auto *Method = dyn_cast<CXXMethodDecl>(F.Function);
  if (Method && Method->isImplicitObjectMemberFunction()) {
    F.This = F.complete(Next(Method), Method->getThisType());
    if (isLambdaCallOperator(Method))
      Method->getParent()->getCaptureFields(F.Captures, F.CapturedThis);
  }
  for (const ParmVarDecl *Parameter : F.Function->parameters()) {
    Value V = F.complete(Next(Parameter), Parameter->getType());
    if (V.Address && IsKernel)
      V.Address->Spaces = Global;
    V.IsFromHost |= IsKernel && Parameter->getType()->isRecordType();
    if (!V.Meaning.isKnown())
      V.Meaning = F.Words.element(Parameter->getType());
    F.Now.setCell(cellOf(Parameter), std::move(V));
  }
}

Value placeOf(Frame &F, const VarDecl *Variable) {
  Value Place = Value::unknown(symbol(Variable->getCanonicalDecl(), "address"));
  Place.Address = addressOf(Variable, isHostOnly(F.Function));
  // All threads have the same copy of a kernel's argument.
  if (!Variable->hasLocalStorage() ||
      (isa<ParmVarDecl>(Variable) && isKernel(F.Function) &&
       Variable->getType()->isRecordType())) {
    Term Address(Term::Variable, {},
                 (Place.Address->Spaces == Shared) + Place.Address->IsPooled);
    Address.Named = Variable;
    Place.Id = cellOf(Variable);
    F.Table.define(Place.Id, Address);
  }
  return Place;
}

void spare(Frame &F, const Expr *Init) {
  if (!F.Doomed.empty() && Init->isPRValue() &&
      F.Words.context().hasSameUnqualifiedType(F.Doomed.back()->getType(),
                                               Init->getType()))
    F.Doomed.pop_back();
}

void endStatement(Frame &F, const void *Node) {
  if (!F.Flow.endsStatement(Node))
    return;
  const SmallVector<const Expr *> Doomed = std::exchange(F.Doomed, {});
  for (const Expr *Made : llvm::reverse(Doomed))
    if (F.Now.isReachable())
      destroy(F, F.temporary(Made, valueOf(F, Made)), Made->getType(), Made);
  for (const Symbol Cell : std::exchange(F.Temporaries, {}))
    F.Now.forget(Cell);
  F.Values.clear();
}

static void declare(Frame &F, const VarDecl *Variable) {
  if (!Variable->hasLocalStorage() && !isShared(Variable))
    return;
  F.Now.setCell(cellOf(Variable),
                Value::undefined(Variable->getType()->isArrayType()
                                     ? F.Table.make(Term::Insert)
                                     : cellOf(Variable)));
  const Expr *Init = Variable->getInit();
  if (!Init)
    return;
  Value V = valueOf(F, Init);
  if (Init->isTypeDependent() || Variable->getType()->isDependentType()) {
    F.escape(V, /*IsReadOnly=*/!Variable->getType()->isReferenceType());
    V = F.derive(Value::unseen(symbol(Variable)), {Term::Dependent, {V.Id}});
  }
  F.store(placeOf(F, Variable), std::move(V), Variable->getType());
  spare(F, Init);
}

static void endLifetime(Frame &F, const VarDecl *Variable) {
  // The value that is returned takes the variable over.
  if (const Expr *Init = Variable->getInit();
      Init && !Variable->isNRVOVariable()) {
    const auto *Extended = dyn_cast<MaterializeTemporaryExpr>(
        isa<FullExpr>(Init) ? cast<FullExpr>(Init)->getSubExpr() : Init);
    const Value Place = placeOf(F, Variable);
    if (Extended)
      destroy(F, F.load(Place, Variable->getType()), Extended->getType(), Init);
    else
      destroy(F, Place, Variable->getType(), Init);
  }
  F.Now.forget(cellOf(Variable));
}

static void initialise(Frame &F, const CXXCtorInitializer *Initializer) {
  const Expr *Init = Initializer->getInit();
  const Value V = valueOf(F, Init);
  spare(F, Init);
  if (!F.This.Address)
    return;
  if (const FieldDecl *Field = Initializer->getAnyMember()) {
    Value Place = F.This;
    Place.Address = memberOf(*F.This.Address, Field, F.Words);
    F.store(Place, V, Field->getType());
    return;
  }
  // A base, or the constructor that this one delegates to.
  const CXXRecordDecl *Class = Init->getType().isNull()
                                   ? nullptr
                                   : Init->getType()->getAsCXXRecordDecl();
  if (!V.IsUndefined && !V.IsPartial && (V.Rest || V.Members.empty()) &&
      Class && !Class->isEmpty() && !F.Now.read(*F.This.Address))
    return F.Now.write(*F.This.Address, V, symbol(Initializer));
  for (const auto &[Field, Member] : V.Members)
    F.Now.write(memberOf(*F.This.Address, Field, F.Words), *Member,
                symbol(Initializer));
}

static void transferStatement(Frame &F, const Stmt *Node) {
  const void *End = Node;
  if (const auto *E = dyn_cast<Expr>(Node)) {
    Value V = compute(F, E);
    if (const auto [Entry, IsNew] = F.Values.try_emplace(E, std::move(V));
        !IsNew)
      Entry->second = std::move(V);
  } else if (const auto *Declaration = dyn_cast<DeclStmt>(Node)) {
    End = Declaration->getSingleDecl();
    if (const auto *Variable = dyn_cast<VarDecl>(Declaration->getSingleDecl()))
      declare(F, Variable);
  } else if (const auto *Return = dyn_cast<ReturnStmt>(Node);
             Return && Return->getRetValue()) {
    Value V = valueOf(F, Return->getRetValue());
    V.IsTruncated &= !F.IsUserCode;
    F.Now.setCell(resultCell(F), std::move(V));
    spare(F, Return->getRetValue());
  } else if (const auto *Asm = dyn_cast<GCCAsmStmt>(Node)) {
    transferAsm(F, Asm);
  }
  endStatement(F, End);
}

void transfer(Frame &F, const CFGElement &Element) {
  if (const auto Statement = Element.getAs<CFGStmt>())
    transferStatement(F, Statement->getStmt());
  else if (const auto Initializer = Element.getAs<CFGInitializer>())
    initialise(F, Initializer->getInitializer());
  else if (const auto End = Element.getAs<CFGLifetimeEnds>())
    endLifetime(F, End->getVarDecl());
}

} // namespace tl_atomic
