//===- Expressions.cpp - Interprets expressions ---------------------------===//

#include "analysis/flow/Interpreter.h"
#include "analysis/flow/Pointers.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

Value Interpreter::eval(const Expr *E) {
  if (!E || E->getType().isNull() || !Now.isReachable() || Callees.isTooDeep(E))
    return Value::unknown(symbol(E));
  Value V = dispatch(E);
  if (!E->isGLValue())
    return complete(std::move(V), E->getType());
  if (!V.Address)
    V.Address = pointerTo(E->getType(), V.Id, nullptr);
  return V;
}

Typed Interpreter::read(const Expr *E) {
  Value V = eval(E);
  if (E->isGLValue() && !E->getType().isNull())
    V = load(V, E->getType());
  return {std::move(V), Words.element(E->getType()), E};
}

std::optional<Value> Interpreter::fold(const Expr *E) const {
  Expr::EvalResult Result;
  if (E->isValueDependent() ||
      (!E->getType()->isArithmeticType() && !E->getType()->isEnumeralType()))
    return std::nullopt;
  if (!E->EvaluateAsRValue(Result, Words.context()) || Result.HasSideEffects)
    return std::nullopt;
  if (Result.Val.isFloat())
    return floating(Result.Val.getFloat());
  if (!Result.Val.isInt())
    return std::nullopt;
  return Value::integer(Result.Val.getInt().extOrTrunc(64).getSExtValue());
}

static bool isImplied(const CastExpr *Cast) {
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(Cast);
  return Implicit && !Implicit->isPartOfExplicitCast();
}

Value Interpreter::evalCast(const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  const QualType From = Operand->getType(), To = Cast->getType();
  const Element Target = Words.element(To);
  Value V = eval(Operand);
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return load(V, To);
  case CK_LValueToRValueBitCast:
    return reinterpret({load(V, From), Words.element(From)}, Target);
  case CK_ArrayToPointerDecay:
    if (V.Address)
      V.Address->IsElement = true;
    return V;
  case CK_LValueBitCast:
    if (V.Address)
      V.Address = castPointer(*V.Address, From, To, Words);
    return V;
  case CK_BitCast:
  case CK_IntegralToPointer:
    if (!V.Address && !V.Bits.isZero()) {
      V.Address.emplace();
      V.Bits.resetAll();
    }
    if (V.Address)
      V.Address = castPointer(*V.Address, From->getPointeeType(),
                              To->getPointeeType(), Words);
    return V;
  case CK_NullToPointer:
    return Value::integer(0);
  case CK_PointerToBoolean:
    return toBool(V);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
    return convert({V, Words.element(From), Operand}, Target);
  case CK_FloatingToIntegral: {
    Value Converted = convert({V, Words.element(From), Operand}, Target);
    Converted.IsTruncated |= isImplied(Cast) && !V.IsWhole;
    return Converted;
  }
  case CK_UserDefinedConversion:
    V.IsTruncated |= isImplied(Cast) && Target.isInteger() &&
                     Target.Kind != Scalar::Bool && V.Source.isFloating();
    return V;
  case CK_NoOp:
  case CK_ConstructorConversion:
  case CK_PointerToIntegral:
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
  case CK_BaseToDerived:
  case CK_AddressSpaceConversion:
    return V;
  default:
    return Value::unknown(symbol(Cast));
  }
}

Value Interpreter::evalMember(const MemberExpr *E) {
  Value Object = eval(E->getBase());
  const auto *Field = dyn_cast<FieldDecl>(E->getMemberDecl());
  if (!Field)
    return E->isGLValue() ? variable(E->getMemberDecl(), E)
                          : fold(E).value_or(Value::unknown(symbol(E)));
  if (!E->isArrow() && !E->getBase()->isGLValue())
    Object = temporary(E->getBase(), Object);
  const Value Place = member(Object, Field);
  return E->isGLValue() ? Place : load(Place, E->getType());
}

Value Interpreter::offset(Value Base, QualType Pointee, const Value &Index,
                          bool Subtracts) {
  if (!Index.Bits.isZero())
    Base.Id = symbol(Base.Id, Index.Id, Subtracts, Words.sizeOf(Pointee));
  Base.Bits.resetAll();
  if (!Base.Address)
    return Base;
  Base.Address = advance(*Base.Address, Pointee, Index, Subtracts, Words);
  Base.Address->IsRealigned |= Inspected.contains(Index.Id);
  return Base;
}

Value Interpreter::apply(BinaryOperatorKind Op, const Typed &L, const Typed &R,
                         QualType LeftType, const Expr *Where) {
  if (BinaryOperator::isComparisonOp(Op)) {
    if (L.Type.isFloating() && (L.V.IsObserved || R.V.IsObserved)) {
      if (AssumesNaN)
        return Value::integer(Op == BO_NE);
      if (BinaryOperator::isEqualityOp(Op) && L.V.Id != R.V.Id)
        RetryTest = Where;
    }
    Compared.insert(L.V.Id);
    Compared.insert(R.V.Id);
    return compare(Op, L, R, Where);
  }

  if (BinaryOperator::isAdditiveOp(Op) && L.V.Address && !R.V.Address)
    return offset(L.V, LeftType->getPointeeType(), R.V, Op == BO_Sub);
  if (Op == BO_Add && R.V.Address && !L.V.Address && R.Source)
    return offset(R.V, R.Source->getType()->getPointeeType(), L.V, false);

  if ((Op == BO_And || Op == BO_Rem) && L.V.Address) {
    Inspected.insert(L.V.Address->Cell);
    Out.InspectsAddresses = true;
    if (Op == BO_And && R.V.Bits.countMinLeadingOnes() > 0) {
      Value Rounded = L.V;
      Rounded.Id = symbol(L.V.Id, R.V.Id);
      Rounded.Address->IsRealigned = Rounded.Address->IsElement = true;
      return Rounded;
    }
  } else if ((Op == BO_And && R.V.Bits.getMaxValue().ule(3)) ||
             (Op == BO_Rem && R.V.Bits.getMaxValue().ule(4))) {
    Inspected.insert(L.V.Id);
  }

  Value V = calculate(Op, L, R, Where);
  if (BinaryOperator::isAdditiveOp(Op) && R.V.constant() &&
      Inspected.contains(L.V.Id))
    Inspected.insert(V.Id);
  // A sum that the code compares, or whose lane it does, may well be bounded.
  if (V.Lane.Exceeds == Excess::Carry && V.Lane.Sum &&
      (Compared.contains(V.Lane.Sum) ||
       (V.Lane.Sum == V.Id &&
        Compared.contains(L.V.IsObserved ? L.V.Id : R.V.Id))))
    V.Lane = {};
  return V;
}

Value Interpreter::evalUnary(const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return eval(Operand);
  case UO_Minus:
    if (E->getType()->isRealFloatingType())
      if (std::optional<Value> Constant = fold(E))
        return *Constant;
    return negate(read(Operand));
  case UO_Not:
    return complement(read(Operand));
  case UO_LNot:
    return logicalNot(read(Operand).V);
  default:
    break;
  }
  const Value Place = eval(Operand);
  if (!E->isIncrementDecrementOp())
    return Value::unknown(symbol(E));
  const QualType Type = Operand->getType();
  const Typed Old{load(Place, Type), Words.element(Type), Operand};
  store(Place,
        apply(E->isIncrementOp() ? BO_Add : BO_Sub, Old,
              {Value::integer(1), {Scalar::S32}}, Type, E),
        Type);
  return E->isPrefix() ? Place : Old.V;
}

Value Interpreter::evalBinary(const BinaryOperator *E) {
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isCommaOp()) {
    eval(Left);
    return eval(Right);
  }
  if (E->isLogicalOp()) {
    const State Fails = branch(E);
    const bool CanHold = Now.isReachable();
    Now.merge(Fails, symbol(E));
    return CanHold == Fails.isReachable() ? Value::unknown(symbol(E))
                                          : Value::integer(CanHold);
  }
  if (!E->isAssignmentOp()) {
    const Typed L = read(Left), R = read(Right);
    return apply(E->getOpcode(), L, R, Left->getType(), E);
  }

  const Typed R = read(Right);
  const Value Place = eval(Left);
  const QualType Type = Left->getType();
  Value New = R.V;
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    const Element Own = Words.element(Type);
    const Element Wide = Words.element(Compound->getComputationLHSType());
    const Typed L{convert({load(Place, Type), Own, Left}, Wide), Wide, Left};
    New = apply(BinaryOperator::getOpForCompoundAssignment(E->getOpcode()), L,
                R, Type, E);
    New = convert({New, Wide, E}, Own);
  }
  if (Left->refersToBitField())
    New = Value::unknown(symbol(E));
  store(Place, New, Type);
  return Place;
}

Value Interpreter::evalConditional(const ConditionalOperator *E) {
  // Two variables as operands make an lvalue; their values are what matters.
  const bool IsNumber = E->isGLValue() && Words.element(E->getType()).isKnown();
  struct Arm {
    Value Result, Content;
    bool IsTaken;
  };
  const auto Run = [&](const Expr *Operand) {
    Arm A{eval(Operand), {}, Now.isReachable()};
    if (IsNumber)
      A.Content = load(A.Result, E->getType());
    return A;
  };
  State Other = branch(E->getCond());
  const Arm True = Run(E->getTrueExpr());
  std::swap(Now, Other);
  const Arm False = Run(E->getFalseExpr());
  Now.merge(Other, symbol(E));
  if (!True.IsTaken || !False.IsTaken)
    return True.IsTaken ? True.Result : False.Result;

  Value V = join(True.Result, False.Result, symbol(E));
  if (IsNumber && V.Address && !V.Address->Cell) {
    escape(True.Result, E->getType().isConstQualified() || IsUserCode);
    V.Address->Cell = symbol(E);
    V.Address->IsElement = false;
    Now.setCell(symbol(E), join(True.Content, False.Content, symbol(E)));
    Scoped.push_back(symbol(E));
  }
  return V;
}

Value Interpreter::evalList(const Expr *E, ArrayRef<Expr *> Items) {
  const QualType Type = E->getType();
  const auto *List = dyn_cast<InitListExpr>(E);
  if (List && List->isTransparent())
    return eval(Items.front());

  Value V = Value::unknown(symbol(E));
  const CXXRecordDecl *Class = Type->getAsCXXRecordDecl();
  if (Class && !Class->isUnion() && !Words.element(Type).isKnown()) {
    auto Field = Class->field_begin();
    for (const auto &[Index, Item] : llvm::enumerate(Items)) {
      Value Member = eval(Item);
      if (Index < Class->getNumBases()) {
        llvm::append_range(V.Members, Member.Members);
      } else if (Field != Class->field_end()) {
        if (!Member.Meaning.isKnown())
          Member.Meaning = Words.element(Field->getType());
        V.setMember(*Field++, std::move(Member));
      }
    }
    return V;
  }

  // The elements of an array or a vector share one set of facts.
  V.IsUndefined = true;
  for (const Expr *Item : Items) {
    Value Part = eval(Item);
    if (Item && !Part.Meaning.isKnown())
      Part.Meaning = Words.payload(Item->getType());
    V = join(V, Part, symbol(E));
  }
  if (List && List->hasArrayFiller()) {
    Value Zero = Value::integer(0);
    Zero.Meaning = Words.payload(Type);
    V = join(V, Zero, symbol(E));
  }
  return V.IsUndefined ? Value::unknown(symbol(E)) : V;
}

Value Interpreter::evalLambda(const LambdaExpr *E) {
  Value Closure = Value::unknown(symbol(E));
  for (const auto &[Field, Initializer] :
       llvm::zip(E->getLambdaClass()->fields(), E->capture_inits()))
    Closure.setMember(Field, eval(Initializer));
  return Closure;
}

/// The expression that \p E only wraps, if it is such a wrapper.
static const Expr *unwrap(const Expr *E) {
  if (const auto *Parens = dyn_cast<ParenExpr>(E))
    return Parens->getSubExpr();
  if (const auto *Cleanups = dyn_cast<ExprWithCleanups>(E))
    return Cleanups->getSubExpr();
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

Value Interpreter::dispatch(const Expr *E) {
  if (const Expr *Inner = unwrap(E))
    return eval(Inner);
  if (const auto *Cast = dyn_cast<CastExpr>(E))
    return evalCast(Cast);
  if (const auto *Name = dyn_cast<DeclRefExpr>(E); Name && E->isGLValue())
    return variable(Name->getDecl(), E);
  if (const auto *Call = dyn_cast<CallExpr>(E))
    return evalCall(Call);
  if (const auto *Binary = dyn_cast<BinaryOperator>(E))
    return evalBinary(Binary);
  if (const auto *Unary = dyn_cast<UnaryOperator>(E))
    return evalUnary(Unary);
  if (const auto *Member = dyn_cast<MemberExpr>(E))
    return evalMember(Member);
  if (const auto *Subscript = dyn_cast<ArraySubscriptExpr>(E)) {
    const Value Base = eval(Subscript->getBase());
    return offset(Base, E->getType(), eval(Subscript->getIdx()), false);
  }
  if (const auto *Conditional = dyn_cast<ConditionalOperator>(E))
    return evalConditional(Conditional);
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(E))
    return evalConstruct(Construct);
  if (const auto *Temporary = dyn_cast<MaterializeTemporaryExpr>(E))
    return temporary(E, eval(Temporary->getSubExpr()));
  if (const auto *List = dyn_cast<InitListExpr>(E))
    return evalList(E, List->inits());
  if (const auto *List = dyn_cast<CXXParenListInitExpr>(E))
    return evalList(E, List->getInitExprs());
  if (const auto *Lambda = dyn_cast<LambdaExpr>(E))
    return evalLambda(Lambda);
  if (isa<CXXThisExpr>(E)) {
    if (!CapturedThis)
      return This;
    const Value Place = member(This, CapturedThis);
    return CapturedThis->getType()->isPointerType()
               ? load(Place, CapturedThis->getType())
               : Place;
  }
  if (const auto *Block = dyn_cast<StmtExpr>(E)) {
    Value Last = Value::unknown(symbol(E));
    execBlock(Block->getSubStmt(), &Last);
    return Last;
  }
  if (const auto *Property = dyn_cast<PseudoObjectExpr>(E)) {
    // threadIdx.x and its like: the same at every mention.
    const auto *Getter = dyn_cast_or_null<CallExpr>(Property->getResultExpr());
    const auto *Method = dyn_cast_or_null<CXXMethodDecl>(
        Getter ? Getter->getCalleeDecl() : nullptr);
    Value V = Value::unknown(Method ? symbol(Method) : symbol(E));
    V.IsUnitStride = Method && simpleName(Method).ends_with("_x") &&
                     simpleName(Method->getParent()).contains("threadIdx");
    return V;
  }
  if (!E->isGLValue())
    if (std::optional<Value> Constant = fold(E))
      return *Constant;
  if (!isa<UnaryExprOrTypeTraitExpr, CXXNoexceptExpr, CXXTypeidExpr>(E))
    for (const Stmt *Child : E->children())
      if (const auto *Operand = dyn_cast_or_null<Expr>(Child))
        escape(eval(Operand), /*IsReadOnly=*/false);
  return Value::unknown(symbol(E));
}

} // namespace tl_atomic
