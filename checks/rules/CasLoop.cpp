//===- CasLoop.cpp - tl-atomic-cas-loop -----------------------------------===//

#include "analysis/flow/Pointers.h"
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
    return Call.EndlessTest ? compareBits(Call.EndlessTest, facts())
                            : maskLane(Call.Core->Operand.Lane, facts());
  }
};

} // namespace

std::optional<Fault> CasLoopCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.EndlessTest) {
    const SourceLocation Test = Call.EndlessTest->getExprLoc();
    return Fault{"this compare-and-swap loop never ends while the cell holds a "
                 "NaN, which is unequal to itself; compare the bits",
                 Test,
                 {{Test, "the retry test compares floating values here"}}};
  }

  const LaneFacts &Lane = A.Operand.Lane;
  if (A.Op != Operation::CompareSwap || !Lane.Spills || !Lane.Inserted)
    return std::nullopt;
  // A word of fields may bound them in ways that the loop does not show. An
  // array of narrow elements does not.
  const Element Declared = words().element(A.Destination.Declared);
  const bool HoldsNarrowElements =
      Declared.isKnown() && !isByte(A.Destination.Declared)
          ? Declared.bits() < A.Type.bits()
          : A.Destination.IsRealigned;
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
