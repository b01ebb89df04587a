//===- MemoryOrder.cpp - tl-atomic-memory-order ---------------------------===//

#include "fixes/Repairs.h"
#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class MemoryOrderCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override;
};

} // namespace

static bool isIllegalInCxx(const Access &A) {
  // The runtime defines these: they become seq_cst.
  return A.Via != Family::Runtime && A.Ordering && !isLegal(A.Op, *A.Ordering);
}

static bool isIllegalInPtx(const Access &A) {
  return A.Instruction && A.Ordering &&
         (*A.Ordering == Order::SeqCst ||
          (A.is(Opcode::Red) && acquires(*A.Ordering)));
}

std::optional<Fault> MemoryOrderCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.Failed)
    return std::nullopt;
  const std::string Advice =
      suggestRuntime(Call, Call.Held, "honours every order");
  if (isIllegalInPtx(A))
    return Fault{formatv("{0} does not assemble: {1}{2}", A.Name,
                         A.Ordering == Order::SeqCst
                             ? "only a fence can be sequentially consistent"
                             : "red returns nothing, so it cannot acquire",
                         Advice)};
  if (isIllegalInCxx(A))
    return Fault{
        formatv("a {0} cannot have {1} order; use {2}, relaxed or seq_cst",
                name(A.Op), name(A.Ordering.value_or(Order::Relaxed)),
                A.Op == Operation::Load ? "acquire" : "release")};
  if (A.FailureOrdering && !isLegal(Operation::Load, *A.FailureOrdering))
    return Fault{formatv("a compare-exchange that fails is a load, and cannot "
                         "have {0} order; use acquire, relaxed or seq_cst",
                         name(*A.FailureOrdering))};
  if (!Call.Unmet)
    return std::nullopt;

  const StringRef Callee = Call.Site->Name;
  if (!Call.Unmet->Wanted)
    return Fault{formatv(
        "{0} ignores its memory order: the operation is always relaxed{1}",
        Callee, Advice)};
  if (Call.Unmet->Got == Order::Relaxed)
    return Fault{formatv(
        "{0} drops the {1} order: the operation is relaxed and has no fence{2}",
        Callee, name(*Call.Unmet->Wanted), Advice)};
  return Fault{formatv("{0} weakens the {1} order to {2}{3}", Callee,
                       name(*Call.Unmet->Wanted), name(Call.Unmet->Got),
                       Advice)};
}

std::optional<Fix> MemoryOrderCheck::mend(const AtomicCall &Call) {
  if (isIllegalInCxx(*Call.Core))
    return legaliseOrder(*Call.Site, facts());
  if (Call.Core->FailureOrdering || !Call.AnchorSite->orderArgument())
    return std::nullopt;
  return retargeter().retarget(*Call.AnchorSite);
}

std::unique_ptr<tidy::ClangTidyCheck>
makeMemoryOrderCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<MemoryOrderCheck>(Name, Context);
}

} // namespace tl_atomic
