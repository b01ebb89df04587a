//===- Value.cpp - The product of the domains -----------------------------===//

#include "analysis/domains/Value.h"

using namespace clang;

namespace tl_atomic {

Value Value::unknown(Symbol Id) {
  Value V;
  V.Id = Id;
  return V;
}

Value Value::unseen(Symbol Id) {
  Value V = unknown(Id);
  V.Sign = UnseenSign;
  return V;
}

Value Value::undefined(Symbol Id) {
  Value V = unknown(Id);
  V.IsUndefined = true;
  return V;
}

Value Value::integer(int64_t Number) {
  Value V = unknown(symbol(Number));
  V.Bits = constantBits(Number);
  V.Sign = Number < 0 ? Negative : Positive;
  if (Number == 0)
    V.Sign = PositiveZero;
  return V;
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

void Value::profile(lattice::Profiler &Key) const {
  Key.add(Id);
  Key.add(IsUndefined);
  Key.add(IsPartial);
  Key.add(Rest);
  profileDomains(Key);
  Key.add(Lane);
  Key.add(Address.has_value());
  if (Address)
    Key.add(*Address);
  Key.add(Members.size());
  for (const auto &[Field, Member] : Members) {
    Key.add(Field);
    Member->profile(Key);
  }
}

bool Value::operator==(const Value &Other) const {
  const auto IsSame = [](const auto &A, const auto &B) {
    return A.first == B.first &&
           (A.second == B.second || *A.second == *B.second);
  };
  return Id == Other.Id && IsUndefined == Other.IsUndefined &&
         IsPartial == Other.IsPartial && Rest == Other.Rest &&
         hasSameDomains(Other) && lattice::areEqual(Lane, Other.Lane) &&
         Address.has_value() == Other.Address.has_value() &&
         (!Address || lattice::areEqual(*Address, *Other.Address)) &&
         llvm::equal(Members, Other.Members, IsSame);
}

Value join(const Value &A, const Value &B, Symbol Id) {
  if (A.IsUndefined || B.IsUndefined)
    return A.IsUndefined ? B : A;
  Value V = Value::unknown(A.Id == B.Id ? A.Id : Id);
  V.joinDomains(A, B);
  V.Lane = LaneFacts::join(A.Lane, B.Lane);

  // Nothing is done through a null pointer, so only the other one counts.
  if (A.Address && B.Address)
    V.Address = Pointer::join(*A.Address, *B.Address);
  else if (A.Bits.isZero() || B.Bits.isZero())
    V.Address = A.Address ? A.Address : B.Address;

  for (const auto &[Field, Member] : A.Members)
    if (const Value *Other = B.member(Field))
      V.Members.emplace_back(
          Field, Other == Member.get()
                     ? Member
                     : std::make_shared<const Value>(
                           join(*Member, *Other, symbol(Id, Field))));
    else if (B.IsPartial)
      V.Members.emplace_back(Field, Member);
  for (const auto &[Field, Member] : B.Members)
    if (A.IsPartial && !A.member(Field))
      V.Members.emplace_back(Field, Member);
  V.IsPartial = A.IsPartial && B.IsPartial;
  if ((A.Rest || B.Rest) && A.rest() == B.rest()) {
    V.Rest = A.rest();
    // What only one side has changed must not pass for the original.
    for (const auto &[Field, Member] :
         llvm::concat<const Value::Entry>(A.Members, B.Members))
      if (!V.member(Field))
        V.setMember(Field, Value::unknown(symbol(Id, Field)));
  }
  return V;
}

void widen(Value &After, const Value &Before) {
  if (Before.IsUndefined)
    return;
  widenBits(After.Bits, Before.Bits);
  if (After.Address && Before.Address)
    widenBits(After.Address->Offset, Before.Address->Offset);
  for (const auto &[Field, Old] : Before.Members) {
    if (const Value *New = After.member(Field); New && New != Old.get()) {
      Value Member = *New;
      widen(Member, *Old);
      After.setMember(Field, std::move(Member));
    }
  }
}

} // namespace tl_atomic
