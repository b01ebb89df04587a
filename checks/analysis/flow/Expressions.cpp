//===- Expressions.cpp - Transfer of names, members and values ------------===//

#include "analysis/Layout.h"
#include "analysis/flow/Transfer.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

Value valueOf(Frame &F, const Expr *E) {
  if (!E)
    return Value::unknown(symbol(E));
  if (auto *const Known = F.Values.find(E); Known != F.Values.end())
    return Known->second;
  // An element with no value lies on a path that is not taken.
  return F.Flow.isElement(E) ? Value::undefined(symbol(E)) : compute(F, E);
}

Typed read(Frame &F, const Expr *E) {
  Value V = valueOf(F, E);
  if (E->isGLValue() && !E->getType().isNull())
    V = F.load(V, E->getType());
  return {std::move(V), F.Words.element(E->getType()), E};
}

std::optional<Value> fold(const Frame &F, const Expr *E) {
  Expr::EvalResult Result;
  if (E->isValueDependent() ||
      (!E->getType()->isArithmeticType() && !E->getType()->isEnumeralType()))
    return std::nullopt;
  if (!E->EvaluateAsRValue(Result, F.Words.context()) || Result.HasSideEffects)
    return std::nullopt;
  if (Result.Val.isFloat()) {
    Value Number = floating(Result.Val.getFloat());
    F.Table.define(Number.Id, Term::pure({}, Number.Id));
    return Number;
  }
  if (!Result.Val.isInt())
    return std::nullopt;
  return Value::integer(Result.Val.getInt().extOrTrunc(64).getSExtValue());
}

static Value dependent(Frame &F, const Expr *E, Symbol Operand = 0) {
  return F.derive(Value::unseen(symbol(E)), {Term::Dependent, {Operand}});
}

static Value variable(Frame &F, const ValueDecl *D, const Expr *Use) {
  if (const FieldDecl *Field = F.Captures.lookup(D))
    return F.member(F.This, Field);
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return valueOf(F, Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return Value::unknown(symbol(D));

  const Symbol Cell = symbol(Variable->getCanonicalDecl());
  if (Variable->getType().isConstQualified() && !F.Now.cell(Cell)) {
    if (Use->isValueDependent())
      return F.temporary(Use, dependent(F, Use));
    // The object before a static member need not be a constant.
    const Expr *Source =
        isa<MemberExpr>(Use) &&
                Variable->isUsableInConstantExpressions(F.Words.context())
            ? Variable->getAnyInitializer()
            : Use;
    if (std::optional<Value> Constant = fold(F, Source))
      return F.temporary(Use, std::move(*Constant));
  }
  // A lambda does not capture an address that is a constant.
  if (const auto *Name = dyn_cast<DeclRefExpr>(Use);
      Name && Name->isNonOdrUse() == NOUR_Constant && !F.Now.cell(Cell) &&
      Variable->getType()->isPointerOrReferenceType() && Variable->getInit()) {
    Value Given = valueOf(F, Variable->getInit());
    return Variable->getType()->isReferenceType()
               ? Given
               : F.temporary(Use, std::move(Given));
  }
  Value Place = placeOf(F, Variable);
  if (Variable->getType()->isReferenceType())
    return F.load(Place, Variable->getType());
  return Place;
}

/// Whether \p E is a part of a constexpr variable that is no thread's own.
static bool isInConstant(const Expr *E) {
  if (const auto *Variable =
          dyn_cast_or_null<VarDecl>(E->getReferencedDeclOfCallee()))
    return Variable->isConstexpr() && Variable->hasGlobalStorage();
  const auto *Member = dyn_cast<MemberExpr>(E);
  return Member && !Member->isArrow() &&
         isInConstant(Member->getBase()->IgnoreParenImpCasts());
}

static Value computeMember(Frame &F, const MemberExpr *E) {
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return E->isGLValue() ? variable(F, E->getMemberDecl(), E)
                          : fold(F, E).value_or(Value::unknown(symbol(E)));
  if (E->isGLValue() && E->getType().isConstQualified() && isInConstant(E))
    if (std::optional<Value> Constant = fold(F, E))
      return F.temporary(E, std::move(*Constant));
  Value Object = valueOf(F, E->getBase());
  if (!E->isArrow() && !E->getBase()->isGLValue())
    Object = F.temporary(E->getBase(), Object);
  const Value Place = F.member(Object, Field);
  return E->isGLValue() ? Place : F.load(Place, E->getType());
}

static Value computeThis(Frame &F) {
  if (!F.CapturedThis)
    return F.This;
  const Value Place = F.member(F.This, F.CapturedThis);
  const QualType Type = F.CapturedThis->getType();
  return Type->isPointerType() ? F.load(Place, Type) : Place;
}

static Value computeList(Frame &F, const Expr *E, ArrayRef<Expr *> Items) {
  const QualType Type = E->getType();
  const auto *List = dyn_cast<InitListExpr>(E);
  if (List && List->isTransparent())
    return valueOf(F, Items.front());

  Value V = Value::unknown(symbol(E));
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && !Class->isUnion() && !F.Words.element(Type).isKnown()) {
    V.Padded = paddedRecord(Type, F.Words);
    auto Field = Class->field_begin();
    for (const auto &[Index, Item] : llvm::enumerate(Items)) {
      Value Member = valueOf(F, Item);
      if (Index < Class->getNumBases()) {
        llvm::append_range(V.Members, Member.Members);
        if (Class->getNumBases() == 1 && !Member.IsUndefined &&
            !Member.IsPartial)
          V.Rest = Member.rest();
      } else if (Field != Class->field_end()) {
        if (!Member.Meaning.isKnown())
          Member.Meaning = F.Words.element(Field->getType());
        V.setMember(*Field++, std::move(Member));
      }
    }
    return V;
  }

  // The elements of an array or a vector share one set of facts.
  V.IsUndefined = true;
  constexpr size_t MaxFollowed = 16;
  bool IsFollowed = Items.size() <= MaxFollowed && !Type->isScalarType() &&
                    !Type->isUnionType();
  const bool HasFiller = List && List->hasArrayFiller();
  Symbol Array = HasFiller ? symbol(E, "filler") : F.Table.make(Term::Insert);
  for (const auto &[Index, Item] : llvm::enumerate(Items)) {
    Value Part = valueOf(F, Item);
    if (Item && !Part.Meaning.isKnown())
      Part.Meaning = F.Words.payload(Item->getType());
    V = join(V, Part, symbol(E));
    IsFollowed &= Item && Item->getType()->isScalarType();
    if (!IsFollowed)
      continue;
    const auto Size = static_cast<int64_t>(F.Words.sizeOf(Item->getType()));
    const Symbol Address =
        F.Table.make({Term::Offset,
                      {0, F.Table.literal(static_cast<int64_t>(Index))},
                      Size});
    Array = F.Table.make({Term::Insert, {Array, Address, Part.Id}, Size});
  }
  if (HasFiller) {
    Value Zero = Value::integer(0);
    Zero.Meaning = F.Words.payload(Type);
    V = join(V, Zero, symbol(E));
  }
  if (V.IsUndefined)
    return Value::unknown(symbol(E));
  if (IsFollowed)
    V.Id = Array;
  return V;
}

static Value computeLambda(Frame &F, const LambdaExpr *E) {
  Value Closure = Value::unknown(symbol(E));
  for (const auto &[Field, Initializer] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    Closure.setMember(Field, valueOf(F, Initializer));
  return Closure;
}

static Value materialise(Frame &F, const MaterializeTemporaryExpr *E) {
  Value Place = F.temporary(E, valueOf(F, E->getSubExpr()));
  if (E->getExtendingDecl()) {
    F.Temporaries.pop_back();
    spare(F, E->getSubExpr());
  }
  return Place;
}

/// The arguments go on to the constructor that this one inherits.
static Value inherit(Frame &F, const CXXInheritedCtorInitExpr *E) {
  Arguments Args;
  Args.Passed.push_back(F.This);
  for (const ParmVarDecl *Parameter : F.Function->parameters())
    if (const SharedValue Given =
            F.Now.cell(symbol(Parameter->getCanonicalDecl())))
      Args.Passed.push_back(*Given);
  for (const Value &Each : Args.Passed)
    Args.Contents.push_back({Each, {}});
  invoke(F, E, E->getConstructor(), std::move(Args));
  return Value::unknown(symbol(E));
}

/// For an expression that may do anything to its operands.
static Value giveUp(Frame &F, const Expr *E) {
  Symbol Operands = 0;
  if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(E)) {
    for (const Stmt *Child : E->children()) {
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child)) {
        const Value V = valueOf(F, Operand);
        F.escape(V, !Operand->getType().isNull() &&
                        Operand->getType().isConstQualified());
        Operands = F.Table.both(Operands, V.Id);
      }
    }
  }
  if (isa<CallExpr, RecoveryExpr>(E))
    synchronise(F, Event::Opaque, E, Order::Relaxed, Scope::System);
  return E->isInstantiationDependent() ? dependent(F, E, Operands)
                                       : Value::unknown(symbol(E));
}

/// The expression that \p E only wraps, if it is such a wrapper.
static const Expr *unwrap(const Expr *E) {
  if (const Expr *Inner = E->IgnoreParens(); Inner != E)
    return Inner;
  if (const auto *Full = dyn_cast<FullExpr>(E))
    return Full->getSubExpr();
  if (const auto *Opaque = dyn_cast<OpaqueValueExpr>(E))
    return Opaque->getSourceExpr();
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E))
    return Property->getResultExpr();
  if (const auto *Block = dyn_cast<StmtExpr>(E))
    return dyn_cast_or_null<Expr>(Block->getSubStmt()->body_back());
  if (const auto *Bound = dyn_cast<CXXBindTemporaryExpr>(E))
    return Bound->getSubExpr();
  if (const auto *Default = dyn_cast<CXXDefaultArgExpr>(E))
    return Default->getExpr();
  if (const auto *Default = dyn_cast<CXXDefaultInitExpr>(E))
    return Default->getExpr();
  if (const auto *Argument = dyn_cast<SubstNonTypeTemplateParmExpr>(E))
    return Argument->getReplacement();
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(E))
    return Rewritten->getSemanticForm();
  return nullptr;
}

static Value dispatch(Frame &F, const Expr *E) {
  if (isa<CXXBindTemporaryExpr>(E))
    F.Doomed.push_back(E);
  if (const Expr *Inner = unwrap(E))
    return valueOf(F, Inner);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E); Name && E->isGLValue())
    return variable(F, Name->getDecl(), E);
  if (E->isTypeDependent())
    return giveUp(F, E);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return computeCast(F, Cast);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return computeCall(F, Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return computeBinary(F, Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return computeUnary(F, Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return computeMember(F, Member);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E))
    return F.element(valueOf(F, Subscript->getBase()), E->getType(),
                     valueOf(F, Subscript->getIdx()), false);
  if (const auto *Choice = dyn_cast<AbstractConditionalOperator>(E))
    return computeChoice(F, Choice);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return computeConstruct(F, Construct);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return materialise(F, Temporary);
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return computeList(F, E, List->inits());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return computeList(F, E, List->getInitExprs());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return computeLambda(F, Lambda);
  if (const auto *Inherited = dyn_cast<CXXInheritedCtorInitExpr>(E))
    return inherit(F, Inherited);
  if (isa<CXXThisExpr>(E))
    return computeThis(F);
  if (!E->isGLValue())
    if (std::optional<Value> Constant = fold(F, E))
      return *Constant;
  return giveUp(F, E);
}

Value compute(Frame &F, const Expr *E) {
  if (E->getType().isNull())
    return Value::unknown(symbol(E));
  Value V = dispatch(F, E);
  if (!E->isGLValue())
    return F.complete(std::move(V), E->getType());
  if (!V.Address)
    V.Address = pointerTo(E->getType(), V.Id);
  return V;
}

} // namespace tl_atomic
