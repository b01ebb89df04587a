//===- Library.cpp - Transfer of the toolkit's functions ------------------===//

#include "analysis/calls/Barriers.h"
#include "analysis/domains/Intrinsics.h"
#include "analysis/flow/Transfer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tl_atomic {

/// Operators on half and its like mean what they mean on float.
static std::optional<Value>
callOperator(Frame &F, const CXXOperatorCallExpr *Call, const Arguments &Args) {
  if (Args.Contents.size() != 2)
    return std::nullopt;
  const Typed &L = Args.Contents[0], &R = Args.Contents[1];
  const QualType Type = Call->getArg(0)->getType();
  if (Call->getOperator() == OO_Equal) {
    const bool IsNumber = L.Type.isKnown() && R.Type.isKnown();
    if (!IsNumber && !Call->getDirectCallee()->isTrivial())
      return std::nullopt;
    F.store(Args.Passed[0], IsNumber ? convert(F, R, L.Type) : R.V, Type, Call);
    return Args.Passed[0];
  }
  if (!L.Type.isFloating() || !R.Type.isFloating() ||
      !(Call->isComparisonOp() ||
        llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash},
                           Call->getOperator())))
    return std::nullopt;
  return apply(F, BinaryOperator::getOverloadedOpcode(Call->getOperator()), L,
               R, Type, Call);
}

/// threadIdx.x and its like, which Clang reads through a member function.
static std::optional<Value> readCoordinate(Frame &F,
                                           const FunctionDecl *Callee) {
  StringRef Dimension = simpleName(Callee);
  if (!Dimension.consume_front("__fetch_builtin_") || Dimension.size() != 1)
    return std::nullopt;
  const int First =
      llvm::StringSwitch<int>(
          simpleName(dyn_cast<NamedDecl>(Callee->getDeclContext())))
          .Case("__cuda_builtin_threadIdx_t", ThreadIndex)
          .Case("__cuda_builtin_blockIdx_t", BlockIndex)
          .Case("__cuda_builtin_blockDim_t", BlockSize)
          .Default(GridSize);
  Value V = Value::unknown(
      F.Table.make({Term::Builtin, {}, First + (Dimension.front() - 'x')}));
  V.Sign = SignClear;
  return V;
}

static bool callSynchronisation(Frame &F, const CallExpr *Call,
                                const Arguments &Args) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const StringRef Name = simpleName(Callee);
  if (const std::optional<Scope> Among = barrierScope(Callee)) {
    synchronise(F, Event::Barrier, Call, Order::AcqRel, *Among);
    return true;
  }
  if (!isFence(Callee))
    return false;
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
  return true;
}

static std::optional<Value> copyBytes(Frame &F, const CallExpr *Call,
                                      ArrayRef<Typed> Args) {
  const Value &To = Args[0].V, &From = Args[1].V;
  if (!To.Address || !From.Address)
    return std::nullopt;
  const QualType Type = From.Address->Object;
  if (Type.isNull() || Args[2].V.constant() != F.Words.sizeOf(Type))
    return std::nullopt;
  F.store(To, F.load(From, Type, Call), Type, Call);
  return To;
}

static std::optional<Value> callWithArguments(Frame &F, const CallExpr *Call,
                                              const Arguments &Args) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const StringRef Name = simpleName(Callee);
  const ArrayRef<Typed> Contents = Args.Contents;
  const Typed &First = Contents.front();
  const Element Result = F.Words.element(Call->getType());
  if (mapsToRemote(Callee))
    return remoteAddress(symbol(Call), First.V);
  if (isa<CXXConversionDecl>(Callee) && First.Type.isKnown() &&
      Result.isKnown() && !Call->isGLValue())
    return convert(F, First, Result);
  if (Contents.size() == 2 && (Name == "__heq" || Name == "__hneu"))
    return apply(F, Name == "__heq" ? BO_EQ : BO_NE, First, Contents[1],
                 First.Source->getType(), Call);
  if (Contents.size() >= 3 && Name.contains_insensitive("memcpy"))
    return copyBytes(F, Call, Contents);
  if (Args.HasObject)
    return std::nullopt;

  if (Contents.size() == 1) {
    if (llvm::is_contained(
            {"move", "forward", "addressof", "__builtin_addressof"}, Name))
      return Args.Passed.front();
    if (isBitCast(Callee))
      return reinterpret(First, Result);
    if (Name.starts_with("__ld"))
      return F.load(First.V, Call->getType(), Call);
    if (Name == "__builtin_assume") {
      F.Now.assume(First.V, true);
      return Value();
    }
    if (Name.contains("isnan")) {
      Term Test(Term::IsNaN, {First.V.Id});
      Test.TakesObserved = First.V.IsObserved;
      return F.derive(Value::unknown(symbol(Name, First.V.Id)), Test);
    }
  }
  std::optional<Value> V = callIntrinsic(Name, Contents, Result, Call);
  if (!V)
    return V;
  V = F.derive(*V, {Term::Opaque,
                    {First.V.Id, Contents[Contents.size() / 2].V.Id,
                     Contents.back().V.Id}});
  return Call->isGLValue() ? F.temporary(Call, std::move(*V)) : V;
}

std::optional<Value> callKnown(Frame &F, const CallExpr *Call,
                               const Arguments &Args) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  const bool IsLibrary = !F.Words.isUserCode(Callee);
  if (const auto *Operator = dyn_cast<CXXOperatorCallExpr>(Call))
    return IsLibrary || Callee->isTrivial() ? callOperator(F, Operator, Args)
                                            : std::nullopt;
  if (!IsLibrary)
    return std::nullopt;
  if (llvm::is_contained({"__assert_fail", "__assertfail", "__trap"},
                         simpleName(Callee))) {
    F.Now = State::unreachable();
    return Value();
  }
  if (callSynchronisation(F, Call, Args))
    return Value::unknown(symbol(Call));
  if (const std::optional<Arch> Needed = missingPtxArch(Callee)) {
    Access Missing;
    Missing.Name = simpleName(Callee)
                       .drop_front(strlen("__cuda_ptx_"))
                       .split("_is_not")
                       .first;
    Missing.Via = Family::Ptx;
    Missing.Available = Needed;
    return perform(F, Call, std::move(Missing), 0);
  }
  return Args.Contents.empty() ? readCoordinate(F, Callee)
                               : callWithArguments(F, Call, Args);
}

} // namespace tl_atomic
