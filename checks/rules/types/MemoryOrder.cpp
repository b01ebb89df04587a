//===- MemoryOrder.cpp - tl-atomic-memory-order ---------------------------===//

#include "fixes/Repairs.h"
#include "model/PtxDefect.h"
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

/// multimem.red and red.async have no form that acquires, so like a store they
/// are held to the release alone.
static bool givesAllItCan(const Access &A, UnmetOrder Unmet) {
  return A.Instruction && A.is(Opcode::Red) && !A.Instruction->isPlain() &&
         Unmet.Wanted && (releases(Unmet.Got) || !releases(*Unmet.Wanted));
}

/// nvcc takes enumerators, template parameters and constant expressions, but no
/// bare variable, not even a constexpr one.
static bool namesVariable(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name && isa<VarDecl>(Name->getDecl());
}

/// What nvcc objects to in the orders and the scope of a __nv_atomic_* call.
static std::optional<Fault> judgeControls(const Access &A,
                                          const ASTContext &Context) {
  const std::optional<Api> Shape = findFunction(A.Name);
  if (!Shape)
    return std::nullopt;
  const NvControls Controls = nvControls(cast<CallExpr>(A.Node), *Shape);
  for (const Expr *E :
       {Controls.Ordering, Controls.FailureOrdering, Controls.Visibility}) {
    if (!E || E->containsErrors())
      continue;
    const bool IsScope = E == Controls.Visibility;
    const std::optional<uint64_t> Number = constantOf(E, Context);
    if (Number && !namesVariable(E) &&
        (IsScope ? toNvScope(*Number).has_value()
                 : toOrder(*Number).has_value()))
      continue;
    return Fault{formatv("the {0} of {1} must be one of the constants {2}_*, "
                         "and no variable",
                         IsScope ? "scope" : "order", A.Name,
                         IsScope ? "__NV_THREAD_SCOPE" : "__NV_ATOMIC")};
  }
  return std::nullopt;
}

std::optional<Fault> MemoryOrderCheck::judge(const AtomicCall &Call) {
  const Access &A = *Call.Core;
  if (Call.Failed)
    return std::nullopt;
  const std::string Advice =
      suggestRuntime(Call, Call.Held, "honours every order");
  if (A.Instruction)
    if (const std::string Defect = ptxDefect(*A.Instruction, PtxPart::Order);
        !Defect.empty())
      return Fault{
          formatv("{0} does not assemble: {1}{2}", A.Name, Defect, Advice)};
  if (A.Via == Family::NvAtomic)
    if (std::optional<Fault> F = judgeControls(A, facts().context()))
      return F;
  if (isIllegalInCxx(A))
    return Fault{
        formatv("a {0} cannot have {1} order; use {2}, relaxed or seq_cst",
                name(A.Op), name(A.Ordering.value_or(Order::Relaxed)),
                A.Op == Operation::Load ? "acquire" : "release")};
  if (A.FailureOrdering && !isLegal(Operation::Load, *A.FailureOrdering))
    return Fault{formatv("a compare-exchange that fails is a load, and cannot "
                         "have {0} order; use acquire, relaxed or seq_cst",
                         name(*A.FailureOrdering))};
  if (!Call.Unmet || givesAllItCan(A, *Call.Unmet))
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
