//===- Ordering.cpp - Fixes that order two threads ------------------------===//

#include "fixes/Ordering.h"
#include "analysis/Walk.h"
#include "fixes/Editor.h"
#include "fixes/Statements.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/StmtCXX.h"
#include "llvm/Support/Regex.h"

using namespace clang;

namespace tl_atomic {

StringRef fenceFor(Scope Among) {
  if (Among == Scope::System)
    return "__threadfence_system()";
  return Among == Scope::Device ? "__threadfence()" : "__threadfence_block()";
}

/// \p Text with the one scope that it names replaced; empty if it names none.
static std::string withScope(StringRef Text, Scope Wanted) {
  const bool IsSystem = Wanted == Scope::System;
  const std::pair<StringRef, std::string> Spellings[] = {
      {"thread_scope_(thread|block|device)",
       ("thread_scope_" + name(Wanted)).str()},
      {"__NV_THREAD_SCOPE_(THREAD|BLOCK|DEVICE)",
       "__NV_THREAD_SCOPE_" + name(Wanted).upper()},
      {"membar\\.(cta|gl)", IsSystem ? "membar.sys" : "membar.gl"},
      {"\\.(cta|gpu)", IsSystem ? ".sys" : ".gpu"}};
  for (const auto &[Pattern, New] : Spellings) {
    const llvm::Regex Old(Pattern);
    if (SmallVector<StringRef, 2> Found; Old.match(Text, &Found)) {
      const StringRef Rest(Found[0].end(), Text.end() - Found[0].end());
      return Old.match(Rest) ? "" : Old.sub(New, Text);
    }
  }
  return "";
}

/// The text that gives \p Call its scope: an argument, or its object's type.
static SourceRange scopeOf(const CallExpr *Call, bool &ChangesType) {
  for (const Expr *Argument : Call->arguments())
    if (const auto *Name =
            dyn_cast<DeclRefExpr>(Argument->IgnoreParenImpCasts());
        Name &&
        simpleName(Name->getDecl()).contains_insensitive("thread_scope_"))
      return Name->getSourceRange();
  const std::optional<CallParts> Parts = callParts(Call);
  const Expr *Object = Parts ? Parts->Object : nullptr;
  if (isa<CXXOperatorCallExpr>(Call))
    Object = Call->getArg(0);
  if (!Object)
    return {};
  Object = Object->IgnoreImplicit()->IgnoreParenImpCasts()->IgnoreImplicit();
  const TypeSourceInfo *Written = nullptr;
  if (const auto *Cast = dyn_cast<CXXFunctionalCastExpr>(Object))
    Written = Cast->getTypeInfoAsWritten();
  else if (const auto *Made = dyn_cast<CXXTemporaryObjectExpr>(Object))
    Written = Made->getTypeSourceInfo();
  else if (const auto *Named =
               dyn_cast_or_null<VarDecl>(Object->getReferencedDeclOfCallee());
           Named && Named->isLocalVarDecl() &&
           !Named->getType()->isReferenceType())
    Written = Named->getTypeSourceInfo();
  ChangesType = isa<DeclRefExpr, MemberExpr>(Object);
  return Written ? Written->getTypeLoc().getSourceRange() : SourceRange();
}

std::optional<Fix> widenScope(const Party &Narrow, Scope Wanted,
                              UnitFacts &Facts) {
  const Stmt *Node = Narrow.At->Node;
  const auto *Call = dyn_cast<CallExpr>(Node);
  const auto *Asm = dyn_cast<GCCAsmStmt>(Node);
  if (Node != Narrow.Does->Node || (!Call && !Asm))
    return std::nullopt;
  StringRef Name = Call ? simpleName(Call->getDirectCallee()) : "";
  const bool IsBuiltin =
      Name.starts_with("__threadfence") ||
      (Narrow.Does->Core && Narrow.Does->Core->Via == Family::Builtin);
  bool ChangesType = false;
  SourceRange Range;
  if (Asm)
    Range = Asm->getAsmStringExpr()->getSourceRange();
  else
    Range = IsBuiltin ? nameLoc(Call->getCallee()->IgnoreParenImpCasts())
                      : scopeOf(Call, ChangesType);
  if (Range.isInvalid())
    return std::nullopt;
  Editor Edit(Facts.words(), Range.getBegin());
  Name.consume_back("_block");
  const std::string Text =
      IsBuiltin ? (Name + (Wanted == Scope::System ? "_system" : "")).str()
                : withScope(Edit.text(Range), Wanted);
  if (Text.empty())
    return std::nullopt;
  Edit.replace(Range, Text);
  std::optional<Fix> Made =
      Edit.finish(true, ("give it " + name(Wanted) + " scope").str());
  if (Made && ChangesType) {
    Made->makeUnsafe("it changes the type of an object");
    Facts.noteChanged(Narrow.At->Function->getBody());
  }
  // Only the built-in fences exist for every type and scope.
  if (Made && (Narrow.At->Caller || Edit.isInMacroDefinition() ||
               !isKernel(Narrow.At->Function) ||
               (Wanted == Scope::System && Narrow.Does->Core &&
                Narrow.At->Function->isTemplateInstantiation())))
    Made->makeUnsafe("it changes the scope for other uses of this code too");
  Facts.noteChanged(Node);
  return Made;
}

std::optional<Fix> addRelease(const Hazard &Race, UnitFacts &Facts) {
  auto [Write, Signal] = meet(Race.First, Race.Signal);
  if (!Signal)
    return std::nullopt;
  // A destructor stands where its object is made.
  if (Facts.context().getSourceManager().isBeforeInTranslationUnit(
          Signal->Node->getEndLoc(), Write->Node->getBeginLoc())) {
    if (Signal == Race.Signal.At)
      return std::nullopt;
    Signal = Race.Signal.At;
  }
  const Statements Code(Facts, Signal->Function);
  const Stmt *Signals = Code.around(Signal->Node);
  // A loop that arrives in its condition needs the fence on each trip.
  if (Code.holds(Signals, Write->Node) ||
      (isa_and_present<WhileStmt, ForStmt, DoStmt>(Signals) &&
       Race.Signal.At == Race.Wait.At))
    return std::nullopt;
  return rate(Code.insertBefore(Signals, fenceFor(Race.Needed).str() + ";"),
              true, "add a fence");
}

std::optional<Fix> addAcquire(const Hazard &Race, UnitFacts &Facts) {
  const auto [Awaited, Use] = meet(Race.Wait, Race.Second);
  if (!Use)
    return std::nullopt;
  const Statements Code(Facts, Use->Function);
  const std::string Fence = fenceFor(Race.Needed).str() + ";";
  const Stmt *Waits = Code.around(Awaited->Node);
  return rate(
      isa_and_nonnull<Expr, DeclStmt, WhileStmt, DoStmt>(Waits) &&
              !Code.holds(Waits, Use->Node)
          ? Code.insertAfter(Waits, Fence)
          : Code.insertBefore(Code.without(Use->Node, Awaited->Node), Fence),
      true, "add a fence");
}

std::optional<Fix> addBarrier(const Party &Earlier, const Party &Later,
                              UnitFacts &Facts) {
  const auto [First, Second] = meet(Earlier, Later);
  if (!First)
    return std::nullopt;
  const Statements Code(Facts, First->Function);
  const Stmt *Before = Code.without(First->Node, Second->Node);
  if (!Before || !isa<CompoundStmt>(Code.parent(Before)))
    return std::nullopt;
  return rate(Code.insertAfter(Before, "__syncthreads();"), false,
              "add a barrier");
}

std::optional<Fix> readAsVolatile(const Party &Poll, UnitFacts &Facts) {
  const auto *Read = dyn_cast<Expr>(Poll.At->Node);
  if (Read != Poll.Does->Node || !Read || !Read->getType()->isScalarType())
    return std::nullopt;
  const Expr *Cell = Read->IgnoreParenImpCasts();
  const Expr *Pointer = nullptr;
  if (const auto *Call = dyn_cast<CallExpr>(Read))
    Pointer = Call->getArg(0);
  else if (const auto *Star = dyn_cast<UnaryOperator>(Cell);
           Star && Star->getOpcode() == UO_Deref)
    Pointer = Star->getSubExpr();
  else if (!isa<ImplicitCastExpr>(Read) || Cell->refersToBitField())
    return std::nullopt;
  const QualType Type = Read->getType().getUnqualifiedType();
  std::string Name = Type.getAsString(Facts.context().getPrintingPolicy());
  if (const auto *Generic = Type->getAs<SubstTemplateTypeParmType>())
    Name = simpleName(Generic->getReplacedParameter());
  Editor Edit(Facts.words(), Cell->getExprLoc());
  const std::string Address =
      Pointer ? Edit.text(Pointer->IgnoreParenImpCasts()->getSourceRange())
              : "&" + Edit.text(Cell->getSourceRange());
  const std::string Volatile = Type->isPointerType() ? Name + "const volatile"
                                                     : "const volatile " + Name;
  const std::string Text = "*static_cast<" + Volatile + " *>(" + Address + ")";
  Edit.replace(Cell->getSourceRange(),
               Type->isPointerType() ? "(" + Text + ")" : Text);
  std::optional<Fix> Made = Edit.finish(true, "read it as volatile");
  if (Made && (Edit.isInMacroDefinition() ||
               Poll.At->Function->isTemplateInstantiation()))
    Made->makeUnsafe("other uses of this code may read another type");
  Facts.noteChanged(Cell);
  return Made;
}

std::optional<Fix> resetExpected(const Hazard &Race, UnitFacts &Facts) {
  const auto *Call = dyn_cast<CXXMemberCallExpr>(Race.First.At->Node);
  const auto *Name = dyn_cast_or_null<DeclRefExpr>(
      Call && Call->getNumArgs() > 0 ? Call->getArg(0)->IgnoreParenImpCasts()
                                     : nullptr);
  const auto *Expected =
      dyn_cast_or_null<VarDecl>(Name ? Name->getDecl() : nullptr);
  const Statements Code(Facts, Race.First.At->Function);
  const auto *Loop = dyn_cast_or_null<WhileStmt>(Code.around(Call));
  if (!Loop || !Expected || !Expected->getInit() ||
      constantOf(Expected->getInit(), Facts.context()) != Race.Free)
    return std::nullopt;
  Editor Edit(Facts.words(), Expected->getLocation());
  const std::string Start = Edit.text(Expected->getInit()->getSourceRange());
  if (Start.empty())
    return std::nullopt;
  std::optional<Fix> Made = rate(
      Code.insertInto(Loop, Expected->getName().str() + " = " + Start + ";"),
      true, "reset the expected value");
  walk(Loop->getBody(), [&](const Stmt *S) {
    if (Made && isa<DeclRefExpr>(S) &&
        cast<DeclRefExpr>(S)->getDecl() == Expected)
      Made->makeUnsafe("the loop uses the value that it saw");
    return true;
  });
  return Made;
}

const Stmt *earlyExit(const Hazard &Race, UnitFacts &Facts) {
  const EventGraph::Place *Takes = nullptr, *Frees = nullptr;
  std::tie(Takes, Frees) = meet(Race.First, Race.Signal);
  if (!Takes)
    return nullptr;
  const Statements Code(Facts, Takes->Function);
  const std::string Release = Code.text(Code.around(Frees->Node));
  const Stmt *Exit = nullptr, *Previous = nullptr;
  bool IsHeld = false;
  walk(Takes->Function->getBody(), [&](const Stmt *S) {
    IsHeld = S == Takes->Node || (IsHeld && S != Frees->Node);
    const Stmt *Outer = S;
    while (Outer &&
           !isa<ForStmt, WhileStmt, DoStmt, CXXForRangeStmt, SwitchStmt>(Outer))
      Outer = Code.parent(Outer);
    const bool Leaves =
        isa<ReturnStmt, GotoStmt>(S) ||
        (isa<BreakStmt, ContinueStmt>(S) && Code.holds(Outer, Frees->Node));
    if (IsHeld && !Exit && Leaves && !Code.holds(Code.around(Takes->Node), S) &&
        (!Previous || !Code.holds(Code.parent(Previous), S)))
      Exit = S;
    if (IsHeld && Code.around(S) == S && Code.text(S) == Release)
      Previous = S;
    return !isa<LambdaExpr>(S);
  });
  return Exit;
}

std::optional<Fix> releaseEarly(const Hazard &Race, UnitFacts &Facts) {
  const Stmt *Exit = earlyExit(Race, Facts);
  if (!Exit)
    return std::nullopt;
  const EventGraph::Place *Frees = meet(Race.First, Race.Signal).second;
  const Statements Code(Facts, Frees->Function);
  const Stmt *Release = Code.around(Frees->Node);
  if (!isa_and_nonnull<Expr>(Release) || Code.text(Release).empty())
    return std::nullopt;
  const bool NeedsFence =
      Frees == Race.Signal.At && !releases(Race.Signal.Does->Ordering);
  return rate(Code.insertBefore(Exit, (NeedsFence ? "__threadfence(); " : "") +
                                          Code.text(Release)),
              false, "release the lock here too");
}

} // namespace tl_atomic
