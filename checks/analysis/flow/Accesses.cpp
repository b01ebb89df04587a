//===- Accesses.cpp - Records built-ins and PTX as accesses ---------------===//

#include "analysis/flow/Interpreter.h"
#include "analysis/flow/Pointers.h"
#include "model/PtxDefect.h"
#include "clang/AST/DeclTemplate.h"
#include <set>

using namespace clang;

namespace tl_atomic {

void Interpreter::record(const Stmt *Node, Event E) {
  for (Effect &Reached : E.Effects) {
    if (!Reached.Anchor && IsUserCode) {
      Reached.Anchor = Node;
      Reached.AnchorFunction = Function;
    }
  }
  Trace.push_back(Node);
  // In a loop the last round counts: it knows only what holds in every one.
  Out.Events[Node] = std::move(E);
}

void Interpreter::recordFence(const Stmt *Node, Order Strength) {
  record(Node, {{}, Strength});
}

Effect Interpreter::perform(const Stmt *Node, Access A) {
  A.Node = Node;
  const auto *Call = dyn_cast<Expr>(Node);
  A.Loc = Call ? Call->getExprLoc() : Node->getBeginLoc();

  if (A.Op != Operation::Load && Now.cell(A.Destination.Cell)) {
    Value Stored = Value::unknown(symbol(Node, "stored"));
    Stored.Meaning = A.Operand.Meaning;
    if (A.Op == Operation::Add || isMinMax(A.Op) || isTransfer(A.Op))
      Stored.Sign = isWithin(A.Operand.Sign, SignClear) ? SignClear : AnySign;
    Pointer Weak = A.Destination;
    Weak.IsElement = true;
    Now.write(Weak, Stored, Stored.Id);
  }
  Effect E;
  E.Core = Callees.keep(std::move(A));
  return E;
}

Value remoteAddress(Symbol Id, const Value &Own) {
  Value V = Value::unknown(Id);
  V.Address = pointerTo({}, Id, nullptr);
  V.Address->Spaces = Remote;
  if (Own.Address)
    V.Address->Offset = Own.Address->Offset;
  return V;
}

static std::optional<Order> orderOf(const Value &V) {
  const std::optional<int64_t> Number = V.constant();
  return Number ? toOrder(*Number) : std::nullopt;
}

/// The N of "store_add<N>".
static uint8_t runtimeLanes(const FunctionDecl *Callee) {
  const TemplateArgumentList *Args = Callee->getTemplateSpecializationArgs();
  if (!Args || Args->size() == 0 ||
      Args->get(0).getKind() != TemplateArgument::Integral)
    return 1;
  return std::clamp<uint64_t>(Args->get(0).getAsIntegral().getLimitedValue(), 1,
                              8);
}

Value Interpreter::callPrimitive(const CallExpr *Call, const Api &Shape,
                                 const Arguments &Args) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  Value Result = Value::unknown(symbol(Call));
  if (Args.Passed.empty())
    return Result;
  Value Place = Args.Passed.front();
  QualType Cell = Call->getNumArgs() > 0
                      ? Call->getArg(0)->getType()->getPointeeType()
                      : QualType();
  const auto Content = [&](const Value &V) {
    return V.Address ? Now.read(*V.Address).value_or(Value()) : Value();
  };
  Access A;
  if (Shape.From == Family::AtomicRef) {
    const QualType Object =
        Args.Contents.front().Source->IgnoreImpCasts()->getType();
    const std::optional<AtomicClass> Class = atomicClass(
        Object->isPointerType() ? Object->getPointeeType() : Object);
    if (!Class) {
      // Inside libcu++'s own classes, which are taken to be right.
      recordFence(Call, Order::SeqCst);
      return Result;
    }
    Cell = Class->Value;
    if (Class->IsReference)
      Place = Content(Place);
    else if (Place.Address && !Words.element(Place.Address->Object).isKnown())
      Place.Address->Declared = Place.Address->Object = Cell;
    // Unlike cuda::atomic, a reference has no lock to fall back on.
    if (Class->IsReference && Words.sizeOf(Cell) == 16)
      A.Available = wideBuiltinSupport(Shape.Op).value_or(AnyArch);
    A.Ordering = Order::SeqCst;
  } else {
    A.Available = Words.support(Callee, Shape, Cell);
  }

  A.Name = Callee->getNameAsString();
  A.Via = Shape.From;
  A.Op = Shape.Op;
  A.Type = Words.element(Cell);
  if (Place.Address)
    A.Destination = *complete(Place, Words.context().VoidPtrTy).Address;
  if (Shape.Op != Operation::Load && Shape.operands() > 0 &&
      Shape.operands() < Args.Contents.size())
    A.Operand = Args.Contents[Shape.operands()].V;
  if (Shape.From == Family::NvAtomic) {
    const auto OrderIn = [&](const Expr *E) {
      const std::optional<uint64_t> Number = constantOf(E, Words.context());
      return Number ? toOrder(*Number) : std::nullopt;
    };
    const NvControls Controls = nvControls(Call, Shape);
    A.Ordering = OrderIn(Controls.Ordering);
    A.FailureOrdering = OrderIn(Controls.FailureOrdering);
    if (Shape.Passes == Form::Generic)
      A.Operand = Content(A.Operand);
    // The old value comes back through the pointer that follows the operands.
    if (Shape.Passes == Form::Generic && Shape.Op != Operation::Store &&
        Shape.Op != Operation::CompareSwap)
      store(Args.Passed[Shape.operands() + 1], Result, Cell);
  } else if (Shape.From == Family::Runtime) {
    // The runtime converts by value, so it cannot misread its operand.
    A.Type.Lanes *= runtimeLanes(Callee);
    if (Args.Contents.size() < 2 || !Args.Contents[1].Type.sameLayout(A.Type))
      A.Operand = Value();
  }

  bool IsFirstOrder = true;
  for (const Typed &Argument : Args.Contents)
    if (isOrderType(Argument.Source->getType()))
      (std::exchange(IsFirstOrder, false) ? A.Ordering : A.FailureOrdering) =
          orderOf(Argument.V);

  if (Shape.Op == Operation::CompareSwap && Args.Passed.size() > 1) {
    Value Observed = Value::unknown(symbol(Call, "observed"));
    Observed.IsObserved = true;
    if (Shape.From == Family::NvAtomic)
      store(Args.Passed[1], Observed, Cell);
    else if (Args.Contents[1].Source->isGLValue() &&
             Call->getType()->isBooleanType())
      store(Args.Passed[1], Observed, Args.Contents[1].Source->getType());
    else
      Result = Observed;
  }
  record(Call, {{perform(Call, std::move(A))}});
  return Result;
}

Access Interpreter::instruction(const PtxInstruction &I,
                                ArrayRef<Value> Operands) {
  const auto At = [&](std::optional<unsigned> Index) {
    return Index && *Index < Operands.size() ? Operands[*Index] : Value();
  };
  const auto Content = [&](const Value &V) {
    return V.Address ? Now.read(*V.Address).value_or(Value()) : Value();
  };
  Access A;
  A.Name = I.Mnemonic;
  A.Via = Family::Ptx;
  A.Instruction = I;
  A.Op = I.Op;
  A.Type = I.Type;
  A.Available = ptxSupport(I);
  A.Ordering = I.Semantics.value_or(Order::Relaxed);
  A.Operand = At(I.Operand);

  const Value Address = At(I.Address);
  if (I.Code == Opcode::BulkTensor) {
    A.Descriptor = Content(Address);
  } else if (Address.Address) {
    A.Destination = *Address.Address;
    A.Destination.Offset = llvm::KnownBits::add(
        A.Destination.Offset, Value::integer(I.Displacement).Bits);
    if (I.Displacement != 0)
      A.Destination.Object = {};
  }
  if (I.IsRemote)
    A.Destination.Spaces = Remote;
  if (A.isBulk()) {
    A.Tile = A.Operand.Address.value_or(Pointer());
    A.Operand = Content(A.Operand);
    A.Size = I.LiteralSize
                 ? Value::integer(static_cast<int64_t>(*I.LiteralSize))
                 : At(I.Size);
  }
  return A;
}

void Interpreter::execAsm(const GCCAsmStmt *Asm) {
  SmallVector<Value, 4> Places, Operands;
  for (const Expr *Output : Asm->outputs()) {
    Places.push_back(eval(Output));
    Operands.push_back(load(Places.back(), Output->getType()));
  }
  for (const Expr *Input : Asm->inputs())
    Operands.push_back(read(Input).V);

  const std::string Text = Asm->getAsmString();
  Event E;
  std::optional<unsigned> Observed;
  for (const PtxInstruction &I : readPtx(Text)) {
    // What is no atomic is an access only in order to be reported.
    if (!I.isAtomic() && !assembles(I, Words.target()))
      E.Effects.push_back(perform(Asm, instruction(I, Operands)));
    if (I.Code == Opcode::Fence) {
      const Order Strength = I.Semantics.value_or(Order::SeqCst);
      E.Fence = combine(E.Fence, Strength);
      for (Effect &Earlier : E.Effects)
        Earlier.FenceAfter = combine(Earlier.FenceAfter, Strength);
      continue;
    }
    if (!I.isAtomic())
      continue;
    E.Effects.push_back(perform(Asm, instruction(I, Operands)));
    E.Effects.back().FenceBefore = E.Fence;
    if (I.Op == Operation::CompareSwap)
      Observed = I.Result;
  }

  const bool IsAtomic = !E.Effects.empty();
  const bool ConvertsAddress = !IsAtomic && Places.size() == 1 &&
                               Operands.size() == 2 &&
                               StringRef(Text).contains("cvta.");
  if (IsAtomic || E.Fence != Order::Relaxed)
    record(Asm, std::move(E));
  if (!IsAtomic && !ConvertsAddress)
    for (const Value &Input : llvm::drop_begin(Operands, Places.size()))
      escape(Input, /*IsReadOnly=*/false);
  for (const auto &[Index, Place] : llvm::enumerate(Places)) {
    Value Result = Value::unknown(symbol(Asm, Index));
    Result.IsObserved = Observed == Index;
    if (ConvertsAddress)
      Result.Address = Operands.back().Address;
    // A register may hold anything, so it gets no meaning from its type.
    if (mappedOperand(Text) != Index)
      store(Place, Result, Words.context().VoidTy);
    else
      store(Place, remoteAddress(Result.Id, Value()),
            Asm->getOutputExpr(Index)->getType());
  }
}

void Interpreter::collectEffects() {
  for (auto &[Node, E] : Out.Events) {
    for (Effect &Reached : E.Effects)
      Reached.FenceBefore = combine(Reached.FenceBefore, Out.Fence);
    Out.Fence = combine(Out.Fence, E.Fence);
  }
  Order Later = Order::Relaxed;
  for (auto &[Node, E] : llvm::reverse(Out.Events)) {
    for (Effect &Reached : E.Effects)
      Reached.FenceAfter = combine(Reached.FenceAfter, Later);
    Later = combine(Later, E.Fence);
  }

  // Two ways to the same access count as one, or a diamond would double them.
  std::set<std::tuple<const Access *, const Stmt *, Order, Order, bool,
                      const Expr *>>
      Seen;
  for (const auto &[Node, E] : Out.Events)
    for (const Effect &Reached : E.Effects)
      if (Seen.emplace(Reached.Core, Reached.Anchor, Reached.FenceBefore,
                       Reached.FenceAfter, Reached.Unmet.has_value(),
                       Reached.EndlessTest)
              .second)
        Out.Effects.push_back(Reached);
}

} // namespace tl_atomic
