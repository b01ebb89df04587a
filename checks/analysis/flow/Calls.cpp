//===- Calls.cpp - Interprets calls ---------------------------------------===//

#include "analysis/flow/Interpreter.h"
#include "analysis/flow/Intrinsics.h"
#include "analysis/flow/Pointers.h"

using namespace clang;

namespace tl_atomic {

void Interpreter::addArgument(Arguments &Args, const Expr *E) {
  Value V = eval(E);
  Args.Contents.push_back({E->isGLValue() ? load(V, E->getType()) : V,
                           Words.element(E->getType()), E});
  Args.Passed.push_back(std::move(V));
}

static bool isReadOnly(const Expr *Argument) {
  const QualType Type = Argument->getType();
  if (Argument->isGLValue())
    return Type.isConstQualified();
  return Type->isPointerType() && Type->getPointeeType().isConstQualified();
}

Value Interpreter::invoke(const Expr *Call, const FunctionDecl *Callee,
                          Arguments Args) {
  Symbol Id = symbol(Callee ? static_cast<const void *>(Callee) : Call);
  for (const auto &[Passed, Content] : llvm::zip(Args.Passed, Args.Contents)) {
    Id = symbol(Id, Content.V.Id);
    if (Passed.Address)
      Passed = complete(Passed, Words.context().VoidPtrTy);
  }
  const std::optional<Outcome> Done =
      Callee ? Callees.call(Callee, Args.Passed, Now, Id) : std::nullopt;

  const bool MayInspect =
      Done ? Done->Callee->InspectsAddresses && Done->Callee->Effects.empty()
           : Call->getType()->isBooleanType();
  for (const auto &[Passed, Content] : llvm::zip(Args.Passed, Args.Contents)) {
    if (MayInspect && Content.V.Address) {
      Inspected.insert(Content.V.Address->Cell);
      Out.InspectsAddresses = true;
    }
    if (Done)
      continue;
    escape(Passed, !Content.Source || isReadOnly(Content.Source));
    // What is not seen may be what gives the order.
    if (Content.V.IsOrder)
      recordFence(Call, Order::SeqCst);
  }

  Value Result = Done ? Done->Result : Value::unknown(Id);
  if (Callee && !Call->isGLValue() &&
      Words.element(Call->getType()).isFloating() &&
      llvm::popcount(Result.Sign) > 2 &&
      keepsNonNegative(simpleName(Callee), Words.isUserCode(Callee),
                       Args.Contents))
    Result.Sign = SignClear;
  if (!Done)
    return Result;

  const Summary &Inner = *Done->Callee;
  if (Inner.Events.empty())
    return Result;
  Event E{Inner.Effects, Inner.Fence, &Inner};
  const std::optional<UnmetOrder> Unmet = unmetOrder(Inner, std::move(Args));
  for (Effect &Reached : E.Effects) {
    Reached.Path =
        Callees.keep(Step{Call->getExprLoc(), Inner.Function, Reached.Path});
    if (!Reached.Unmet && &Reached == &E.Effects.back())
      Reached.Unmet = Unmet;
  }
  record(Call, std::move(E));
  return Result;
}

/// A kernel is given the tensor maps of its launch and nothing else: the host's
/// other arguments are not constants to the device compiler.
void Interpreter::launch(const CallExpr *Call, const Arguments &Args) {
  const FunctionDecl *Kernel = Call->getDirectCallee();
  SmallVector<Value, 4> Passed;
  State Device;
  for (const auto &[Index, Argument] : llvm::enumerate(Args.Contents)) {
    const Symbol Id = symbol(Call, Index);
    const auto OnlyMaps = [&](const Value &From, const auto &Self) -> Value {
      Value V = Value::unknown(symbol(Id, From.Id));
      V.TensorType = From.TensorType;
      V.TensorTypeArgument = From.TensorTypeArgument;
      for (const auto &[Field, Member] : From.Members)
        V.setMember(Field, Self(*Member, Self));
      return V;
    };
    Passed.push_back(OnlyMaps(Argument.V, OnlyMaps));
    const Value Pointee = Argument.V.Address
                              ? Now.read(*Argument.V.Address).value_or(Value())
                              : Value();
    if (Pointee.TensorType != Scalar::Unknown) {
      Passed.back().Address = pointerTo({}, Id, nullptr);
      Device.setCell(Id, OnlyMaps(Pointee, OnlyMaps));
    }
  }
  if (const std::optional<Outcome> Done =
          Kernel ? Callees.call(Kernel, Passed, Device, symbol(Call))
                 : std::nullopt)
    record(Call, {{}, Order::Relaxed, Done->Callee, /*IsLaunch=*/true});
}

/// Operators on half and its like mean what they mean on float.
std::optional<Value> Interpreter::callOperator(const CXXOperatorCallExpr *Call,
                                               const Arguments &Args) {
  if (Args.Contents.size() != 2)
    return std::nullopt;
  const Typed &L = Args.Contents[0], &R = Args.Contents[1];
  const QualType Type = Call->getArg(0)->getType();
  if (Call->getOperator() == OO_Equal) {
    const bool IsNumber = L.Type.isKnown() && R.Type.isKnown();
    if (!IsNumber && !Call->getDirectCallee()->isTrivial())
      return std::nullopt;
    store(Args.Passed[0], IsNumber ? convert(R, L.Type) : R.V, Type);
    return Args.Passed[0];
  }
  if (!L.Type.isFloating() || !R.Type.isFloating() ||
      !(Call->isComparisonOp() ||
        llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash},
                           Call->getOperator())))
    return std::nullopt;
  return apply(BinaryOperator::getOverloadedOpcode(Call->getOperator()), L, R,
               Type, Call);
}

std::optional<Value> Interpreter::callLibrary(const CallExpr *Call,
                                              const FunctionDecl *Callee,
                                              const Arguments &Args) {
  const StringRef Name = simpleName(Callee);
  const ArrayRef<Typed> Contents = Args.Contents;
  const Element Result = Words.element(Call->getType());
  if (isFence(Callee)) {
    const std::optional<int64_t> Number =
        !Contents.empty() ? Contents[0].V.constant() : std::nullopt;
    recordFence(Call, Number ? toOrder(*Number).value_or(Order::SeqCst)
                             : Order::SeqCst);
    return Value::unknown(symbol(Call));
  }
  if (const std::optional<Arch> Needed = missingPtxArch(Callee)) {
    Access Missing;
    Missing.Name =
        Name.drop_front(strlen("__cuda_ptx_")).split("_is_not").first;
    Missing.Via = Family::Ptx;
    Missing.Available = Needed;
    record(Call, {{perform(Call, std::move(Missing))}});
    return Value();
  }
  if (Contents.empty())
    return std::nullopt;

  if (mapsToRemote(Callee))
    return remoteAddress(symbol(Call), Contents[0].V);
  if (isa<CXXConversionDecl>(Callee) && Contents[0].Type.isKnown() &&
      Result.isKnown() && !Call->isGLValue())
    return convert(Contents[0], Result);
  if (Contents.size() == 1 &&
      llvm::is_contained(
          {"move", "forward", "addressof", "__builtin_addressof"}, Name))
    return Args.Passed[0];
  if (Contents.size() == 1 && Name.starts_with("__ld"))
    return load(Contents[0].V, Call->getType());
  if (AssumesNaN && Name.contains("isnan") && Contents[0].V.IsObserved)
    return Value::integer(1);
  if (Contents.size() == 2 && (Name == "__heq" || Name == "__hneu"))
    return apply(Name == "__heq" ? BO_EQ : BO_NE, Contents[0], Contents[1],
                 Contents[0].Source->getType(), Call);
  if (Contents.size() >= 3 && Name.contains_insensitive("memcpy") &&
      Contents[0].V.Address && Contents[1].V.Address) {
    const QualType From = Contents[1].V.Address->Object;
    Value Place = Contents[0].V;
    if (From.isNull() || Contents[2].V.constant() != Words.sizeOf(From))
      return std::nullopt;
    store(Place, load(Contents[1].V, From), From);
    return Place;
  }

  if (Args.HasObject)
    return std::nullopt;
  std::optional<Value> V = callIntrinsic(Name, Contents, Result, Call);
  if (V && Call->isGLValue())
    return temporary(Call, std::move(*V));
  return V;
}

Value Interpreter::evalCall(const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee && Callee->isConstexpr() && !Call->isGLValue())
    if (std::optional<Value> Constant = fold(Call))
      return *Constant;

  Arguments Args;
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call);
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  Args.HasObject = Method && Method->isImplicitObjectMemberFunction();
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    addArgument(Args, Member->getImplicitObjectArgument());
  for (const Expr *Argument : Call->arguments())
    addArgument(Args, Argument);
  if (!Now.isReachable())
    return Value::unknown(symbol(Call));

  if (encodesTensorMap(Call)) {
    Value Map = Value::unknown(symbol(Call));
    const std::optional<int64_t> Type = Args.Passed[1].constant();
    Map.TensorType = Type ? tensorMapType(*Type) : Scalar::Unknown;
    Map.TensorTypeArgument = Call->getArg(1);
    store(Args.Passed[0], Map, Words.context().VoidTy);
    return Value::unknown(symbol(Call, "status"));
  }
  if (isa<CUDAKernelCallExpr>(Call)) {
    launch(Call, Args);
    return {};
  }
  if (!Callee)
    return invoke(Call, nullptr, std::move(Args));

  if (const std::optional<Api> Shape = Words.primitive(Callee))
    return callPrimitive(Call, *Shape, Args);
  const bool IsLibrary = !Words.isUserCode(Callee);
  std::optional<Value> Known;
  if (Operator && (IsLibrary || Callee->isTrivial()))
    Known = callOperator(Operator, Args);
  else if (IsLibrary)
    Known = callLibrary(Call, Callee, Args);
  if (Known)
    return *Known;

  // A template converts the value itself, as silently as the compiler would.
  if (const std::optional<Api> Shape = Words.api(Callee);
      Shape && !Shape->IsBulk && Args.Contents.size() > 1 &&
      Words.payload(Call->getArg(0)->getType()).isInteger()) {
    const Typed &Operand = Args.Contents[1];
    Args.Passed[1].IsTruncated |= Operand.Type.isFloating() &&
                                  Operand.Type.Lanes == 1 && !Operand.V.IsWhole;
  }
  Value Result = invoke(Call, Callee, std::move(Args));
  if (Callee->isNoReturn())
    Now = State::unreachable();
  return Result;
}

Value Interpreter::evalConstruct(const CXXConstructExpr *Construct) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const QualType Type = Construct->getType();
  const Element Own = Words.element(Type);
  Arguments Args;
  for (const Expr *Argument : Construct->arguments())
    addArgument(Args, Argument);

  Value Empty = Value::unknown(symbol(Construct));
  Empty.IsUndefined = true;
  const std::optional<AtomicClass> Atomic = atomicClass(Type);
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() || Own.isKnown() || Atomic))
    return Args.Contents.front().V;
  if (Atomic && Atomic->IsReference && !Args.Passed.empty())
    return Args.Passed.front();
  if (Constructor->isTrivial() && !Construct->requiresZeroInitialization())
    return Empty;
  if (Own.isKnown() && Args.Contents.size() == 1 &&
      Args.Contents.front().Type.isKnown())
    return convert(Args.Contents.front(), Own);
  if (Own.isKnown() || Atomic || Type->isArrayType())
    return Value::unknown(symbol(Construct));

  const Value Place = temporary(Construct, Empty);
  Args.Passed.insert(Args.Passed.begin(), Place);
  Args.Contents.insert(Args.Contents.begin(), Typed{Empty, {}});
  invoke(Construct, Constructor, std::move(Args));
  return load(Place, Type);
}

} // namespace tl_atomic
