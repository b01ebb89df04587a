//===- MinmaxSign.cpp - tl-atomic-minmax-sign -----------------------------===//

#include "fixes/Repairs.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class MinmaxSignCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override;
  std::optional<Fault> judgeFloat(const AtomicCall &Call);
};

} // namespace

static bool comparesFloatBits(const Access &A) {
  return A.Operand.Meaning.isFloating() &&
         A.Operand.Meaning.bits() == A.Type.bits();
}

std::optional<Fault> MinmaxSignCheck::judgeFloat(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const Signs Sign = A.Operand.Sign & ~Lowest;
  const bool IsSigned = A.Type.isSignedInteger();
  if (!IsSigned && Call.MeetsNegatives && (Sign & Positive) &&
      !(Sign & Negative))
    return Fault{formatv(
        "{0} compares a positive {1} value as {2}, so it ranks below "
        "the negative ones that the other arm stores; compare it as signed",
        calleeName(Call), A.Operand.Meaning.name(), A.Type.name())};
  // Integers order non-negative floats. Unsigned ones order negative floats in
  // reverse, which the opposite operation undoes.
  if (isWithin(Sign, SignClear) || (!IsSigned && isWithin(Sign, SignSet)))
    return std::nullopt;

  if (Call.IsHalfOfSplit) {
    if (!A.Operand.Guard ||
        !isWithin(Sign, Zeros | (IsSigned ? Positive : Negative)))
      return std::nullopt;
    const SourceLocation Test = A.Operand.Guard->getExprLoc();
    return Fault{
        formatv("the sign test sends {0} to the {1} {2}, where its bits are "
                "the lowest integer; test the sign bit instead",
                IsSigned ? "-0.0" : "+0.0", IsSigned ? "signed" : "unsigned",
                name(A.Op)),
        Test,
        {{Test, "the test compares with zero here"}}};
  }
  if (isWithin(Sign, Zeros | Positive))
    return std::nullopt;
  const bool IsShown = Sign & Negative;
  Fault F{formatv(
      "{0} compares {1} values as {2}, which orders negative ones wrongly, and "
      "{3}{4}",
      calleeName(Call), A.Operand.Meaning.name(), A.Type.name(),
      IsShown ? "this value can be negative" : "nothing here rules those out",
      suggestRuntime(Call, A.Operand.Meaning, "compares them as numbers"))};
  F.IsStrict = !IsShown;
  return F;
}

std::optional<Fault> MinmaxSignCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.Failed || !isMinMax(A.Op) || !A.Type.isInteger())
    return std::nullopt;
  if (comparesFloatBits(A))
    return judgeFloat(Call);
  // A key that is packed from fields has the order of its bits, and a byte that
  // is used as a bool is not negative.
  if (!Call.Held.isInteger() || Call.Held.Spelled == Spelling::Enum ||
      A.Type.Kind == Scalar::Bool || A.Operand.IsPacked ||
      Call.Held.bits() != A.Type.bits() ||
      Call.Held.isSignedInteger() == A.Type.isSignedInteger())
    return std::nullopt;
  // An unsigned min of indices is how they win against a sentinel of -1.
  if (A.Op == Operation::Min && Call.Held.isSignedInteger() &&
      !A.Operand.constant() &&
      (isWithin(A.Operand.Sign, SignClear) ||
       (A.Operand.Meaning.isKnown() && !A.Operand.Meaning.isSignedInteger())))
    return std::nullopt;
  return Fault{formatv("{0} compares an object of type {1} as {2}, so {3}{4}",
                       calleeName(Call), quote(Call.Object), A.Type.name(),
                       Call.Held.isSignedInteger()
                           ? "negative values rank above positive ones"
                           : "values with the top bit set rank lowest",
                       suggestRuntime(Call, Call.Held, "keeps its sign"))};
}

std::optional<Fix> MinmaxSignCheck::mend(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.IsHalfOfSplit && comparesFloatBits(A))
    return testSignBit(A.Operand.Guard, facts());
  if (A.Instruction && !Call.Path && !comparesFloatBits(A))
    return flipSignedness(Call, facts());
  // Under a test of the sign, the opposite operation may be the one meant.
  if (A.Operand.Guard && comparesFloatBits(A))
    return std::nullopt;
  if (comparesFloatBits(A) && !Call.Held.isFloating())
    return std::nullopt;
  // A helper that a caller gives negative values is mended itself.
  AtomicCall Inner = Call;
  Inner.Site = Call.AnchorSite;
  return retargeter().retargetAsTyped(Inner);
}

std::unique_ptr<tidy::ClangTidyCheck>
makeMinmaxSignCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MinmaxSignCheck>(Name, Context);
}

} // namespace tl_atomic
