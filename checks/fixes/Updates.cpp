//===- Updates.cpp - Fixes that make an update happen once ----------------===//

#include "fixes/Updates.h"
#include "analysis/Walk.h"
#include "fixes/Editor.h"
#include "fixes/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"

using namespace clang;

namespace tl_atomic {

namespace {

struct Update {
  Operation Op = Operation::Add;
  const Expr *Cell = nullptr;
  /// Null for one.
  const Expr *Operand = nullptr;
  /// The expression that the atomic stands for, and whether it is the old
  /// value.
  const Stmt *Whole = nullptr;
  bool GivesOld = false;
};

} // namespace

static bool areSame(const Expr *A, const Expr *B, const ASTContext &Context) {
  llvm::FoldingSetNodeID First, Second;
  A->IgnoreParenImpCasts()->Profile(First, Context, true);
  B->IgnoreParenImpCasts()->Profile(Second, Context, true);
  return First == Second &&
         !A->HasSideEffects(Context, /*IncludePossibleEffects=*/false);
}

static std::optional<Operation> operationOf(BinaryOperatorKind Op) {
  static constexpr std::pair<BinaryOperatorKind, Operation> Known[] = {
      {BO_Add, Operation::Add},
      {BO_Sub, Operation::Sub},
      {BO_And, Operation::And},
      {BO_Or, Operation::Or},
      {BO_Xor, Operation::Xor}};
  for (const auto &[Written, Meant] : Known)
    if (Op == Written)
      return Meant;
  return std::nullopt;
}

/// For "if (v < x) x = v", whose store is \p Stored.
static std::optional<Update> readExtreme(Update Stored, const Statements &Code,
                                         const ASTContext &Context) {
  const Stmt *Body = Code.around(Stored.Whole);
  if (const auto *List =
          dyn_cast_or_null<CompoundStmt>(Body ? Code.parent(Body) : nullptr);
      List && List->size() == 1)
    Body = List;
  const auto *Branch =
      dyn_cast_or_null<IfStmt>(Body ? Code.parent(Body) : nullptr);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Branch && !Branch->getElse() ? Branch->getCond()->IgnoreParenImpCasts()
                                   : nullptr);
  if (!Test || !Test->isRelationalOp())
    return std::nullopt;
  const bool IsLeft = areSame(Test->getLHS(), Stored.Operand, Context);
  const Expr *Old =
      (IsLeft ? Test->getRHS() : Test->getLHS())->IgnoreParenImpCasts();
  if (const auto *Load = dyn_cast<CXXMemberCallExpr>(Old);
      Load && isa<CallExpr>(Stored.Whole))
    Old = Load->getImplicitObjectArgument();
  if (!areSame(Old, Stored.Cell, Context) ||
      (!IsLeft && !areSame(Test->getRHS(), Stored.Operand, Context)))
    return std::nullopt;
  Stored.Op = llvm::is_contained({BO_LT, BO_LE}, Test->getOpcode()) == IsLeft
                  ? Operation::Min
                  : Operation::Max;
  return Stored;
}

/// For a store of Operand that is computed from the cell.
static std::optional<Update> readStore(const Update &Stored,
                                       const Statements &Code,
                                       const ASTContext &Context) {
  const Expr *Computed = Stored.Operand->IgnoreParenImpCasts();
  std::optional<Operation> Op;
  SmallVector<const Expr *, 2> Sides;
  if (const auto *Binary = dyn_cast<BinaryOperator>(Computed)) {
    Op = operationOf(Binary->getOpcode());
    Sides = {Binary->getLHS(), Binary->getRHS()};
  } else if (const auto *Call = dyn_cast<CallExpr>(Computed);
             Call && Call->getNumArgs() == 2) {
    const StringRef Name = simpleName(Call->getDirectCallee());
    Op = Name == "min" || Name == "max" ? parseOperation(Name) : std::nullopt;
    Sides = {Call->getArg(0), Call->getArg(1)};
  }
  for (const auto &[Index, Side] : llvm::enumerate(Sides)) {
    const Expr *Old = Side->IgnoreParenImpCasts();
    if (const auto *Load = dyn_cast<CXXMemberCallExpr>(Old);
        Load && isa<CallExpr>(Stored.Whole))
      Old = Load->getImplicitObjectArgument();
    if (Op && (Index == 0 || Op != Operation::Sub) &&
        areSame(Old, Stored.Cell, Context))
      return Update{*Op, Stored.Cell, Sides[1 - Index], Stored.Whole};
  }
  return readExtreme(Stored, Code, Context);
}

static std::optional<Update> readUpdate(const Stmt *Node,
                                        const Statements &Code,
                                        const ASTContext &Context) {
  if (const auto *Step = dyn_cast<UnaryOperator>(Node))
    return Update{Step->isIncrementOp() ? Operation::Add : Operation::Sub,
                  Step->getSubExpr(), nullptr, Node, Step->isPostfix()};
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Node);
      Call && Call->getNumArgs() > 0)
    return readStore(
        {{}, Call->getImplicitObjectArgument(), Call->getArg(0), Node}, Code,
        Context);
  const auto *Assignment = dyn_cast<BinaryOperator>(Node);
  if (!Assignment)
    return std::nullopt;
  Update Stored{{}, Assignment->getLHS(), Assignment->getRHS(), Node};
  if (!Assignment->isCompoundAssignmentOp())
    return readStore(Stored, Code, Context);
  const std::optional<Operation> Op = operationOf(
      BinaryOperator::getOpForCompoundAssignment(Assignment->getOpcode()));
  Stored.Op = Op.value_or(Stored.Op);
  return Op ? std::optional(Stored) : std::nullopt;
}

std::optional<Fix> updateAtomically(const Party &Store, UnitFacts &Facts) {
  const Statements Code(Facts, Store.At->Function);
  const Stmt *Node = Store.At->Node;
  const std::optional<Update> Meant =
      Node == Store.Does->Node ? readUpdate(Node, Code, Facts.context())
                               : std::nullopt;
  if (!Meant || Store.At->Function->hasAttr<CUDAHostAttr>() ||
      (!Meant->GivesOld &&
       Facts.parents(Store.At->Function).isConsumedExpr(cast<Expr>(Node))))
    return std::nullopt;
  Editor Edit(Facts.words(), cast<Expr>(Node)->getExprLoc());
  const std::string Operand =
      Meant->Operand ? Edit.text(Meant->Operand->getSourceRange()) : "1";
  if (const auto *Call = dyn_cast<CXXMemberCallExpr>(Node)) {
    if (!Store.Does->Type.isInteger() && Meant->Op != Operation::Add)
      return std::nullopt;
    Edit.replace(Call->getExprLoc(), "fetch_" + name(Meant->Op).str());
    Edit.replace(Call->getArg(0)->getSourceRange(), Operand);
    return Edit.finish(false, "make it one atomic operation");
  }

  // Each instantiation must have the built-in.
  const auto HasBuiltin = [&](const Stmt *Twin) {
    const std::optional<Update> Other = readUpdate(Twin, Code, Facts.context());
    const QualType Type = (Other ? Other : Meant)->Cell->getType();
    const Element Cell = Facts.words().element(Type);
    const Since Available =
        builtinSupport(Api{Family::Builtin, Meant->Op}, Cell);
    return Other && Available && !Facts.target().lacks(*Available) &&
           !Type.isVolatileQualified() && Type->isArithmeticType() &&
           !Other->Cell->refersToBitField() &&
           (!Other->Operand || Cell.isFloating() ||
            Other->Operand->IgnoreImpCasts()->getType()->isIntegerType());
  };
  if (!HasBuiltin(Node))
    return std::nullopt;
  for (const Spellings::Twin &Each : Facts.spellings().twins(Node)) {
    if (!isa<UnaryOperator, BinaryOperator>(Each.Node) ||
        !HasBuiltin(Each.Node))
      return std::nullopt;
    Facts.noteFaulty(Each.Node);
  }
  const Expr *Cell = Meant->Cell->IgnoreParens();
  const auto *Star = dyn_cast<UnaryOperator>(Cell);
  const std::string Address =
      Star && Star->getOpcode() == UO_Deref
          ? Edit.text(Star->getSubExpr()->getSourceRange())
          : "&" + Edit.text(Cell->getSourceRange());
  const BuiltinName *Builtin =
      llvm::find_if(builtinNames(), [&](const BuiltinName &Each) {
        return Each.Op == Meant->Op;
      });
  Edit.replace(Node->getSourceRange(),
               Builtin->Name.str() + "(" + Address + ", " + Operand + ")");
  return Edit.finish(false, "use " + Builtin->Name.str());
}

std::optional<Fix> useResult(const Hazard &Race, UnitFacts &Facts) {
  const auto *Add = dyn_cast<CallExpr>(Race.Signal.At->Node);
  const auto *Read = dyn_cast<ImplicitCastExpr>(Race.Second.At->Node);
  const FunctionDecl *Function = Race.Signal.At->Function;
  if (!Add || !Read || Add != Race.Signal.Does->Node ||
      Race.Second.At->Function != Function ||
      Race.Signal.Does->Core->Via != Family::Builtin ||
      !Race.Signal.Does->performs(Operation::Add) ||
      Add->getArg(1)->HasSideEffects(Facts.context()))
    return std::nullopt;
  const Statements Code(Facts, Function);
  constexpr StringRef Name = "old_count";
  if (!isa_and_nonnull<CompoundStmt>(Code.parent(Add)) ||
      !Code.holds(Code.parent(Add), Read) ||
      Facts.context().Idents.find(Name) != Facts.context().Idents.end())
    return std::nullopt;
  Editor Edit(Facts.words(), Add->getExprLoc());
  Edit.insertBefore(Add->getBeginLoc(), "const auto " + Name.str() + " = ");
  const Expr *Step = Add->getArg(1)->IgnoreImpCasts();
  const std::string Added = Edit.text(Step->getSourceRange());
  Edit.replace(Read->getSourceRange(),
               "(" + Name.str() + " + " +
                   (isa<BinaryOperator, ConditionalOperator>(Step)
                        ? "(" + Added + ")"
                        : Added) +
                   ")");
  Facts.noteChanged(Add);
  Facts.noteChanged(Read->getSubExpr());
  return Edit.finish(false, "use what the addition returns");
}

std::optional<Fix> electFirst(const Hazard &Race, UnitFacts &Facts) {
  // A helper may have other callers, so the call of a mere wrapper is guarded.
  const EventGraph::Place *At = Race.First.At;
  const bool IsWrapper =
      At->Caller && isa<CompoundStmt>(At->Function->getBody()) &&
      cast<CompoundStmt>(At->Function->getBody())->size() == 1;
  if (IsWrapper)
    At = At->Caller;
  const Statements Code(Facts, At->Function);
  const auto *Statement = dyn_cast_or_null<Expr>(Code.around(At->Node));
  // A shuffle in its arguments needs all lanes.
  bool Calls = false;
  walk(At->Node, [&](const Stmt *S) {
    const auto *Call = dyn_cast<CallExpr>(S);
    const CallGraph::Node *Callee =
        Call && Call->getDirectCallee()
            ? Facts.calls().find(Call->getDirectCallee())
            : nullptr;
    return !(Calls |= Callee && Callee->Synchronises);
  });
  if (!Statement || Statement->IgnoreImplicit() != At->Node || Calls)
    return std::nullopt;
  const bool IsWarp = Race.Needed == Scope::Warp;
  return rate(
      Code.guard(Statement,
                 IsWarp ? "threadIdx.x % warpSize == 0"
                        : "threadIdx.x + threadIdx.y + threadIdx.z == 0"),
      false,
      IsWarp ? "leave it to the first lane" : "leave it to the first thread");
}

} // namespace tl_atomic
