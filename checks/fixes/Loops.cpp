//===- Loops.cpp - Replaces a retry loop by its operation -----------------===//

#include "fixes/Loops.h"
#include "analysis/Uses.h"
#include "analysis/Walk.h"
#include "fixes/Editor.h"
#include "fixes/Rewrite.h"
#include "fixes/Statements.h"
#include "model/Hardware.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

static bool isRuntime(StringRef Name) {
  return Name.starts_with("tl_atomic::");
}

std::string replacementFor(const Emulation &Found, UnitFacts &Facts) {
  std::string Name =
      llvm::find_if(builtinNames(), [&](const BuiltinName &Each) {
        return Each.Op == Found.Op;
      })->Name.str();
  if (Found.Visibility != Scope::Device)
    Name += "_" + name(Found.Visibility).str();
  const Since Available = builtinSupport(
      Api{Family::Builtin, Found.Op, 1, Found.Visibility}, Found.Type);
  const FunctionDecl *Function = Found.Function;
  if (Available && !Facts.target().lacks(*Available) &&
      Found.Ordering == Order::Relaxed && Found.Visibility <= Scope::Block &&
      !isCasLoop(Family::Builtin, Found.Op, Found.Type, /*IsShared=*/false,
                 Facts.target()) &&
      !(Found.IsWholeFunction &&
        (Function->isTemplateInstantiation() || simpleName(Function) == Name ||
         Function->getParamDecl(0)
             ->getType()
             ->getPointeeType()
             .isVolatileQualified())))
    return Function->getDeclContext()->isTranslationUnit() ? Name : "::" + Name;
  return runtimeName(Found.Op,
                     Found.ReturnsOld ||
                         Facts.speedups()->traffic(Found.Entry).IsFenced);
}

static std::string callText(const Emulation &Found, StringRef Cell,
                            StringRef Operand, UnitFacts &Facts) {
  const std::string Name = replacementFor(Found, Facts);
  return (Name + "(" + Cell + ", " + Operand).str() +
         (isRuntime(Name) ? controlArguments(Found.Ordering, Found.Visibility,
                                             Found.Function)
                          : "") +
         ");";
}

/// Replaces \p Last, and keeps what follows it on its line.
static void replaceStatement(Editor &Edit, const Stmt *Last, StringRef Text) {
  const std::string Old = Edit.text(Last->getSourceRange());
  const bool OwnsEnd =
      !isa<Expr, ReturnStmt>(Last) &&
      (StringRef(Old).ends_with("}") || StringRef(Old).ends_with(";"));
  Edit.replace(Last->getSourceRange(), OwnsEnd ? Text : Text.drop_back());
}

static void replaceBody(const Emulation &Found, Editor &Edit,
                        UnitFacts &Facts) {
  const FunctionDecl *Function = Found.Function;
  const auto *Body = dyn_cast<CompoundStmt>(Function->getBody());
  if (!Body || Edit.spansDirective(Body->getSourceRange()))
    return Edit.giveUp();
  for (const Spellings::Twin &Each : Facts.spellings().twins(Body)) {
    const Emulation *Other = Facts.speedups()->emulationOf(Each.Function);
    if (!Each.Function->isDependentContext() &&
        (!Other || std::tie(Other->Op, Other->Ordering, Other->Visibility) !=
                       std::tie(Found.Op, Found.Ordering, Found.Visibility)))
      return Edit.giveUp();
  }
  const Stmt *Last = Body->body_back();
  if (Body->size() > 1)
    Edit.removeStatement(
        {Body->body_front()->getBeginLoc(), Body->body_end()[-2]->getEndLoc()});
  replaceStatement(Edit, Last,
                   (Found.ReturnsOld ? "return " : "") +
                       callText(Found, Function->getParamDecl(0)->getName(),
                                Function->getParamDecl(1)->getName(), Facts));
  Facts.noteChanged(Body);
}

/// The operand of the loop's one operation: beside the old value, and without
/// it.
static const Expr *operandIn(const Stmt *Loop, const CallExpr *Swap) {
  const auto Varies = [&](const Expr *E) {
    return refersTo(E, [&](const ValueDecl *D) {
      return !D->getType()->isArrayType() && variesIn(D, Loop);
    });
  };
  SmallVector<const Expr *, 2> Found;
  walk(Loop, [&](const Stmt *S) {
    SmallVector<const Expr *, 2> Sides;
    if (const auto *Binary = dyn_cast<BinaryOperator>(S);
        Binary && Binary->getOpcode() != BO_Assign)
      Sides = {Binary->getLHS(), Binary->getRHS()};
    if (const auto *Call = dyn_cast<CallExpr>(S); Call && Call != Swap)
      Sides.assign(Call->arg_begin(), Call->arg_end());
    if (Sides.size() == 2 && Varies(Sides[0]) != Varies(Sides[1]))
      Found.push_back(Sides[Varies(Sides[0])]);
    return true;
  });
  return Found.size() == 1 && !mayMutate(Found.front()) ? Found.front()
                                                        : nullptr;
}

/// What \p Word was cast from, through the variables of \p Before, if that
/// points to a \p Type.
static const Expr *cellOf(const Expr *Word, Element Type,
                          ArrayRef<const DeclStmt *> Before,
                          const Vocabulary &Words) {
  for (const Expr *E = Word->IgnoreParenImpCasts();;) {
    if (Words.payload(E->getType()).sameLayout(Type))
      return E;
    const auto *Name = dyn_cast<DeclRefExpr>(E);
    if (const auto *Cast = dyn_cast<ExplicitCastExpr>(E))
      E = Cast->getSubExprAsWritten()->IgnoreParenImpCasts();
    else if (Name &&
             llvm::any_of(Before,
                          [&](const DeclStmt *List) {
                            return llvm::is_contained(List->decls(),
                                                      Name->getDecl());
                          }) &&
             cast<VarDecl>(Name->getDecl())->getInit())
      E = cast<VarDecl>(Name->getDecl())->getInit()->IgnoreParenImpCasts();
    else
      return nullptr;
  }
}

static void replaceInline(const Emulation &Found, Editor &Edit,
                          UnitFacts &Facts) {
  const Statements Code(Facts, Found.Function);
  const Stmt *Loop = Found.Entry;
  while (Loop && !isa<DoStmt, WhileStmt, ForStmt>(Loop))
    Loop = Code.parent(Loop);
  const auto *Swap = dyn_cast<CallExpr>(Found.Entry);
  const auto *Block =
      dyn_cast_or_null<CompoundStmt>(Loop ? Code.parent(Loop) : nullptr);
  if (!Block || !Swap || isa<CXXMemberCallExpr>(Swap) ||
      Facts.spellings().twins(Loop).size() > 1 ||
      Edit.spansDirective(Loop->getSourceRange()))
    return Edit.giveUp();
  const ArrayRef<Stmt *> All(Block->body_begin(), Block->body_end());
  const size_t Place = llvm::find(All, Loop) - All.begin();
  SmallVector<const DeclStmt *> Before;
  for (const Stmt *S : llvm::reverse(All.take_front(Place))) {
    if (!isa<DeclStmt>(S) || mayMutate(S))
      break;
    Before.push_back(cast<DeclStmt>(S));
  }

  const Expr *Operand = operandIn(Loop, Swap);
  const Expr *Cell = cellOf(Swap->getArg(0), Found.Type, Before, Facts.words());
  const Element Given =
      Facts.words().element(Operand ? Operand->getType() : QualType());
  if (!Operand || !Cell || mayMutate(Cell) || !Given.sameLayout(Found.Type))
    return Edit.giveUp();

  // What the loop changes must end with it.
  SmallVector<const Stmt *> Kept{Cell, Operand};
  llvm::append_range(Kept, All.drop_front(Place + 1));
  const auto IsNeeded = [&](const Decl *D) {
    return !isa<VarDecl>(D) || llvm::any_of(Kept, [&](const Stmt *S) {
      return refersTo(S, cast<VarDecl>(D));
    });
  };
  if (refersTo(Loop, [&](const ValueDecl *D) {
        if (D->getType()->isArrayType() || !variesIn(D, Loop))
          return false;
        const bool IsOwn = contains(Block, [&](const Stmt *S) {
          const auto *List = dyn_cast<DeclStmt>(S);
          return List && llvm::is_contained(List->decls(), D);
        });
        return !IsOwn || D->getType()->isReferenceType() || IsNeeded(D);
      }))
    return Edit.giveUp();
  for (const DeclStmt *List : Before) {
    if (llvm::any_of(List->decls(), IsNeeded)) {
      Kept.push_back(List);
      continue;
    }
    Edit.removeStatement(List->getSourceRange());
    Facts.noteChanged(List);
  }
  replaceStatement(Edit, Loop,
                   callText(Found, Edit.text(Cell->getSourceRange()),
                            Edit.text(Operand->getSourceRange()), Facts));
  Facts.noteChanged(Loop);
}

Fix replaceLoop(const Emulation &Found, UnitFacts &Facts) {
  const SourceLocation Start = Found.Function->getBody()->getBeginLoc();
  Editor Edit(Facts.words(), Start);
  if (Edit.isInMacroDefinition())
    return Fix::withheld("the loop is in a macro's definition");
  if (Found.IsWholeFunction)
    replaceBody(Found, Edit, Facts);
  else
    replaceInline(Found, Edit, Facts);
  const std::string Name = replacementFor(Found, Facts);
  std::optional<Fix> Made = Edit.finish(/*IsSafe=*/true, "call " + Name);
  if (!Made)
    return Fix::withheld("other code or other instantiations need the loop");
  Made->NeedsRuntime = isRuntime(Name);
  Facts.noteDropped(Found.Function);
  if (Found.Type.isFloating() && isMinMax(Found.Op))
    Made->makeUnsafe("it may treat NaN and -0 differently");
  else if (Found.Type.Kind == Scalar::F32)
    Made->makeUnsafe("in global memory the instruction flushes subnormals");
  if (!Facts.context().getSourceManager().isInMainFile(Start) &&
      (Made->NeedsRuntime || Found.Function->isTemplateInstantiation()))
    Made->makeUnsafe("other files may use this code in other ways");
  return *Made;
}

} // namespace tl_atomic
