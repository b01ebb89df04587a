//===- Object.cpp - Where a pointer comes from and leads ------------------===//

#include "analysis/domains/Object.h"
#include "frontend/Shared.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;
using llvm::KnownBits;

namespace tl_atomic {

Pointer Pointer::join(const Pointer &A, const Pointer &B) {
  Pointer Both = lattice::joinFields(A, B);
  Both.Spaces = A.Spaces && B.Spaces ? A.Spaces | B.Spaces : 0;
  if (Both.Cell && A.Path == B.Path)
    return Both;
  Both.Cell = 0;
  Both.Choices = A.Choices;
  llvm::append_range(Both.Choices, B.Choices);
  llvm::append_values(Both.Choices, A.Cell, B.Cell);
  llvm::erase(Both.Choices, Symbol(0));
  llvm::sort(Both.Choices);
  Both.Choices.erase(llvm::unique(Both.Choices), Both.Choices.end());
  return Both;
}

bool isByte(QualType Type) {
  return !Type.isNull() && (Type->isStdByteType() ||
                            (Type->isCharType() &&
                             !Type->isSpecificBuiltinType(BuiltinType::SChar)));
}

static QualType innermost(QualType Type) {
  while (const auto *Array = Type->getAsArrayTypeUnsafe())
    Type = Array->getElementType();
  // So that the instantiations of a caller share their callees' summaries.
  while (const auto *Argument = dyn_cast<SubstTemplateTypeParmType>(Type))
    Type = Argument->getReplacementType();
  return Type.getUnqualifiedType();
}

Pointer pointerTo(QualType Pointee, Symbol Cell) {
  Pointer P;
  P.Cell = Cell;
  P.Offset.setAllZero();
  if (Pointee.isNull() || Pointee->isVoidType())
    return P;
  P.Object = P.Declared = innermost(Pointee);
  return P;
}

static uint8_t spaceOf(const VarDecl *Variable) {
  if (isShared(Variable))
    return Shared;
  if (Variable->hasLocalStorage())
    return Local;
  const auto *Attribute = Variable->getAttr<CUDAConstantAttr>();
  return Attribute && !Attribute->isImplicit() ? Constant : Global;
}

Pointer addressOf(const VarDecl *Variable, bool IsOnHost) {
  Pointer P =
      pointerTo(Variable->getType(), symbol(Variable->getCanonicalDecl()));
  P.Spaces = IsOnHost ? 0 : spaceOf(Variable);
  P.IsSingle = !Variable->getType()->isArrayType();
  P.IsPooled =
      P.Spaces == Shared && Variable->getType()->isIncompleteArrayType();
  if (P.IsPooled)
    P.Object = {};
  return P;
}

Pointer memberOf(Pointer P, const FieldDecl *Field, const Vocabulary &Words) {
  const ASTContext &Context = Words.context();
  const RecordDecl *Record = Field->getParent();
  const QualType Whole = Context.getCanonicalTagType(Record);
  if (Words.sizeOf(Whole) && !Field->isInvalidDecl())
    P.Offset = KnownBits::add(
        P.Offset, KnownBits::makeConstant(llvm::APInt(
                      64, Context.getFieldOffset(Field) / CHAR_BIT)));
  else
    P.Offset.resetAll();

  // The lanes of a vector and the bits of a half are not objects of their own.
  if (const Element Type = Words.element(Whole); Type.isKnown()) {
    P.IsElement |= Type.Lanes > 1;
    P.IsSingle = false;
    return P;
  }
  Pointer Member = pointerTo(Field->getType(), P.Cell);
  Member.Path = std::move(P.Path);
  if (!Record->isUnion())
    Member.Path.push_back(Field);
  Member.IsElement = P.IsElement;
  Member.Choices = std::move(P.Choices);
  Member.IsPooled = P.IsPooled;
  Member.Spaces = P.Spaces;
  Member.Offset = P.Offset;
  return Member;
}

/// Whether memory declared as \p Type says nothing about its numbers: a
/// structure may pack any, and integer vectors exist to move them.
static bool isUntyped(QualType Type, const Vocabulary &Words) {
  const Element E = Words.element(Type);
  return !E.isKnown() || (E.isInteger() && Type->isRecordType()) ||
         E.Kind == Scalar::Int128;
}

Pointer castPointer(Pointer P, QualType From, QualType To,
                    const Vocabulary &Words) {
  if (To.isNull() || To->isVoidType() || isByte(To))
    return P;
  To = innermost(To);
  const bool IsBlind =
      !From.isNull() && From->getAs<SubstTemplateTypeParmType>();
  if (isUntyped(P.Object, Words) || (isByte(P.Object) && !IsBlind)) {
    P.Object = To;
    P.IsSingle = false;
    P.IsIndexedAsView = false;
  } else {
    P.IsCastBlindly |= IsBlind;
  }
  if (P.Declared.isNull())
    P.Declared = To;
  P.View = To;
  P.IsNamed = false;
  return P;
}

Pointer advance(Pointer P, QualType Pointee, const BitFacts &Index,
                bool Subtracts, const Vocabulary &Words) {
  if (Index.Bits.isZero())
    return P;
  const bool IsAtBase = P.Offset.isZero();
  const bool InBytes =
      Pointee.isNull() || Pointee->isVoidType() || isByte(Pointee);
  const uint64_t Size = InBytes ? 1 : Words.sizeOf(Pointee);
  const KnownBits Distance =
      Size ? KnownBits::mul(Index.Bits,
                            KnownBits::makeConstant(llvm::APInt(64, Size)))
           : KnownBits(64);
  P.Offset = Subtracts ? KnownBits::sub(P.Offset, Distance)
                       : KnownBits::add(P.Offset, Distance);
  P.IsElement = true;
  if (Subtracts && Index.Bits.countMaxActiveBits() <= 4 &&
      !Index.Bits.isConstant()) {
    P.IsRealigned = true;
    return P;
  }
  if (P.Object.isNull())
    return P;
  if (InBytes) {
    // A byte offset leads to a buffer of any type.
    if (!isByte(P.Object))
      P.Object = {};
  } else if (!Words.element(innermost(Pointee))
                  .sameLayout(Words.element(P.Object))) {
    // A cast pointer that is kept and then indexed gives a new type to shared
    // memory, which gets reused, or to a part of a buffer.
    if (P.IsNamed && (!P.IsCastBlindly || !IsAtBase) &&
        (P.Spaces == Shared || !IsAtBase || Words.element(P.Object).Lanes > 1))
      P.Object = innermost(Pointee);
    P.IsIndexedAsView = true;
  }
  return P;
}

Pointer named(Pointer P) {
  // So does one to a fixed place far into a buffer, such as a counter at its
  // end.
  constexpr uint64_t Far = 256;
  if (!P.View.isNull() && !P.IsCastBlindly && P.Offset.isConstant() &&
      P.Offset.getConstant().uge(Far))
    P.Object = P.View;
  P.IsNamed = true;
  return P;
}

} // namespace tl_atomic
