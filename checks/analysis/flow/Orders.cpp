//===- Orders.cpp - Holds a callee to the order asked of it ---------------===//

#include "analysis/flow/Transfer.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace tl_atomic {

/// The argument by which a caller asks \p Callee for a memory order.
static std::optional<unsigned> orderPosition(const FunctionDecl *Callee,
                                             ArrayRef<Typed> Contents,
                                             const Vocabulary &Words) {
  const std::optional<Api> Shape = Words.api(Callee);
  if (Shape && Shape->takesOrder() && Shape->operands() + 1 < Contents.size())
    return Shape->operands() + 1;
  for (const auto &[Index, Argument] : llvm::enumerate(Contents))
    if (Argument.Type.isInteger() && Argument.V.IsOrder)
      return Index;
  return std::nullopt;
}

static std::optional<int64_t> templateOrder(const FunctionDecl *Callee) {
  if (const TemplateArgumentList *Args =
          Callee->getTemplateSpecializationArgs())
    for (const TemplateArgument &Arg : Args->asArray())
      if (Arg.getKind() == TemplateArgument::Integral &&
          isOrderType(Arg.getIntegralType()))
        return Arg.getAsIntegral().getExtValue();
  return std::nullopt;
}

static Order delivered(const Effect &E) {
  return withFences(E.Core->Op, E.Core->Ordering.value_or(Order::SeqCst),
                    E.FenceBefore, E.FenceAfter);
}

std::optional<UnmetOrder> unmetOrder(Frame &F, const Summary &Callee,
                                     Arguments Args) {
  if (!F.IsUserCode || Callee.Effects.empty())
    return std::nullopt;
  // libcu++ drops an order only where the scope makes it void.
  if (outermostNamespace(Callee.Function) == "cuda")
    return std::nullopt;
  const std::optional<unsigned> Position =
      orderPosition(Callee.Function, Args.Contents, F.Words);

  if (const std::optional<int64_t> Number =
          Position ? Args.Contents[*Position].V.constant()
                   : templateOrder(Callee.Function)) {
    // One access that has the order is enough: others may poll or count.
    const std::optional<Order> Wanted = toOrder(*Number);
    if (!Wanted || llvm::any_of(Callee.Effects, [&](const Effect &E) {
          return satisfies(E.Core->Op, delivered(E), *Wanted);
        }))
      return std::nullopt;
    return UnmetOrder{Wanted, delivered(Callee.Effects.back())};
  }

  // An order known only at run time is lost if even the strongest would be.
  if (!Position || Args.Contents[*Position].Source->isGLValue())
    return std::nullopt;
  Args.Passed[*Position] = Value::integer(llvm::to_underlying(Order::SeqCst));
  State Scratch = F.Now;
  const std::optional<Outcome> Probe =
      F.Callees.call(Callee.Function, Args.Passed, F, Scratch, symbol(&Callee));
  if (!Probe || llvm::any_of(Probe->Callee->Effects, [](const Effect &E) {
        return delivered(E) != Order::Relaxed;
      }))
    return std::nullopt;
  return UnmetOrder{};
}

} // namespace tl_atomic
