//===- Orders.cpp - Holds a callee to the order asked of it ---------------===//

#include "analysis/flow/Interpreter.h"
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
  // The object, if there is one, has no parameter.
  const size_t First =
      Contents.size() -
      std::min<size_t>(Contents.size(), Callee->getNumParams());
  for (const auto &[Index, Parameter, Argument] :
       llvm::enumerate(Callee->parameters().take_front(Contents.size()),
                       Contents.drop_front(First))) {
    const std::string Name = simpleName(Parameter).lower();
    if (Argument.Type.isInteger() &&
        (Argument.V.IsOrder || (StringRef(Name).starts_with("mem") &&
                                StringRef(Name).ends_with("order"))))
      return First + Index;
  }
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

std::optional<UnmetOrder> Interpreter::unmetOrder(const Summary &Callee,
                                                  Arguments Args) {
  if (!IsUserCode || Callee.Effects.empty())
    return std::nullopt;
  // libcu++ drops an order only where the scope makes it void.
  if (outermostNamespace(Callee.Function) == "cuda")
    return std::nullopt;
  const std::optional<unsigned> Position =
      orderPosition(Callee.Function, Args.Contents, Words);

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
  State Scratch = Now;
  const std::optional<Outcome> Probe =
      Callees.call(Callee.Function, Args.Passed, Scratch, symbol(&Callee));
  if (!Probe || llvm::any_of(Probe->Callee->Effects, [](const Effect &E) {
        return delivered(E) != Order::Relaxed;
      }))
    return std::nullopt;
  return UnmetOrder{};
}

} // namespace tl_atomic
