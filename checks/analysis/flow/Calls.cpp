//===- Calls.cpp - Transfer of calls, constructors and destructors --------===//

#include "analysis/Layout.h"
#include "analysis/calls/Barriers.h"
#include "analysis/domains/Intrinsics.h"
#include "analysis/flow/Transfer.h"

using namespace clang;

namespace tl_atomic {

static void addArgument(Frame &F, Arguments &Args, const Expr *E) {
  Args.Passed.push_back(valueOf(F, E));
  Args.Contents.push_back(read(F, E));
}

static bool isReadOnly(const Expr *Argument) {
  const QualType Type = Argument->getType();
  if (Argument->isGLValue())
    return Type.isConstQualified();
  return Type->isPointerType() && Type->getPointeeType().isConstQualified();
}

/// Equal arguments give equal results, unless threads can tell the calls apart.
static Symbol callSymbol(Frame &F, const Expr *Call, const FunctionDecl *Callee,
                         const Arguments &Args) {
  const CallGraph::Node *Node =
      Callee ? F.Callees.graph().find(Callee) : nullptr;
  Symbol Id = Node && !Node->IsRelevant && !Node->Synchronises && !Node->HasAsm
                  ? symbol(Callee)
                  : symbol(Call, Callee);
  for (const Typed &Content : Args.Contents)
    Id = symbol(Id, Content.V.Id,
                Content.V.Address ? F.version(*Content.V.Address) : 0);
  return Id;
}

static Value callUnseen(Frame &F, const Expr *Call, const FunctionDecl *Callee,
                        const Arguments &Args, Symbol Id) {
  const CallGraph::Node *Node =
      Callee ? F.Callees.graph().find(Callee) : nullptr;
  // The toolkit declares its built-in functions alone, and we know its
  // barriers.
  const bool MaySynchronise = !Node || Node->IsRelevant || Node->Synchronises ||
                              (!Callee->hasBody() && !isToolkitBuiltin(Callee));
  Order Ordering = Order::Relaxed;
  bool ReachesMemory = !Callee || F.Words.isUserCode(Callee);
  Symbol Operands = 0;
  for (const auto &[Passed, Content] : llvm::zip(Args.Passed, Args.Contents)) {
    ReachesMemory |= Passed.Address || !Passed.Members.empty();
    Operands = F.Table.pair(Operands, Content.V.Id);
    F.escape(Passed, Content.Source && isReadOnly(Content.Source));
    // What is not seen may be what gives the order.
    if (Content.V.IsOrder) {
      Ordering = Order::SeqCst;
      ReachesMemory = true;
    }
  }
  if (MaySynchronise || Ordering != Order::Relaxed)
    synchronise(F, Event::Opaque, Call, Ordering, Scope::System);
  else if (ReachesMemory)
    F.record({Event::Opaque, Call});
  const bool IsPure = !ReachesMemory && !MaySynchronise && Operands;
  return F.derive(areMagnitudes(Args.Contents) ? Value::unseen(Id)
                                               : Value::unknown(Id),
                  IsPure ? Term::pure({Operands}, symbol(Callee))
                         : Term(Term::Opaque, {Operands}));
}

Value invoke(Frame &F, const Expr *Call, const FunctionDecl *Callee,
             Arguments Args) {
  const Symbol Id = callSymbol(F, Call, Callee, Args);
  for (Value &Passed : Args.Passed)
    if (Passed.Address)
      Passed = F.complete(Passed, F.Words.context().VoidPtrTy);
  std::optional<Outcome> Done =
      Callee ? F.Callees.call(Callee, Args.Passed, F, F.Now, Id) : std::nullopt;

  const bool MayInspect =
      Done ? Done->Callee->InspectsAddresses && Done->Callee->Effects.empty()
           : Call->getType()->isBooleanType();
  for (const Typed &Content : Args.Contents) {
    if (MayInspect && Content.V.Address) {
      F.Inspected.insert(Content.V.Address->Cell);
      F.Out.InspectsAddresses = true;
    }
  }
  if (!Done)
    return callUnseen(F, Call, Callee, Args, Id);

  const Summary &Inner = *Done->Callee;
  // Values that pass between threads, or through a library, are hard to follow.
  if ((Inner.HasBarrier || !F.Words.isUserCode(Callee)) &&
      (Done->Result.Sign & Positive) && areMagnitudes(Args.Contents))
    Done->Result.inheritDoubt(Unseen);
  if (F.Callees.graph().find(Callee)->Synchronises)
    F.meetOthers(Call);
  if (Inner.Writes)
    for (const Symbol Input : Done->Bound.Inputs)
      F.touch(pointerTo({}, Input), Id);
  if (Inner.HasEvents) {
    Event E(Event::Call, Call);
    E.Callee = &Inner;
    E.Bound = std::move(Done->Bound);
    E.Unmet = unmetOrder(F, Inner, std::move(Args));
    F.record(std::move(E));
  }
  if (Inner.NeverReturns)
    F.Now = State::unreachable();
  return Done->Result;
}

/// A kernel is given the tensor maps of its launch and nothing else: the host's
/// other arguments are not constants to the device compiler.
static void launch(Frame &F, const CallExpr *Call, const Arguments &Args) {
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
    const Value Pointee =
        Argument.V.Address ? F.Now.read(*Argument.V.Address).value_or(Value())
                           : Value();
    if (Pointee.TensorType != Scalar::Unknown) {
      Passed.back().Address = pointerTo({}, Id);
      Device.setCell(Id, OnlyMaps(Pointee, OnlyMaps));
    }
  }
  if (const std::optional<Outcome> Done =
          Kernel ? F.Callees.call(Kernel, Passed, F, Device, symbol(Call))
                 : std::nullopt) {
    Event E(Event::Launch, Call);
    E.Callee = Done->Callee;
    F.record(std::move(E));
  }
}

/// The function that \p Call runs; null if the object's class is not known.
static const FunctionDecl *target(const CallExpr *Call, const Arguments &Args) {
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Call->getDirectCallee());
  const auto *Member = dyn_cast<MemberExpr>(Call->getCallee()->IgnoreParens());
  if (!Method || !Method->isVirtual() || (Member && Member->hasQualifier()))
    return Call->getDirectCallee();
  if (const std::optional<Pointer> &Object = Args.Passed.front().Address;
      Object && Object->IsSingle && !Object->Declared.isNull())
    if (const CXXRecordDecl *Class = Object->Declared->getAsCXXRecordDecl())
      return Method->getCorrespondingMethodInClass(Class);
  return Method->getDevirtualizedMethod(Args.Contents.front().Source, false);
}

Value computeCall(Frame &F, const CallExpr *Call) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Callee && Callee->isConstexpr() && !Call->isGLValue())
    if (std::optional<Value> Constant = fold(F, Call))
      return *Constant;

  Arguments Args;
  const auto *Method = dyn_cast_or_null<CXXMethodDecl>(Callee);
  Args.HasObject = Method && Method->isImplicitObjectMemberFunction();
  if (const auto *Member = dyn_cast<CXXMemberCallExpr>(Call))
    addArgument(F, Args, Member->getImplicitObjectArgument());
  for (const Expr *Argument : Call->arguments())
    addArgument(F, Args, Argument);

  if (encodesTensorMap(Call)) {
    Value Map = Value::unknown(symbol(Call));
    const std::optional<int64_t> Type = Args.Passed[1].constant();
    Map.TensorType = Type ? tensorMapType(*Type) : Scalar::Unknown;
    Map.TensorTypeArgument = Call->getArg(1);
    F.store(Args.Passed[0], Map, F.Words.context().VoidTy);
    return Value::unknown(symbol(Call, "status"));
  }
  if (isa<CUDAKernelCallExpr>(Call)) {
    launch(F, Call, Args);
    return {};
  }
  if (!Callee || (Args.HasObject && Args.Passed.empty()))
    return invoke(F, Call, nullptr, std::move(Args));
  if (const std::optional<Api> Shape = F.Words.primitive(Callee))
    return callPrimitive(F, Call, *Shape, Args);
  if (std::optional<Value> Known = callKnown(F, Call, Args))
    return *Known;

  // A template converts the value itself, as silently as the compiler would.
  if (const std::optional<Api> Shape = F.Words.api(Callee);
      Shape && !Shape->IsBulk && Args.Contents.size() > 1 &&
      F.Words.payload(Call->getArg(0)->getType()).isInteger()) {
    const Typed &Operand = Args.Contents[1];
    Args.Passed[1].IsTruncated |= Operand.Type.isFloating() &&
                                  Operand.Type.Lanes == 1 && !Operand.V.IsWhole;
  }
  Callee = target(Call, Args);
  return invoke(F, Call, Callee, std::move(Args));
}

static void invokeOn(Frame &F, const Value &Object, const Expr *Call,
                     const CXXMethodDecl *Method, Arguments Args) {
  Args.Passed.insert(Args.Passed.begin(), Object);
  Args.Contents.insert(Args.Contents.begin(), Typed{Object, {}});
  invoke(F, Call, Method, std::move(Args));
}

Value computeConstruct(Frame &F, const CXXConstructExpr *Construct) {
  const CXXConstructorDecl *Constructor = Construct->getConstructor();
  const QualType Type = Construct->getType();
  const Element Own = F.Words.element(Type);
  Arguments Args;
  for (const Expr *Argument : Construct->arguments())
    addArgument(F, Args, Argument);

  Value Empty = Value::undefined(symbol(Construct));
  if (!Construct->requiresZeroInitialization())
    Empty.Padded = paddedRecord(Type, F.Words);
  const std::optional<AtomicClass> Atomic = atomicClass(Type);
  if (Constructor->isCopyOrMoveConstructor() &&
      (Constructor->isTrivial() || Own.isKnown() || Atomic))
    return F.load(Args.Passed.front(), Construct->getArg(0)->getType(),
                  Construct);
  if (Atomic && Atomic->IsReference && !Args.Passed.empty())
    return Args.Passed.front();
  if (Constructor->isTrivial())
    return Construct->requiresZeroInitialization()
               ? Value::unknown(symbol(Construct))
               : Empty;
  if (Own.isKnown() && Args.Contents.size() == 1 &&
      Args.Contents.front().Type.isKnown())
    return convert(F, Args.Contents.front(), Own);
  if (Own.isKnown() || Atomic || Type->isArrayType())
    return Value::unknown(symbol(Construct));

  const Value Place = F.temporary(Construct, Empty);
  invokeOn(F, Place, Construct, Constructor, std::move(Args));
  return F.load(Place, Type);
}

void destroy(Frame &F, const Value &Place, QualType Type, const Expr *Made) {
  forEachDestructor(Type, [&](const CXXDestructorDecl *Destructor,
                              ArrayRef<const FieldDecl *> Path) {
    Value Part = Place;
    for (const FieldDecl *Field : Path)
      Part = F.member(Part, Field);
    if (F.Now.isReachable())
      invokeOn(F, Part, Made, Destructor, {});
  });
}

} // namespace tl_atomic
