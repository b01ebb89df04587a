//===- Memory.cpp - Interprets variables, loads and stores ----------------===//

#include "analysis/flow/Interpreter.h"
#include "analysis/flow/Pointers.h"

using namespace clang;

namespace tl_atomic {

Value Interpreter::complete(Value V, QualType Type,
                            const NamedDecl *Holder) const {
  Now.refine(V);
  if (Type->isPointerOrReferenceType() && !V.Address && !V.Bits.isZero())
    V.Address = pointerTo(Type->getPointeeType(), V.Id, Holder);
  else if (const Element E = Words.element(Type); E.isKnown())
    fit(V, E);
  if (V.Address && Inspected.contains(V.Address->Cell)) {
    V.Address->Offset.resetAll();
    V.Address->IsRealigned = true;
  }
  V.IsOrder |= isOrderType(Type) && !Type->isReferenceType();
  return V;
}

Value Interpreter::member(Value Object, const FieldDecl *Field) {
  Object.Id = symbol(Object.Id, Field);
  if (!Object.Address)
    return Value::unknown(Object.Id);
  Object.Address = memberOf(*Object.Address, Field, Words);
  if (Field->getType()->isReferenceType())
    return load(Object, Field->getType());
  return Object;
}

Value Interpreter::variable(const ValueDecl *D, const Expr *Use) {
  if (const FieldDecl *Field = Captures.lookup(D))
    return member(This, Field);
  if (const auto *Binding = dyn_cast<BindingDecl>(D);
      Binding && Binding->getBinding())
    return eval(Binding->getBinding());
  const auto *Variable = dyn_cast<VarDecl>(D);
  if (!Variable)
    return Value::unknown(symbol(D));

  if (Variable->getType().isConstQualified() &&
      !Now.cell(symbol(Variable->getCanonicalDecl())))
    if (std::optional<Value> Constant = fold(Use))
      return temporary(Use, std::move(*Constant));
  Value Place = Value::unknown(symbol(Variable->getCanonicalDecl(), "address"));
  Place.Address = addressOf(Variable, isHostOnly(Function));
  if (Variable->getType()->isReferenceType())
    return load(Place, Variable->getType());
  return Place;
}

Value Interpreter::temporary(const Expr *E, Value Content) {
  Value Place = Value::unknown(symbol(E, "address"));
  Place.Address = pointerTo(E->getType(), symbol(E), nullptr);
  if (!Content.Meaning.isKnown())
    Content.Meaning = Words.element(E->getType());
  Now.setCell(symbol(E), std::move(Content));
  Scoped.push_back(symbol(E));
  return Place;
}

Value Interpreter::load(const Value &Place, QualType Type) {
  Value V = Value::unknown(symbol(Place.Id, "content"));
  if (!Place.Address)
    return complete(V, Type);
  const Pointer &P = *Place.Address;
  const Element Read = Words.element(Type);

  if (const std::optional<Value> Stored = Now.read(P)) {
    const Symbol Id = symbol(V.Id, Stored->Id);
    if (Stored->Meaning.bits() == Read.bits() || !Read.isKnown() ||
        Stored->Meaning.sameLayout({Read.Kind})) {
      V = *Stored;
    } else {
      V.Id = Id;
      V.Meaning = Stored->Meaning;
      V.IsReadBlindly = Stored->IsReadBlindly;
      V.IsObserved = Stored->IsObserved;
      if (Stored->Meaning.Kind == Read.Kind)
        V.Sign = Stored->Sign;
    }
    if (P.IsElement) {
      V.Id = Id;
      V.Test = {};
      // The index may be what picks the address space.
      if (V.Address && llvm::popcount(V.Address->Spaces) > 1)
        V.Address->Spaces = 0;
    }
    // Another thread may have stored what no path here shows.
    if (P.Spaces == Shared)
      V.Bits.resetAll();
  } else if (Read.isKnown() && !isByte(P.Object)) {
    V.Meaning = Words.element(P.Object);
  }
  // A vector that is walked through as another type only moves those bytes.
  if (const Element Declared = Words.element(P.Declared);
      Declared.Lanes > 1 && P.IsIndexedAsView && !P.IsCastBlindly &&
      V.Meaning.sameLayout(Declared))
    V.Meaning = {};

  if (Read.Lanes > 1 && Words.sizeOf(Type))
    V.IsReadMisaligned |=
        P.isMisaligned(Words.context().getTypeAlignInChars(Type).getQuantity());
  if (Read.isKnown() && V.Meaning.Kind != Read.Kind) {
    V.IsReadBlindly |= P.IsCastBlindly;
    V.Source = {};
  }
  return complete(std::move(V), Type, P.Path.empty() ? nullptr : P.Path.back());
}

void Interpreter::store(const Value &Place, Value Content, QualType Type) {
  if (!Place.Address)
    return;
  const Pointer &P = *Place.Address;
  // Global memory is not followed: anything may change it.
  if (P.Spaces != Local && P.Spaces != Shared && !Now.cell(P.Cell) &&
      Content.TensorType == Scalar::Unknown)
    return;
  if (!Content.Meaning.isKnown() && !Type->isPointerOrReferenceType())
    Content.Meaning = Words.payload(Type);
  // Whoever names an integer and puts a float in it means to.
  Content.IsTruncated &= !IsUserCode;
  if (Content.Address)
    Content.Address = named(*Content.Address);
  Now.write(P, Content, symbol(Place.Id, Content.Id));
}

void Interpreter::escape(const Value &V, bool IsReadOnly, unsigned Depth) {
  constexpr unsigned MaxDepth = 4;
  if (Depth == MaxDepth)
    return;
  for (const auto &[Field, Member] : V.Members)
    escape(*Member, false, Depth + 1);
  if (!V.Address)
    return;
  if (const SharedValue Content = Now.cell(V.Address->Cell))
    escape(*Content, false, Depth + 1);
  if (!IsReadOnly)
    Now.forget(V.Address->Cell);
}

} // namespace tl_atomic
