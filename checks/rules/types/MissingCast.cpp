//===- MissingCast.cpp - tl-atomic-missing-cast ---------------------------===//

#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class MissingCastCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override;
};

} // namespace

/// Whether the bits of the operand stand for other numbers than are added.
static bool isMisread(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const Element Meaning = A.Operand.Meaning;
  // A swap writes the cell's own numbers, under whatever type.
  const Element Wanted = A.Op == Operation::CompareSwap ? Call.Held : A.Type;
  if (!Wanted.isFloating() || !Meaning.isKnown() ||
      Meaning.Kind == Wanted.Kind || A.isBulk())
    return false;
  // With the destination misread as well, the fault is tl-atomic-type-pun's.
  if (Call.Held.Kind == Meaning.Kind)
    return false;
  if (Meaning.isFloating())
    return true;
  // Integers often carry floats. They do not when a template takes any type
  // and is given one that no one packs floats in.
  return A.Operand.IsReadBlindly && Meaning.Lanes == 1 &&
         A.Op != Operation::CompareSwap &&
         (Meaning.bits() == Wanted.laneBits()
              ? Meaning.isSignedInteger() || Meaning.bits() >= 32
              : Meaning.bits() > Wanted.bits() && Meaning.isSignedInteger());
}

static bool isTruncated(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  return A.Operand.IsTruncated && A.Type.isInteger() && !Call.Held.isFloating();
}

std::optional<Fault> MissingCastCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const StringRef Converts = "converts it, rounding to nearest";
  if (Call.failsBy(Failure::Operand) || Call.failsBy(Failure::Ambiguity))
    return Fault{formatv(Call.failsBy(Failure::Operand)
                             ? "{0} does not convert a value of type {1} for a "
                               "destination of type {2}{3}"
                             : "{0} is ambiguous with a value of type {1} and "
                               "a destination of type {2}{3}",
                         A.Name, quote(Call.Failed->Call->Operand),
                         quote(Call.Object),
                         suggestRuntime(Call, Call.Held, Converts))};
  if (Call.Failed)
    return std::nullopt;
  if (isMisread(Call))
    return Fault{formatv(
        "{0} takes the bits of a {1} value for {2} without converting it{3}",
        calleeName(Call), Element{A.Operand.Meaning.Kind}.name(),
        Element{(A.Type.isFloating() ? A.Type : Call.Held).Kind}.name(),
        suggestRuntime(Call, Call.Held, Converts))};
  if (isTruncated(Call))
    return Fault{formatv("{0} silently truncates a floating value for its {1} "
                         "destination; round or cast it to say what is meant",
                         calleeName(Call), A.Type.name())};
  return std::nullopt;
}

std::optional<Fix> MissingCastCheck::mend(const AtomicCall &Call) {
  if (!Call.Failed && isMisread(Call))
    return retargeter().retargetAsTyped(Call);
  // The runtime cannot round a value that reaches it already truncated.
  if (!Call.Failed && !words().element(Call.Site->Operand).isFloating() &&
      (!Call.Site->Shape || Call.Site->Shape->Lanes == 1))
    return std::nullopt;
  std::optional<Fix> Remedy = retargeter().retarget(
      *Call.Site, Call.Failed ? Casts::Keep : Casts::Round);
  if (Remedy && !Call.Failed && !Remedy->IsSafe)
    Remedy->Description += ", which rounds to nearest";
  return Remedy;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeMissingCastCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MissingCastCheck>(Name, Context);
}

} // namespace tl_atomic
