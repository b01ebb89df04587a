//===- Accesses.cpp - Transfer of atomic functions ------------------------===//

#include "analysis/flow/Transfer.h"
#include "clang/AST/DeclTemplate.h"

using namespace clang;

namespace tl_atomic {

void synchronise(Frame &F, Event::Kind What, const Stmt *Node, Order Ordering,
                 Scope Visibility) {
  Event E(What, Node);
  E.Ordering = Ordering;
  E.Visibility = Visibility;
  F.record(std::move(E));
  if (What != Event::Fence)
    F.meetOthers(Node);
}

Value perform(Frame &F, const Stmt *Node, Access A, Symbol Address) {
  A.Node = Node;
  const auto *Call = dyn_cast<Expr>(Node);
  A.Loc = Call ? Call->getExprLoc() : Node->getBeginLoc();
  Value Old = F.derive(Value::unknown(symbol(Node, F.Events.size())),
                       {Term::Fetch, {Address}});
  Old.IsObserved = A.Op == Operation::CompareSwap;

  if (A.Op != Operation::Load)
    F.touch(A.Destination, Old.Id);
  if (A.Op != Operation::Load && F.Now.cell(A.Destination.Cell)) {
    Value Stored = Value::unknown(symbol(Node, "stored"));
    Stored.Meaning = A.Operand.Meaning;
    if ((A.Op == Operation::Add || isMinMax(A.Op) || isTransfer(A.Op)) &&
        isWithin(A.Operand.Sign, UnseenSign))
      Stored.Sign = A.Operand.Sign | SignClear;
    Pointer Weak = A.Destination;
    Weak.IsElement = true;
    F.Now.write(Weak, Stored, Stored.Id);
  }

  Event E(Event::Atomic, Node);
  E.Ordering = A.Ordering.value_or(Order::SeqCst);
  E.Visibility = A.Visibility;
  E.Object = A.Destination.Cell;
  E.Address = Address;
  E.Spaces = A.Destination.Spaces;
  E.Type = A.Type;
  E.Field = A.Destination.field();
  E.Size = A.Type.bits() / CHAR_BIT;
  E.Result = Old.Id;
  E.Expected = A.Expected.Id;
  E.Operand = A.Operand.Id;
  E.Core = F.Callees.keep(std::move(A));
  F.record(std::move(E));
  return Old;
}

Value contentOf(const Frame &F, const Value &Address) {
  return Address.Address ? F.Now.read(*Address.Address).value_or(Value())
                         : Value();
}

Value remoteAddress(Symbol Id, const Value &Own) {
  Value V = Value::unknown(Id);
  V.Address = pointerTo({}, Id);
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

static bool isScopeType(QualType Type) {
  const EnumDecl *Enum = Type->getAsEnumDecl();
  return Enum && outermostNamespace(Enum) == "cuda" &&
         simpleName(Enum) == "thread_scope";
}

static void readControls(Frame &F, const CallExpr *Call, const Api &Shape,
                         const Arguments &Args, Access &A) {
  if (Shape.From == Family::NvAtomic) {
    const auto Number = [&](const Expr *E) {
      return constantOf(E, F.Words.context()).value_or(~0ULL);
    };
    const NvControls Controls = nvControls(Call, Shape);
    A.Ordering = toOrder(Number(Controls.Ordering));
    A.FailureOrdering = toOrder(Number(Controls.FailureOrdering));
    A.Visibility =
        toNvScope(Number(Controls.Visibility)).value_or(Scope::System);
  }
  bool IsFirstOrder = true;
  for (const Typed &Argument : Args.Contents) {
    const QualType Type = Argument.Source->getType();
    if (isOrderType(Type))
      (std::exchange(IsFirstOrder, false) ? A.Ordering : A.FailureOrdering) =
          orderOf(Argument.V);
    else if (isScopeType(Type))
      A.Visibility = toScope(Argument.V.constant().value_or(0));
  }
}

static void readOperands(Frame &F, const CallExpr *Call, const Api &Shape,
                         const Arguments &Args, Access &A) {
  if (Shape.Op != Operation::Load && Shape.operands() > 0 &&
      Shape.operands() < Args.Contents.size())
    A.Operand = Args.Contents[Shape.operands()].V;
  if (Shape.Passes == Form::Generic)
    A.Operand = contentOf(F, A.Operand);
  if (Shape.Op == Operation::CompareSwap && Args.Contents.size() > 1)
    A.Expected = Shape.From == Family::NvAtomic ? contentOf(F, Args.Passed[1])
                                                : Args.Contents[1].V;
  if (Shape.From != Family::Runtime)
    return;
  // The runtime converts by value, so it cannot misread its operand.
  A.Type.Lanes *= runtimeLanes(Call->getDirectCallee());
  if (Args.Contents.size() < 2 || !Args.Contents[1].Type.sameLayout(A.Type))
    A.Operand = Value::unknown(A.Operand.Id);
}

Value callPrimitive(Frame &F, const CallExpr *Call, const Api &Shape,
                    const Arguments &Args) {
  const FunctionDecl *Callee = Call->getDirectCallee();
  if (Args.Passed.empty())
    return Value::unknown(symbol(Call));
  if (Shape.Passes == Form::Pairs && Args.Passed.size() > 2) {
    for (size_t I = 0; I + 1 < Args.Passed.size(); I += 2) {
      Arguments Pair;
      Pair.Passed = {Args.Passed[I], Args.Passed[I + 1]};
      Pair.Contents = {Args.Contents[I], Args.Contents[I + 1]};
      callPrimitive(F, Call, Shape, Pair);
    }
    return {};
  }
  Value Place = Args.Passed.front();
  const Expr *Destination = Args.Contents.front().Source;
  QualType Cell =
      Destination ? Destination->getType()->getPointeeType() : QualType();
  Access A;
  A.Visibility = Shape.Visibility;
  if (Shape.From == Family::AtomicRef) {
    const QualType Object =
        Args.Contents.front().Source->IgnoreImpCasts()->getType();
    const std::optional<AtomicClass> Class = atomicClass(
        Object->isPointerType() ? Object->getPointeeType() : Object);
    if (!Class) {
      // Inside libcu++'s own classes, which are taken to be right.
      synchronise(F, Event::Opaque, Call, Order::SeqCst, Scope::System);
      return Value::unknown(symbol(Call));
    }
    Cell = Class->Value;
    if (Class->IsReference)
      Place = contentOf(F, Place);
    else if (Place.Address && !F.Words.element(Place.Address->Object).isKnown())
      Place.Address->Declared = Place.Address->Object = Cell;
    // Unlike cuda::atomic, a reference has no lock to fall back on.
    if (Class->IsReference && F.Words.sizeOf(Cell) == 16)
      A.Available = wideBuiltinSupport(Shape.Op).value_or(AnyArch);
    A.Ordering = Order::SeqCst;
    A.Visibility = Class->Visibility;
  } else {
    A.Available = F.Words.support(Callee, Shape, Cell);
  }

  A.Name = Callee->getNameAsString();
  A.Via = Shape.From;
  A.Op = Shape.Op;
  A.Type = F.Words.element(Cell);
  if (Place.Address)
    A.Destination = F.complete(Place, F.Words.context().VoidPtrTy)
                        .Address.value_or(Pointer());
  readOperands(F, Call, Shape, Args, A);
  readControls(F, Call, Shape, Args, A);
  const Symbol Expected = A.Expected.Id;
  Value Old = perform(F, Call, std::move(A), Place.Id);

  if (Shape.Op == Operation::CompareSwap && Args.Passed.size() > 1 &&
      Call->getType()->isBooleanType()) {
    F.store(Args.Passed[1], Old, Cell);
    return F.derive(Value::unknown(symbol(Old.Id, BO_EQ)),
                    Term::binary(BO_EQ, Old.Id, Expected, {Scalar::U64}, Call));
  }
  // The old value comes back through the pointer that follows the operands.
  if (Shape.Passes == Form::Generic && Shape.Op != Operation::Store)
    F.store(Args.Passed[Shape.operands() + 1], Old, Cell);
  return Old;
}

} // namespace tl_atomic
