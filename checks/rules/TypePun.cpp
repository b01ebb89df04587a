//===- TypePun.cpp - tl-atomic-type-pun -----------------------------------===//

#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class TypePunCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override {
    return retargeter().retargetAsTyped(Call);
  }
};

} // namespace

static bool hasOtherArithmetic(const Access &A, Element Held) {
  if (!isArithmetic(A.Op) || Held.Kind == A.Type.Kind ||
      (Held.isInteger() && A.Type.isInteger()))
    return false;
  // Ordering floats by their bits is tl-atomic-minmax-sign's subject.
  if (isMinMax(A.Op) && A.Type.isInteger())
    return A.Operand.Source.isFloating();
  // Unsigned integers are the usual storage for 16-bit floats.
  const bool IsCarrier =
      Held.isInteger() && !Held.isSignedInteger() && Held.bits() >= 16;
  return !IsCarrier || A.Type.laneBits() != 16;
}

/// Whether the operand is a value for one element, and not for a whole word.
static bool isForOneElement(const Value &Operand, Element Held) {
  if (Operand.IsPacked)
    return false;
  if (const std::optional<int64_t> Number = Operand.constant())
    return llvm::isIntN(Held.bits(), *Number) ||
           llvm::isUIntN(Held.bits(), *Number);
  return Operand.Source.isKnown() && Operand.Source.bits() <= Held.bits();
}

static bool isTooWide(const Access &A, Element Held) {
  const Pointer &P = A.Destination;
  if (A.isBulk() || A.Type.bits() <= Held.bits())
    return false;
  if (P.IsSingle)
    return true;
  // Setting bits in a word leaves the others alone, and so does a mask.
  if (A.Type.laneBits() <= Held.bits() || P.IsIndexedAsView ||
      A.Op == Operation::Load || isBitwise(A.Op))
    return false;
  if (isForOneElement(A.Operand, Held))
    return true;
  return isArithmetic(A.Op) && !A.Operand.IsPacked && !A.Operand.constant() &&
         !P.isAligned(A.Type.bits() / 8);
}

/// Code that adds to one half and carries by hand uses the result or an index.
static bool isTooNarrow(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  return isArithmetic(A.Op) && A.Type.isInteger() && Call.Held.isInteger() &&
         A.Type.bits() < Call.Held.laneBits() && A.Type.Lanes == 1 &&
         !A.Destination.IsIndexedAsView && Call.AnchorSite->Shape &&
         !Call.AnchorSite->IsResultUsed;
}

std::optional<Fault> TypePunCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.Failed || !Call.Held.isKnown() || !A.Type.isKnown())
    return std::nullopt;
  StringRef Effect;
  if (hasOtherArithmetic(A, Call.Held) &&
      !(A.Destination.IsRealigned && A.Type.isInteger()))
    Effect = "whose arithmetic is another";
  else if (A.Destination.IsRealigned)
    return std::nullopt;
  else if (isTooWide(A, Call.Held))
    Effect = "which is wider and takes in its neighbours";
  else if (isTooNarrow(Call))
    Effect = "which is narrower and leaves out its upper bits";
  else
    return std::nullopt;
  return Fault{
      formatv("{0} updates an object of type {1} as {2}, {3}{4}",
              calleeName(Call), quote(Call.Object), A.Type.name(), Effect,
              suggestRuntime(Call, Call.Held, "works on its own type"))};
}

std::unique_ptr<tidy::ClangTidyCheck>
makeTypePunCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<TypePunCheck>(Name, Context);
}

} // namespace tl_atomic
