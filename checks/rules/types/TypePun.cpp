//===- TypePun.cpp - tl-atomic-type-pun -----------------------------------===//

#include "analysis/events/Threads.h"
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
  bool isInUse(const AtomicCall &Call);
  bool hasOtherHalf(const AtomicCall &Call);
  bool anyAccess(const AtomicCall &Call,
                 llvm::function_ref<bool(const Event &)> Test);
};

} // namespace

static bool hasOtherArithmetic(const Access &A, Element Held) {
  if (!isArithmetic(A.Op) || Held.Kind == A.Type.Kind ||
      (Held.isInteger() && A.Type.isInteger()))
    return false;
  // Adding the integer zero only reads the bits.
  if (A.Op == Operation::Add && A.Type.isInteger() && A.Operand.Bits.isZero())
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

/// Zero clears several elements at once, if more than one is there.
static bool clearsSeveral(const Access &A) {
  return isTransfer(A.Op) && A.Op != Operation::CompareSwap &&
         A.Operand.Bits.isZero() && !A.Destination.IsSingle &&
         A.Destination.isAligned(A.Type.bits() / 8);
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
  if (clearsSeveral(A) && P.IsElement)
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

/// Whether \p Test holds for an access to the same object, in the same run.
bool TypePunCheck::anyAccess(const AtomicCall &Call,
                             llvm::function_ref<bool(const Event &)> Test) {
  return llvm::any_of(facts().events(*Call.Context).nodes(),
                      [&](const EventGraph::Node &Each) {
                        return Each.Happens && Each.Happens->isAccess() &&
                               Each.Happens->Object &&
                               Each.Happens->Object == Call.Happens.Object &&
                               Test(*Each.Happens);
                      });
}

/// Whether the code shows that the cell holds its declared type. A buffer's
/// type alone does not: scratch memory is declared as float or int.
bool TypePunCheck::isInUse(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const Pointer &P = A.Destination;
  const bool IsCastByUser =
      !P.View.isNull() && !P.IsCastBlindly &&
      words().element(Call.AnchorSite->Destination).Kind != Call.Held.Kind;
  if (!IsCastByUser || P.IsSingle || (!P.Path.empty() && !P.IsElement) ||
      A.Operand.Meaning.Kind == Call.Held.Kind ||
      (A.Operand.Source.Kind == Call.Held.Kind && Call.Held.isFloating()))
    return true;
  return anyAccess(Call, [&](const Event &Other) {
    return Other.Type.Kind == Call.Held.Kind &&
           sharesCell(Other, Call.Happens, Call.Context->Table);
  });
}

/// Whether the word is used as two counters.
bool TypePunCheck::hasOtherHalf(const AtomicCall &Call) {
  return anyAccess(Call, [&](const Event &Other) {
    return Other.Type.sameLayout(Call.Core->Type) && Other.Core &&
           Other.Core->Destination.IsIndexedAsView;
  });
}

std::optional<Fault> TypePunCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.Failed || !Call.Held.isKnown() || !A.Type.isKnown())
    return std::nullopt;
  const bool IsOther = hasOtherArithmetic(A, Call.Held) &&
                       !(A.Destination.IsRealigned && A.Type.isInteger());
  if (!IsOther && A.Destination.IsRealigned)
    return std::nullopt;
  const bool IsWide = isTooWide(A, Call.Held);
  if (!IsOther && !IsWide && (!isTooNarrow(Call) || hasOtherHalf(Call)))
    return std::nullopt;
  const StringRef Width =
      IsWide ? "which is wider and takes in its neighbours"
             : "which is narrower and leaves out its upper bits";
  Fault F{formatv("{0} updates an object of type {1} as {2}, {3}{4}",
                  calleeName(Call), quote(Call.Object), A.Type.name(),
                  IsOther ? "whose arithmetic is another" : Width,
                  suggestRuntime(Call, Call.Held, "works on its own type"))};
  F.IsStrict = IsOther ? !isInUse(Call) : IsWide && clearsSeveral(A);
  return F;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeTypePunCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<TypePunCheck>(Name, Context);
}

} // namespace tl_atomic
