//===- CasLoop.cpp - tl-atomic-cas-loop -----------------------------------===//

#include "analysis/domains/Object.h"
#include "fixes/Repairs.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class CasLoopCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override {
    if (Call.Retry.What == RetryFault::EndlessOnNaN)
      return compareBits(Call.Retry.Test, facts());
    if (Call.Retry.What != RetryFault::None)
      return std::nullopt;
    return maskLane(Call.Core->Operand.Lane, facts());
  }
  std::optional<Fault> judgeSpill(const Access &A);
};

} // namespace

static std::optional<Fault> judgeRetry(const RetryFault &Retry) {
  const auto At = [&](StringRef Message, StringRef Note) {
    const SourceLocation Test = Retry.Test->getExprLoc();
    return Fault{Message.str(), Test, {{Test, Note.str()}}};
  };
  switch (Retry.What) {
  case RetryFault::EndlessOnNaN:
    return At("this compare-and-swap loop never ends while the cell holds a "
              "NaN, which is unequal to itself; compare the bits",
              "the retry test compares floating values here");
  case RetryFault::Stale:
    return At(
        "after one failure this compare-and-swap loop expects the same "
        "stale value for ever; retry with the value that the swap returns",
        "the retry test is here");
  case RetryFault::Tolerance:
    return At(
        "this compare-and-swap loop judges success by a tolerance, so a "
        "swap that failed on a nearby value loses its update; compare the bits",
        "the retry test is here");
  case RetryFault::LateComparison:
    return At(
        "this emulated compare-and-swap stores before it compares, so it "
        "overwrites an element that does not match; compare the element first",
        "the element is compared here");
  case RetryFault::None:
    break;
  }
  return std::nullopt;
}

std::optional<Fault> CasLoopCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (A.UnwrittenOperand)
    return Fault{
        formatv("{0} reads operand %{1}, which is write-only and holds "
                "no value yet; renumber the operands, or make it '+'",
                A.Name, *A.UnwrittenOperand)};
  if (const RecordDecl *Padded = A.Expected.Padded;
      Padded && A.Type.isInteger())
    return Fault{
        formatv(
            "{0} also compares the padding of {1}, which holds anything, so "
            "it can fail on equal members; give the padding a member, and zero "
            "it",
            calleeName(Call),
            quote(words().context().getCanonicalTagType(Padded))),
        {},
        {{Padded->getLocation(), "this type has padding"}}};
  if (std::optional<Fault> Retry = judgeRetry(Call.Retry))
    return Retry;
  return judgeSpill(A);
}

std::optional<Fault> CasLoopCheck::judgeSpill(const Access &A) {
  const LaneFacts &Lane = A.Operand.Lane;
  if (A.Op != Operation::CompareSwap || !Lane.Spills || !Lane.Inserted)
    return std::nullopt;
  // A word of fields may bound them in ways that the loop does not show. An
  // array of narrow elements does not.
  const Element Declared = words().element(A.Destination.Declared);
  const bool HoldsNarrowElements =
      Declared.isKnown() && !isByte(A.Destination.Declared)
          ? Declared.bits() < A.Type.bits()
          : bool(A.Destination.IsRealigned);
  if (!HoldsNarrowElements &&
      (Lane.Exceeds != Excess::SignExtension || Lane.Spills > 16))
    return std::nullopt;

  const bool Carries = Lane.Exceeds == Excess::Carry;
  const SourceLocation Merge = Lane.Inserted->getExprLoc();
  Fault F{formatv("this compare-and-swap loop {0} into the neighbouring "
                  "element; cut the lane to its width before it is merged, or "
                  "use the runtime's function for the narrow type",
                  Carries ? "lets a lane's carry run"
                          : "extends a negative lane's sign"),
          Merge,
          {{Merge, "the lane is merged into the word here"}}};
  if (Lane.Source)
    F.Notes.push_back({Lane.Source->getExprLoc(),
                       Carries ? "this result can exceed the lane"
                               : "this value is widened with its sign"});
  return F;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeCasLoopCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<CasLoopCheck>(Name, Context);
}

} // namespace tl_atomic
