//===- Collectives.cpp - Transfer of barriers, fences and shuffles --------===//

#include "analysis/calls/Barriers.h"
#include "analysis/domains/Intrinsics.h"
#include "analysis/flow/Transfer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tl_atomic {

static void fence(Frame &F, const CallExpr *Call, const Arguments &Args) {
  const StringRef Name = simpleName(Call->getDirectCallee());
  const auto Given = [&](size_t Index) {
    return Index < Args.Contents.size() ? Args.Contents[Index].V.constant()
                                        : std::nullopt;
  };
  Scope Visibility =
      llvm::StringSwitch<Scope>(Name)
          .EndsWith("_block", Scope::Block)
          .EndsWith("_cta", Scope::Block)
          .EndsWith("_cluster", Scope::Cluster)
          .Cases({"__threadfence", "__nvvm_membar_gl"}, Scope::Device)
          .Default(Scope::System);
  if (const std::optional<int64_t> Number = Given(1))
    Visibility = Name.starts_with("__nv_")
                     ? toNvScope(*Number).value_or(Scope::System)
                     : toScope(*Number);
  synchronise(F, Event::Fence, Call,
              toOrder(Given(0).value_or(-1)).value_or(Order::SeqCst),
              Visibility);
}

static Value exchange(Frame &F, const CallExpr *Call, Collective Kind,
                      ArrayRef<Typed> Args) {
  const StringRef Name = simpleName(Call->getDirectCallee());
  Value V = callIntrinsic(Name, Args, F.Words.element(Call->getType()), Call)
                .value_or(areMagnitudes(Args) ? Value::unseen(0) : Value());
  const Symbol Mask = Name.ends_with("_sync") && Args.size() > 1
                          ? Args.consume_front().V.Id
                          : 0;
  // The extreme is what one of the lanes has given.
  if ((Name == "__reduce_max_sync" || Name == "__reduce_min_sync") &&
      !Args.empty()) {
    V.Sign = Args.front().V.Sign;
    V.Meaning = Args.front().V.Meaning;
  }
  Term How(Term::Exchange, {0, Mask}, Kind);
  V.Id = symbol(Call);
  for (const auto &[Operand, Given] : llvm::zip(How.Operands, Args)) {
    Operand = Given.V.Id;
    V.Id = symbol(V.Id, Operand);
  }
  V = F.derive(std::move(V), How);
  if (Name == "__any_sync" || Name == "__all_sync")
    V.Id = F.Table.make(
        Term::binary(BO_NE, V.Id, F.Table.literal(0), {Scalar::S32}));
  return V;
}

std::optional<Value> callCollective(Frame &F, const CallExpr *Call,
                                    const Arguments &Args) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (const std::optional<Scope> Among = barrierScope(Callee)) {
    synchronise(F, Event::Barrier, Call, Order::AcqRel, *Among);
  } else if (isFence(Callee)) {
    fence(F, Call, Args);
  } else if (convergesWarp(Callee)) {
    synchronise(F, Event::Converge, Call, Order::Relaxed, Scope::Warp);
    for (const Value &Passed : Args.Passed) {
      if (Passed.Address)
        F.record({Event::Opaque, Call});
      F.escape(Passed, /*IsReadOnly=*/false);
    }
  } else {
    if (isSynchronisingObject(Callee))
      synchronise(F, Event::Opaque, Call, Order::Relaxed, Scope::System);
    return std::nullopt;
  }
  if (const std::optional<Collective> Kind = collectiveOf(Callee))
    return exchange(F, Call, *Kind, Args.Contents);
  return Value::unknown(symbol(Call));
}

} // namespace tl_atomic
