//===- UnsupportedArch.cpp - tl-atomic-unsupported-arch -------------------===//

#include "rules/AtomicCheck.h"
#include "rules/Rules.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class UnsupportedArchCheck : public AtomicCheck {
public:
  using AtomicCheck::AtomicCheck;

private:
  std::optional<Fault> judge(const AtomicCall &Call) override;
  std::optional<Fix> mend(const AtomicCall &Call) override {
    return retargeter().retarget(*Call.AnchorSite);
  }
};

} // namespace

std::optional<Fault> UnsupportedArchCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  const Target &Pass = facts().target();
  if (!A.Available || !Pass.lacks(*A.Available) ||
      (Call.Failed && !Call.failsBy(Failure::Target)))
    return std::nullopt;
  // An instruction fails in the assembler, which sees only what kernels call.
  if (!Call.Failed && !Call.IsEmitted &&
      (A.Via == Family::Ptx || A.Via == Family::AtomicRef))
    return std::nullopt;
  if (A.Via == Family::Builtin &&
      llvm::any_of(facts().polyfills(), [&](const Polyfill &Fill) {
        return Fill.Op == A.Op && Fill.Type.sameLayout(A.Type);
      }))
    return std::nullopt;

  std::string Subject = calleeName(Call);
  const std::optional<Api> &Shape = Call.Site->Shape;
  if (Shape && !Shape->IsBulk)
    Subject += " for " + quote(Call.Site->Destination);
  std::string Advice;
  if (!Pass.lacks(RuntimeArch) && A.Type.isKnown())
    Advice = suggestRuntime(
        Call, Shape ? words().element(Call.Site->Destination) : A.Type,
        "falls back on older targets");
  if (Advice.empty() || avoidsRuntime())
    Advice = formatv("; put it under '#if __CUDA_ARCH__ >= {0}0' with a "
                     "fallback, or drop the older targets",
                     *A.Available);
  Fault F{formatv("{0} needs sm_{1} or later, so it is missing on ", Subject,
                  *A.Available)};
  F.TargetOffset = F.Message.size();
  F.Message += "target " + Pass.name() +
               (Pass.IsAssumed ? " (assumed, as none was given)" : "") + Advice;
  return F;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeUnsupportedArchCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UnsupportedArchCheck>(Name, Context);
}

} // namespace tl_atomic
