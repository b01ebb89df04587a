//===- Rewrite.cpp - The edits that retarget one instantiation ------------===//

#include "fixes/Rewrite.h"
#include "fixes/Editor.h"
#include "fixes/Peel.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ExprCXX.h"

using namespace clang;

namespace tl_atomic {

StringRef cudaPrefix(const FunctionDecl *Function) {
  const DeclarationName Cuda = &Function->getASTContext().Idents.get("cuda");
  const auto Declares = [&](const DeclContext *DC) {
    return DC->isNamespace() && !DC->lookup(Cuda).empty();
  };
  for (const DeclContext *DC = Function; DC; DC = DC->getParent())
    if (DC->isFileContext() &&
        (Declares(DC) || llvm::any_of(DC->using_directives(),
                                      [&](const UsingDirectiveDecl *Using) {
                                        return Declares(
                                            Using->getNominatedNamespace());
                                      })))
      return "::cuda::";
  return "cuda::";
}

std::pair<Element, Element> typesWithoutCasts(const CallSite &Site,
                                              const Vocabulary &Words) {
  if (Site.Args.size() <= Site.Shape->operands())
    return {};
  const Element Cell =
      Words.payload(peelPointer(Site.Args[0], Site, Words)->getType());
  return {Cell, Words.payload(peelValue(Site.Args[Site.Shape->operands()], Cell,
                                        Site, Words)
                                  ->getType())};
}

static bool isWholeLiteral(const Expr *E) {
  const auto *Literal = dyn_cast<FloatingLiteral>(E->IgnoreParens());
  return Literal && Literal->getValue().isInteger();
}

bool losesFraction(const CallSite &Site, const Vocabulary &Words) {
  if (Site.Destination.isNull() || Site.Operand.isNull())
    return false;
  const Element Given = Words.element(Site.Operand);
  return Words.element(Site.Destination).isInteger() && Given.isFloating() &&
         Given.Lanes == 1 && !isWholeLiteral(Site.Args[Site.Shape->operands()]);
}

namespace {

class Rewriter {
public:
  Rewriter(const CallSite &Site, Rewriting How, UnitFacts &Facts)
      : Site(Site), Shape(*Site.Shape), How(How), Facts(Facts),
        Words(Facts.words()), Edit(Words, Site.Loc),
        Cell(Words.element(Site.Destination)), Lanes(Shape.Lanes),
        Prefix(cudaPrefix(Site.Function)) {}

  std::optional<Fix> run();

private:
  bool removesCasts() const { return How.What == Casts::Remove; }
  bool movesPointer() const {
    return !removesCasts() && isTransfer(Shape.Op) &&
           Site.Destination->isPointerType();
  }
  std::string addressOf(const Expr *E);
  void passReferent();
  void uncastDestination();
  void passValue(const Expr *Written);
  void uncastResult();
  void passOrderAndScope();
  void passNvControls();

  const CallSite &Site;
  const Api &Shape;
  Rewriting How;
  UnitFacts &Facts;
  const Vocabulary &Words;
  Editor Edit;
  Element Cell;
  unsigned Lanes;
  std::string Prefix;
  bool IsSafe = true;
};

} // namespace

std::string Rewriter::addressOf(const Expr *E) {
  const auto *Load = dyn_cast<UnaryOperator>(E);
  if (Load && Load->getOpcode() == UO_Deref)
    return Edit.text(Load->getSubExpr()->getSourceRange());
  const std::string Text = Edit.text(E->getSourceRange());
  return isa<BinaryOperator, ConditionalOperator>(E) ? "&(" + Text + ")"
                                                     : "&" + Text;
}

/// Turns "Ref.fetch_add(V" into "fetch_add(&Referent, V".
void Rewriter::passReferent() {
  const Expr *Object = Site.Args.front();
  if (const Expr *Initialiser = stableInitialiser(Object, Site))
    Object = Initialiser;
  for (const Expr *Last = nullptr; Object != Last;) {
    Last = Object;
    Object = Object->IgnoreImplicit()->IgnoreParenCasts();
  }
  const auto *Construct = dyn_cast<CXXConstructExpr>(Object);
  // The runtime has neither host functions nor a failure order.
  if (!Construct || Construct->getNumArgs() != 1 ||
      atomicClass(Construct->getArg(0)->getType()) ||
      Site.Function->hasAttr<CUDAHostAttr>() || isHostOnly(Site.Function) ||
      Shape.Op == Operation::CompareSwap || Site.RightParen.isInvalid())
    return Edit.giveUp();
  const std::string Address = addressOf(asWritten(Construct->getArg(0)));
  if (Site.Args.size() > 1)
    Edit.wrap(Site.Args[1]->getSourceRange(), Address + ", ", "");
  else
    Edit.insertBefore(Site.RightParen, Address);
}

void Rewriter::uncastDestination() {
  const Expr *Written = Site.Args.front();
  const Expr *Pointer = peelPointer(Written, Site, Words);
  if (Pointer == Written)
    return;
  const Element Own = Words.payload(Pointer->getType());
  const ASTContext &Context = Words.context();
  const QualType Type = Pointer->getType();
  if ((Type->isArrayType() ? Context.getBaseElementType(Type)
                           : Type->getPointeeType())
          .isConstQualified())
    return Edit.giveUp();
  // A vector over an array of scalars becomes as many lanes of them.
  if (Own.Lanes == 1)
    Lanes *= Cell.Lanes;
  Cell = Own;
  Edit.replace(Written->getSourceRange(), Edit.text(Pointer->getSourceRange()));
}

void Rewriter::passValue(const Expr *Written) {
  const Expr *E =
      removesCasts() ? peelValue(Written, Cell, Site, Words) : Written;
  const QualType Type = E->getType();
  if (movesPointer()) {
    if (!Type->isNullPtrType() &&
        !Words.context().hasSameUnqualifiedType(Type, Site.Destination))
      Edit.giveUp();
    return;
  }
  const bool IsIndirect = Type->isPointerType() || Type->isArrayType();
  const Element Given = Words.payload(Type);
  if (!Given.isKnown() || isa<InitListExpr>(E) ||
      (Given.isFloating() && isBitwise(Shape.Op)))
    return Edit.giveUp();

  const unsigned Wanted = Lanes * Cell.Lanes;
  // TileLang carries 16-bit floats in unsigned vectors.
  if (!IsIndirect && Lanes > 1 && Cell.isFloating() && Cell.laneBits() == 16 &&
      Given.Kind == Scalar::U32 && Given.bits() == Wanted * 16 && E == Written)
    return Edit.wrap(E->getSourceRange(),
                     "tl_atomic::unpack<" +
                         Site.Destination.getUnqualifiedType().getAsString(
                             Words.context().getPrintingPolicy()) +
                         ">(",
                     ")");

  const bool IsLoaded = IsIndirect && Wanted == 1 && E != Written;
  if (Given.Spelled == Spelling::Configured ||
      (Given.Spelled == Spelling::Complex) !=
          (Cell.Spelled == Spelling::Complex) ||
      (IsIndirect ? Given.Lanes != 1 || (Lanes == 1 && !IsLoaded)
                  : Given.Lanes != Wanted))
    return Edit.giveUp();
  if (How.Truncates)
    return Edit.wrap(E->getSourceRange(), "tl_atomic::truncated(", ")");
  // The runtime rounds where C++ truncates.
  IsSafe &= !Given.isFloating() || !Cell.isInteger() || isWholeLiteral(E);
  if (E == Written)
    return;
  const std::string Text = Edit.text(E->getSourceRange());
  Edit.replace(Written->getSourceRange(), IsLoaded ? "*(" + Text + ")" : Text);
}

/// Whether \p S, in \p Function, gives a variable or the result its type.
static bool deducesType(const Stmt *S, const FunctionDecl *Function) {
  if (isa_and_nonnull<ReturnStmt>(S))
    return Function->getDeclaredReturnType()->getContainedAutoType();
  const auto *Declaration = dyn_cast_or_null<DeclStmt>(S);
  return Declaration && llvm::any_of(Declaration->decls(), [](const Decl *D) {
           const auto *Variable = dyn_cast<VarDecl>(D);
           return Variable && Variable->getType()->getContainedAutoType();
         });
}

/// The result now has the object's type, so a bit cast back to that must go.
void Rewriter::uncastResult() {
  const Element Old = Words.element(Site.Destination);
  if (!Site.IsResultUsed || Old.Kind == Cell.Kind)
    return;
  const Stmt *Parent = Facts.parent(Site, Site.Node);
  if (Old.isInteger() && Cell.isInteger()) {
    // What has a deduced type must keep it, and its uses their meaning.
    if (deducesType(Parent, Site.Function))
      Edit.wrap(Site.Node->getSourceRange(),
                "static_cast<" +
                    Site.Destination.getUnqualifiedType().getAsString(
                        Words.context().getPrintingPolicy()) +
                    ">(",
                ")");
    return;
  }
  if (!bitCastOperand(Parent) ||
      !Words.element(cast<Expr>(Parent)->getType()).sameLayout(Cell))
    return Edit.giveUp();
  Edit.replace(cast<CallExpr>(Parent)->getCallee()->getSourceRange(), "");
}

/// Replaces nvcc's constants for the order and the scope with libcu++'s.
void Rewriter::passNvControls() {
  const ArrayRef<const Expr *> Controls = ArrayRef(Site.Args).drop_front(
      std::min<size_t>(Site.Args.size(), Shape.operands() + 1));
  // Anything else may have another value in another configuration.
  const auto ValueOf = [&](const Expr *E) -> std::optional<uint64_t> {
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (!Name || !simpleName(Name->getDecl()).starts_with("__NV_"))
      return std::nullopt;
    return constantOf(E, Words.context());
  };
  if (Controls.empty() || !llvm::all_of(Controls, ValueOf))
    return Edit.giveUp();
  const std::optional<Order> Ordering =
      toOrder(ValueOf(Controls.front()).value_or(0));
  const std::optional<Scope> Visibility =
      Controls.size() > 1 ? toNvScope(ValueOf(Controls.back()).value_or(0))
                          : Scope::System;
  // libcu++ has no name for the scope of a cluster.
  if (!Ordering || !Visibility || Visibility == Scope::Cluster)
    return Edit.giveUp();
  Edit.replace(Controls.front()->getSourceRange(),
               Prefix + "memory_order_" + name(*Ordering).str());
  const std::string Named = Prefix + "thread_scope_" + name(*Visibility).str();
  if (Controls.size() > 1)
    Edit.replace(Controls.back()->getSourceRange(), Named);
  else
    Edit.insertBefore(Site.RightParen, ", " + Named);
}

void Rewriter::passOrderAndScope() {
  if (Shape.From == Family::Runtime)
    return;
  if (Shape.From == Family::NvAtomic)
    return passNvControls();
  const auto Named = [&](Order O) {
    return Prefix + "memory_order_" + name(O).str();
  };
  std::string Appended;
  const Expr *Given = Site.orderArgument();
  if (!Given && Shape.From == Family::AtomicRef) {
    Appended = ", " + Named(Order::SeqCst);
  } else if (!Given && Shape.Visibility != Scope::Device) {
    Appended = ", " + Named(Order::Relaxed);
  } else if (Given && !isOrderType(Given->getType())) {
    const auto *Cast = dyn_cast<ExplicitCastExpr>(Given);
    const auto *Literal = dyn_cast<IntegerLiteral>(Given);
    const std::optional<Order> Number =
        Literal ? toOrder(Literal->getValue().getLimitedValue()) : std::nullopt;
    const Expr *Inner = Cast ? asWritten(Cast->getSubExprAsWritten()) : nullptr;
    if (Inner && isOrderType(Inner->getType()) &&
        StringRef(Edit.text(Inner->getSourceRange())).contains("cuda::"))
      Edit.replace(Given->getSourceRange(), Edit.text(Inner->getSourceRange()));
    else if (Number && Given->getBeginLoc().isFileID())
      Edit.replace(Given->getSourceRange(), Named(*Number));
    else
      Edit.wrap(Given->getSourceRange(),
                "static_cast<" + Prefix + "memory_order>(", ")");
  }
  if (Shape.Visibility != Scope::Device)
    Appended += ", " + Prefix + "thread_scope_" + name(Shape.Visibility).str();
  if (!Appended.empty())
    Edit.insertBefore(Site.RightParen, Appended);
}

std::optional<Fix> Rewriter::run() {
  const bool HasArgs = Site.Args.size() > Shape.operands();
  if (removesCasts()) {
    if (!HasArgs || Site.IsByReference)
      return std::nullopt;
    uncastDestination();
    uncastResult();
    IsSafe = Words.element(Site.Destination).Kind == Cell.Kind;
  } else if (Shape.From == Family::AtomicRef) {
    passReferent();
  } else if (Site.IsByReference && HasArgs) {
    Edit.replace(Site.Args.front()->getSourceRange(),
                 addressOf(Site.Args.front()));
  }
  if ((!runtimeSupports(Shape.Op, Cell) && !movesPointer()) ||
      (Lanes > 1 && (Shape.Op != Operation::Add || Cell.Lanes > 1)))
    return std::nullopt;

  for (unsigned I = 1; HasArgs && I <= Shape.operands(); ++I)
    passValue(Site.Args[I]);
  passOrderAndScope();
  const std::string Name = runtimeName(Shape.Op, How.ReadsCell, Lanes);
  Edit.replace(Site.CalleeRange, Name);

  std::optional<Fix> Result = Edit.finish(
      IsSafe, "call " + Name +
                  (removesCasts() ? " on the object's own type" : " instead"));
  if (Result)
    Result->NeedsRuntime = true;
  return Result;
}

std::optional<Fix> rewriteCall(const CallSite &Site, Rewriting How,
                               UnitFacts &Facts) {
  if (Site.Destination.isNull())
    return std::nullopt;
  return Rewriter(Site, How, Facts).run();
}

std::string controlArguments(Order Ordering, Scope Visibility,
                             const FunctionDecl *Function) {
  const std::string Next = (", " + cudaPrefix(Function)).str();
  const std::string Ordered = Next + "memory_order_" + name(Ordering).str();
  if (Visibility != Scope::Device)
    return Ordered + Next + "thread_scope_" + name(Visibility).str();
  return Ordering == Order::Relaxed ? "" : Ordered;
}

} // namespace tl_atomic
