//===- Operators.cpp - Transfer of operators and casts --------------------===//

#include "analysis/flow/Transfer.h"
#include "clang/AST/ASTContext.h"
#include "llvm/Support/SaveAndRestore.h"

using namespace clang;

namespace tl_atomic {

static bool isImplied(const CastExpr *Cast) {
  const auto *Implicit = dyn_cast<ImplicitCastExpr>(Cast);
  return Implicit && !Implicit->isPartOfExplicitCast();
}

static Value truthOf(Frame &F, const Value &V) {
  return F.derive(toBool(V),
                  Term::binary(BO_NE, V.Id, F.Table.literal(0), {Scalar::S64}));
}

Value convert(Frame &F, const Typed &From, Element To) {
  if (To.Kind == Scalar::Bool && From.Type.Kind != Scalar::Bool)
    return truthOf(F, From.V);
  Term How = hasBits(From.Type) && hasBits(To) ? Term(Term::Cast, {From.V.Id})
                                               : Term::pure({From.V.Id});
  How.Type = To;
  return F.derive(convert(From, To), How);
}

/// If \p Place is a choice, records the read of each arm under its condition.
static bool readArms(Frame &F, const Expr *Place) {
  const auto *Choice =
      dyn_cast<ConditionalOperator>(Place->IgnoreParenImpCasts());
  if (!Choice || !Choice->isGLValue())
    return false;
  const Value Condition = valueOf(F, Choice->getCond());
  if (Condition.truth())
    return false;
  for (const Expr *Arm : {Choice->getTrueExpr(), Choice->getFalseExpr()}) {
    const llvm::SaveAndRestore Guarded(
        F.Guard, F.Table.both(F.Guard, Arm == Choice->getTrueExpr()
                                           ? Condition.Id
                                           : F.Table.negation(Condition.Id)));
    if (!readArms(F, Arm))
      F.load(valueOf(F, Arm), Arm->getType(), Arm);
  }
  return true;
}

Value computeCast(Frame &F, const CastExpr *Cast) {
  const Expr *Operand = Cast->getSubExpr();
  const QualType From = Operand->getType(), To = Cast->getType();
  const Element Target = F.Words.element(To);
  Value V = valueOf(F, Operand);
  switch (Cast->getCastKind()) {
  case CK_LValueToRValue:
    return F.load(V, From, readArms(F, Operand) ? nullptr : Cast);
  case CK_LValueToRValueBitCast:
    return reinterpret({F.load(V, From, Cast), F.Words.element(From)}, Target);
  case CK_ArrayToPointerDecay:
    if (V.Address)
      V.Address->IsElement = true;
    return V;
  case CK_LValueBitCast:
    if (V.Address)
      V.Address = castPointer(*V.Address, From, To, F.Words);
    return V;
  case CK_BitCast:
  case CK_IntegralToPointer:
    if (!V.Address && !V.Bits.isZero()) {
      V.Address.emplace();
      V.Bits.resetAll();
    }
    if (V.Address)
      V.Address = castPointer(*V.Address, From->getPointeeType(),
                              To->getPointeeType(), F.Words);
    return V;
  case CK_NullToPointer:
    return Value::integer(0);
  case CK_PointerToBoolean:
    return truthOf(F, V);
  case CK_IntegralCast:
  case CK_IntegralToBoolean:
  case CK_IntegralToFloating:
  case CK_FloatingToBoolean:
  case CK_FloatingCast:
    return convert(F, {V, F.Words.element(From), Operand}, Target);
  case CK_FloatingToIntegral: {
    Value Converted = convert(F, {V, F.Words.element(From), Operand}, Target);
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
  case CK_Dependent:
    F.escape(V, /*IsReadOnly=*/false);
    return F.derive(Value::unseen(symbol(Cast)), {Term::Dependent, {V.Id}});
  default:
    return Value::unknown(symbol(Cast));
  }
}

/// Whether some value lies between the two, as x does in "max(x, y) -
/// floor(x)".
static bool isAtLeast(const Terms &Table, Symbol Upper, Symbol Lower) {
  const auto Beyond = [&](Symbol Id, int8_t Side) {
    SmallVector<Symbol, 4> All{Id};
    if (const Term T = Table[Id]; T.Bounds == Side)
      llvm::append_range(All, T.Operands);
    return All;
  };
  const SmallVector<Symbol, 4> Above = Beyond(Lower, -1);
  return llvm::any_of(Beyond(Upper, 1), [&](Symbol Each) {
    return Each && llvm::is_contained(Above, Each);
  });
}

static Value compute(Frame &F, BinaryOperatorKind Op, const Typed &L,
                     const Typed &R, const Expr *Where) {
  if (BinaryOperator::isComparisonOp(Op)) {
    F.Compared.insert(L.V.Id);
    F.Compared.insert(R.V.Id);
    return compare(Op, L, R, Where);
  }
  if ((Op == BO_And || Op == BO_Rem) && L.V.Address) {
    F.Inspected.insert(L.V.Address->Cell);
    F.Out.InspectsAddresses = true;
    if (Op == BO_And && R.V.Bits.countMinLeadingOnes() > 0) {
      Value Rounded = L.V;
      Rounded.Id = symbol(L.V.Id, R.V.Id);
      Rounded.Address->IsRealigned = Rounded.Address->IsElement = true;
      return Rounded;
    }
  } else if ((Op == BO_And && R.V.Bits.getMaxValue().ule(3)) ||
             (Op == BO_Rem && R.V.Bits.getMaxValue().ule(4))) {
    F.Inspected.insert(L.V.Id);
  }

  Value V = calculate(Op, L, R, Where);
  if (Op == BO_Sub && L.Type.isFloating() && isAtLeast(F.Table, L.V.Id, R.V.Id))
    V.Sign = Zeros | Positive;
  if (BinaryOperator::isAdditiveOp(Op) && R.V.constant() &&
      F.Inspected.contains(L.V.Id))
    F.Inspected.insert(V.Id);
  // A sum that the code compares, or whose lane it does, may well be bounded.
  if (V.Lane.Exceeds == Excess::Carry && V.Lane.Sum &&
      (F.Compared.contains(V.Lane.Sum) ||
       (V.Lane.Sum == V.Id &&
        F.Compared.contains(L.V.IsObserved ? L.V.Id : R.V.Id))))
    V.Lane = {};
  return V;
}

Value apply(Frame &F, BinaryOperatorKind Op, const Typed &L, const Typed &R,
            QualType LeftType, const Expr *Where) {
  if (BinaryOperator::isAdditiveOp(Op) && L.V.Address && !R.V.Address)
    return F.element(L.V, LeftType->getPointeeType(), R.V, Op == BO_Sub);
  if (Op == BO_Add && R.V.Address && !L.V.Address && R.Source)
    return F.element(R.V, R.Source->getType()->getPointeeType(), L.V, false);
  const bool ComparesAddresses =
      LeftType->isPointerType() && BinaryOperator::isComparisonOp(Op);
  Term How =
      Term::binary(Op, L.V.Id, R.V.Id,
                   ComparesAddresses ? Element{Scalar::U64} : L.Type, Where);
  How.TakesObserved = L.V.IsObserved || R.V.IsObserved;
  return F.derive(compute(F, Op, L, R, Where), How);
}

Value computeUnary(Frame &F, const UnaryOperator *E) {
  const Expr *Operand = E->getSubExpr();
  const auto Derive = [&](Value V, BinaryOperatorKind Op, int64_t Left,
                          const Typed &Right) {
    return F.derive(std::move(V), Term::binary(Op, F.Table.literal(Left),
                                               Right.V.Id, Right.Type));
  };
  switch (E->getOpcode()) {
  case UO_AddrOf:
  case UO_Deref:
  case UO_Plus:
  case UO_Extension:
    return valueOf(F, Operand);
  case UO_Minus:
  case UO_Not:
  case UO_LNot: {
    if (E->getType()->isRealFloatingType())
      if (std::optional<Value> Constant = fold(F, E))
        return *Constant;
    const Typed Given = read(F, Operand);
    if (E->getOpcode() == UO_LNot)
      return Derive(logicalNot(Given.V), BO_EQ, 0, Given);
    return E->getOpcode() == UO_Minus
               ? Derive(negate(Given), BO_Sub, 0, Given)
               : Derive(complement(Given), BO_Xor, -1, Given);
  }
  default:
    break;
  }
  if (!E->isIncrementDecrementOp())
    return Value::unknown(symbol(E));
  const Value Place = valueOf(F, Operand);
  const QualType Type = Operand->getType();
  const Typed Old{F.load(Place, Type, E), F.Words.element(Type), Operand};
  const Typed One{F.derive(Value::integer(1), {}), {Scalar::S32}};
  F.store(Place,
          apply(F, E->isIncrementOp() ? BO_Add : BO_Sub, Old, One, Type, E),
          Type, E);
  return E->isPrefix() ? Place : Old.V;
}

Value computeBinary(Frame &F, const BinaryOperator *E) {
  const Expr *Left = E->getLHS(), *Right = E->getRHS();
  if (E->isCommaOp())
    return valueOf(F, Right);
  if (E->isLogicalOp()) {
    const Value L = valueOf(F, Left), R = valueOf(F, Right);
    return F.derive(connect(E->getOpcode(), L, R),
                    Term::binary(E->getOpcode(), L.Id, R.Id, {Scalar::Bool}));
  }
  const Typed R = read(F, Right);
  if (!E->isAssignmentOp())
    return apply(F, E->getOpcode(), read(F, Left), R, Left->getType(), E);

  const Value Place = valueOf(F, Left);
  const QualType Type = Left->getType();
  Value New = R.V;
  if (const auto *Compound = dyn_cast<CompoundAssignOperator>(E)) {
    const Element Own = F.Words.element(Type);
    const Element Wide = F.Words.element(Compound->getComputationLHSType());
    const Typed L{convert(F, {F.load(Place, Type, E), Own, Left}, Wide), Wide,
                  Left};
    New = apply(F, BinaryOperator::getOpForCompoundAssignment(E->getOpcode()),
                L, R, Type, E);
    New = convert(F, {New, Wide, E}, Own);
  }
  if (const FieldDecl *Field = Left->getSourceBitField()) {
    Term Kept;
    if (Type->isUnsignedIntegerType() &&
        !Field->getBitWidth()->isValueDependent())
      Kept = Term::binary(BO_And, New.Id,
                          F.Table.literal(llvm::maskTrailingOnes<uint64_t>(
                              std::min(Field->getBitWidthValue(), 64U))),
                          F.Words.element(Type));
    New = F.derive(Value::unknown(symbol(E)), Kept);
  }
  F.store(Place, New, Type, E);
  return Place;
}

Value computeChoice(Frame &F, const AbstractConditionalOperator *E) {
  const Value Condition = valueOf(F, E->getCond());
  if (const std::optional<bool> Truth = Condition.truth())
    return valueOf(F, *Truth ? E->getTrueExpr() : E->getFalseExpr());
  const auto Choose = [&](const Value &True, const Value &False, Symbol Id) {
    return F.derive(join(True, False, Id),
                    {Term::Select, {Condition.Id, True.Id, False.Id}});
  };
  const Value True = valueOf(F, E->getTrueExpr()),
              False = valueOf(F, E->getFalseExpr());
  Value V = Choose(True, False, symbol(E, Condition.Id, True.Id, False.Id));
  if (!E->isGLValue() || !F.Words.element(E->getType()).isKnown() ||
      !V.Address || V.Address->Cell)
    return V;

  // Two variables as operands make an lvalue; their values are what matters.
  const auto ContentIf = [&](const Value &Place, bool Holds) {
    Value Content = F.load(Place, E->getType());
    for (const SignTest &Test : Condition.Tests)
      if (Test.Subject == Content.Id)
        Content.narrow(Holds ? Test.IfTrue : Test.IfFalse, Test.Where);
    return Content;
  };
  V.Address->Cell = symbol(E);
  V.Address->IsElement = false;
  V.Address->Spaces = V.Address->Spaces == Local ? Local : 0;
  F.Now.setCell(symbol(E),
                Choose(ContentIf(True, true), ContentIf(False, false),
                       symbol(V.Id, "content")));
  F.Temporaries.push_back(symbol(E));
  return V;
}

} // namespace tl_atomic
