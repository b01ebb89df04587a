//===- Value.cpp - What is known about a value ----------------------------===//

#include "analysis/flow/Value.h"

using namespace clang;
using llvm::KnownBits;

namespace tl_atomic {

Value Value::unknown(Symbol Id) {
  Value V;
  V.Id = Id;
  return V;
}

Value Value::integer(int64_t Number) {
  Value V = unknown(symbol(Number));
  V.Bits = KnownBits::makeConstant(llvm::APInt(64, Number));
  V.Sign = Number < 0 ? Negative : Positive;
  if (Number == 0)
    V.Sign = PositiveZero;
  return V;
}

std::optional<int64_t> Value::constant() const {
  if (!Bits.isConstant())
    return std::nullopt;
  return Bits.getConstant().getSExtValue();
}

std::optional<bool> Value::truth() const {
  if (Bits.isNonZero())
    return true;
  return Bits.isZero() ? std::optional(false) : std::nullopt;
}

const Value *Value::member(const FieldDecl *Field) const {
  for (const auto &[Key, Member] : Members)
    if (Key == Field)
      return Member.get();
  return nullptr;
}

void Value::setMember(const FieldDecl *Field, Value Member) {
  auto Shared = std::make_shared<const Value>(std::move(Member));
  for (auto &[Key, Old] : Members) {
    if (Key == Field) {
      Old = std::move(Shared);
      return;
    }
  }
  Members.emplace_back(Field, std::move(Shared));
}

namespace {

class Profiler {
public:
  explicit Profiler(llvm::FoldingSetNodeID &ID) : ID(ID) {}

  template <class... Fields> void operator()(const Fields &...All) {
    (add(All), ...);
  }

private:
  void add(const KnownBits &Bits) {
    (*this)(Bits.Zero.getZExtValue(), Bits.One.getZExtValue());
  }
  void add(Element E) { (*this)(E.Kind, E.Lanes); }
  void add(QualType Type) { ID.AddPointer(Type.getAsOpaquePtr()); }
  template <class T> void add(T Field) {
    if constexpr (std::is_pointer_v<T>)
      ID.AddPointer(Field);
    else
      ID.AddInteger(static_cast<uint64_t>(Field));
  }

  llvm::FoldingSetNodeID &ID;
};

} // namespace

void Value::profile(llvm::FoldingSetNodeID &ID) const {
  Profiler Add(ID);
  Add(Id, Bits, Sign, Guard, Test.Subject, Test.IfTrue, Test.IfFalse,
      Test.Where, Meaning, Source, Lane.Mask, Lane.Hole, Lane.WidthBeforeShift,
      Lane.Exceeds, Lane.Source, Lane.Sum, Lane.Spills, Lane.Inserted,
      IsUndefined, IsWhole, IsTruncated, IsUnitStride, IsPacked, IsReadBlindly,
      IsReadMisaligned, IsOrder, IsObserved, TensorType, TensorTypeArgument,
      Address.has_value(), Members.size());
  if (Address) {
    const Pointer &P = *Address;
    Add(P.Cell, P.IsElement, P.Spaces, P.Offset, P.Declared, P.Object, P.View,
        P.IsSingle, P.IsRealigned, P.IsCastBlindly, P.IsNamed, P.IsUnitStride,
        P.IsIndexedAsView, P.Path.size());
    for (const FieldDecl *Field : P.Path)
      Add(Field);
  }
  for (const auto &[Field, Member] : Members) {
    Add(Field);
    Member->profile(ID);
  }
}

bool Value::operator==(const Value &Other) const {
  llvm::FoldingSetNodeID Mine, Theirs;
  profile(Mine);
  Other.profile(Theirs);
  return Mine == Theirs;
}

template <class T> static T ifSame(const T &A, const T &B) {
  return A == B ? A : T();
}

static QualType ifSame(QualType A, QualType B) {
  if (A.isNull() || B.isNull() ||
      A->getCanonicalTypeUnqualified() != B->getCanonicalTypeUnqualified())
    return {};
  return A;
}

static Element ifSame(Element A, Element B) {
  return A.sameLayout(B) ? A : Element();
}

static Pointer join(const Pointer &A, const Pointer &B) {
  Pointer P;
  if (A.Cell == B.Cell && A.Path == B.Path) {
    P.Cell = A.Cell;
    P.Path = A.Path;
  }
  P.IsElement = A.IsElement || B.IsElement;
  P.Spaces = A.Spaces && B.Spaces ? A.Spaces | B.Spaces : 0;
  P.Offset = A.Offset.intersectWith(B.Offset);
  P.Declared = ifSame(A.Declared, B.Declared);
  P.Object = ifSame(A.Object, B.Object);
  P.View = ifSame(A.View, B.View);
  P.IsSingle = A.IsSingle && B.IsSingle;
  P.IsRealigned = A.IsRealigned || B.IsRealigned;
  P.IsCastBlindly = A.IsCastBlindly && B.IsCastBlindly;
  P.IsNamed = A.IsNamed && B.IsNamed;
  P.IsIndexedAsView = A.IsIndexedAsView || B.IsIndexedAsView;
  return P;
}

static LaneFacts join(const LaneFacts &A, const LaneFacts &B) {
  // A spill on either path is one. An excess on one path alone is how
  // saturation looks.
  if (A.Spills || B.Spills)
    return A.Spills ? A : B;
  LaneFacts Lane = A.Exceeds == B.Exceeds ? A : LaneFacts();
  Lane.Mask = ifSame(A.Mask, B.Mask);
  Lane.Hole = ifSame(A.Hole, B.Hole);
  Lane.WidthBeforeShift = std::max(A.WidthBeforeShift, B.WidthBeforeShift);
  return Lane;
}

Value join(const Value &A, const Value &B, Symbol Id) {
  if (A.IsUndefined || B.IsUndefined)
    return A.IsUndefined ? B : A;
  Value V = Value::unknown(A.Id == B.Id ? A.Id : Id);
  V.Bits = A.Bits.intersectWith(B.Bits);
  V.Sign = A.Sign | B.Sign;
  V.Guard = ifSame(A.Guard, B.Guard);
  if (A.Id == B.Id)
    V.Test = A.Test;
  V.Meaning = ifSame(A.Meaning, B.Meaning);
  V.Source = ifSame(A.Source, B.Source);
  V.Lane = join(A.Lane, B.Lane);
  V.IsWhole = A.IsWhole && B.IsWhole;
  V.IsTruncated = A.IsTruncated || B.IsTruncated;
  V.IsPacked = A.IsPacked || B.IsPacked;
  V.IsReadBlindly = A.IsReadBlindly && B.IsReadBlindly;
  V.IsOrder = A.IsOrder && B.IsOrder;
  V.IsObserved = A.IsObserved || B.IsObserved;
  V.TensorType = ifSame(A.TensorType, B.TensorType);
  if (V.TensorType != Scalar::Unknown)
    V.TensorTypeArgument = A.TensorTypeArgument;

  // Nothing is done through a null pointer, so only the other one counts.
  if (A.Address && B.Address)
    V.Address = join(*A.Address, *B.Address);
  else if (A.Bits.isZero() || B.Bits.isZero())
    V.Address = A.Address ? A.Address : B.Address;

  for (const auto &[Field, Member] : A.Members)
    if (const Value *Other = B.member(Field))
      V.setMember(Field, join(*Member, *Other, symbol(Id, Field)));
  return V;
}

static void widen(KnownBits &After, const KnownBits &Before) {
  const llvm::APInt Changed =
      (After.Zero ^ Before.Zero) | (After.One ^ Before.One);
  const unsigned Kept = Changed.countr_zero();
  After.Zero.clearHighBits(64 - Kept);
  After.One.clearHighBits(64 - Kept);
}

void widen(Value &After, const Value &Before) {
  if (Before.IsUndefined)
    return;
  widen(After.Bits, Before.Bits);
  if (After.Address && Before.Address)
    widen(After.Address->Offset, Before.Address->Offset);
  for (const auto &[Field, Old] : Before.Members) {
    if (const Value *New = After.member(Field)) {
      Value Member = *New;
      widen(Member, *Old);
      After.setMember(Field, std::move(Member));
    }
  }
}

} // namespace tl_atomic
