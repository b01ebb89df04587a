//===- Library.cpp - Transfer of the toolkit's functions ------------------===//

#include "analysis/domains/Intrinsics.h"
#include "analysis/flow/Transfer.h"
#include "llvm/ADT/StringSwitch.h"

using namespace clang;

namespace tl_atomic {

/// Records the reads of the numbers that \p Call takes by reference, from the
/// argument \p First on.
static void readArguments(Frame &F, const CallExpr *Call, const Arguments &Args,
                          size_t First = 0) {
  for (const auto &[Place, Content] :
       llvm::drop_begin(llvm::zip(Args.Passed, Args.Contents), First))
    if (Content.Source && Content.Source->isGLValue())
      F.recordAccess(Event::Read, Place, Content.V.Id,
                     Content.Source->getType(), Call);
}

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
    readArguments(F, Call, Args, 1);
    F.store(Args.Passed[0], IsNumber ? convert(F, R, L.Type) : R.V, Type, Call);
    return Args.Passed[0];
  }
  if (!L.Type.isFloating() || !R.Type.isFloating() ||
      !(Call->isComparisonOp() ||
        llvm::is_contained({OO_Plus, OO_Minus, OO_Star, OO_Slash},
                           Call->getOperator())))
    return std::nullopt;
  readArguments(F, Call, Args);
  return apply(F, BinaryOperator::getOverloadedOpcode(Call->getOperator()), L,
               R, Type, Call);
}

/// threadIdx.x and its like, which Clang reads through a member function.
static std::optional<Value> readRegister(Frame &F, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  StringRef Dimension = simpleName(Callee);
  if (Dimension == "__nvvm_read_ptx_sreg_laneid")
    return Value::unknown(F.Table.make({Term::Builtin, {}, LaneIndex}));
  if (Dimension == "clock" || Dimension == "clock64") {
    Term Now;
    Now.IsClock = true;
    return F.derive(Value::unknown(symbol(Call)), Now);
  }
  if (Dimension == "__activemask" || Dimension.contains("_sreg_lanemask_"))
    return F.derive(Value::unknown(symbol(Callee, F.Block, F.Events.size())),
                    {Term::Exchange, {}, Shift});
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

/// How \p Name computes its result, for the functions that indices are made of.
static Term definitionOf(Frame &F, StringRef Name, ArrayRef<Typed> Args,
                         Element Result) {
  const Symbol First = Args.front().V.Id, Last = Args.back().V.Id;
  if (Args.size() == 1 && Result.isSignedInteger() &&
      llvm::is_contained({"abs", "labs", "llabs"}, Name)) {
    const Symbol Zero = F.Table.literal(0);
    return {Term::Select,
            {F.Table.make(Term::binary(BO_LT, First, Zero, Result)),
             F.Table.make(Term::binary(BO_Sub, Zero, First, Result)), First}};
  }
  if (Args.size() != 2 || !Result.isInteger() ||
      (Name != "min" && Name != "max")) {
    Term Call =
        Term::pure({First, Args[Args.size() / 2].V.Id, Last}, symbol(Name));
    Call.Bounds = boundsOfOperands(Name);
    return Call;
  }
  return {Term::Select,
          {F.Table.make(Term::binary(Name == "min" ? BO_LT : BO_GT, First, Last,
                                     Result)),
           First, Last}};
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
      Result.isKnown() && !Call->isGLValue()) {
    readArguments(F, Call, Args);
    return convert(F, First, Result);
  }
  if (Contents.size() == 2 && (Name == "__heq" || Name == "__hneu"))
    return apply(F, Name == "__heq" ? BO_EQ : BO_NE, First, Contents[1],
                 First.Source->getType(), Call);
  if (Contents.size() == 2 && (Name == "__mul24" || Name == "__umul24"))
    return apply(F, BO_Mul, First, Contents[1], Call->getType(), Call);
  if (Contents.size() == 2 &&
      llvm::is_contained({"__stwb", "__stcg", "__stcs", "__stwt"}, Name)) {
    F.store(First.V, Contents[1].V, Contents[1].Source->getType(), Call);
    return Value();
  }
  // A texture is memory that the kernel only reads.
  if (Contents.size() > 1 && !Call->getType()->isVoidType() &&
      (Name.starts_with("tex1D") || Name.starts_with("tex2D") ||
       Name.starts_with("tex3D"))) {
    Symbol Texel = 0;
    for (const Typed &Each : Contents)
      Texel = F.Table.pair(Texel, Each.V.Id);
    return F.derive(Value::unknown(symbol(Call, Texel)), {Term::Load, {Texel}});
  }
  if (Contents.size() >= 3 && Name.contains_insensitive("memcpy"))
    return copyBytes(F, Call, Contents);
  // A library's own shuffle is followed to the toolkit's.
  if (Args.HasObject || Name.starts_with("shfl"))
    return std::nullopt;

  if (Contents.size() == 1) {
    if (llvm::is_contained({"move", "forward", "addressof",
                            "__builtin_addressof", "launder",
                            "__builtin_launder"},
                           Name))
      return Args.Passed.front();
    if (isBitCast(Callee))
      return reinterpret(First, Result);
    // Two of these pass by the block's cache, as a volatile load does.
    if (Name.starts_with("__ld"))
      return F.load(First.V,
                    Name == "__ldcg" || Name == "__ldcv"
                        ? Call->getType().withVolatile()
                        : Call->getType(),
                    Call);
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
  readArguments(F, Call, Args);
  V = F.derive(*V, definitionOf(F, Name, Contents, Result));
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
    F.halt(Call);
    return Value();
  }
  if (std::optional<Value> Result = callCollective(F, Call, Args))
    return Result;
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
  return Args.Contents.empty() ? readRegister(F, Call)
                               : callWithArguments(F, Call, Args);
}

} // namespace tl_atomic
