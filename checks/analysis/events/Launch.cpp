//===- Launch.cpp - The shapes that a kernel is launched in ---------------===//

#include "analysis/events/Launch.h"
#include "analysis/Uses.h"
#include "analysis/Walk.h"
#include "clang/AST/Attr.h"
#include "clang/AST/ParentMap.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace clang;

namespace tl_atomic {

static const ValueDecl *namedBy(const Expr *E) {
  const auto *Name = dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts());
  return Name ? Name->getDecl() : nullptr;
}

/// \p E, or the one value that the variable that it names is ever given.
static const Expr *definitionOf(const Expr *E, const FunctionDecl *In) {
  const auto *Variable = dyn_cast_or_null<VarDecl>(namedBy(E));
  if (!Variable || isa<ParmVarDecl>(Variable) ||
      Variable->getType()->isReferenceType())
    return E;
  const Expr *Value = Variable->getInit(), *Target = nullptr;
  if (Value && Variable->getType().isConstQualified())
    return Value;
  if (!Variable->hasLocalStorage() || Variable->getDeclContext() != In)
    return E;
  walk(In->getBody(), [&](const Stmt *S) {
    if (const auto *Sets = dyn_cast<BinaryOperator>(S);
        !Value && Sets && Sets->getOpcode() == BO_Assign &&
        namedBy(Sets->getLHS()) == Variable) {
      Value = Sets->getRHS();
      Target = Sets->getLHS();
    }
    return !Value;
  });
  return Value && isOnlyRead(Variable, In->getBody(), Target) ? Value : E;
}

/// What \p Variable is equal to if \p Condition holds.
static const Expr *equalBy(const Expr *Condition, const ValueDecl *Variable) {
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Condition ? Condition->IgnoreParenImpCasts() : nullptr);
  if (Test && Test->getOpcode() == BO_LAnd) {
    const Expr *Left = equalBy(Test->getLHS(), Variable);
    return Left ? Left : equalBy(Test->getRHS(), Variable);
  }
  return Test && Test->getOpcode() == BO_EQ &&
                 namedBy(Test->getLHS()) == Variable
             ? Test->getRHS()
             : nullptr;
}

/// The one extent for \p Variable that \p Check does not return from.
static const Expr *admittedBy(const Stmt *Check, const ValueDecl *Variable) {
  const auto *Branch = dyn_cast<IfStmt>(Check);
  const auto *Test = dyn_cast_or_null<BinaryOperator>(
      Branch && Branch->getCond() ? Branch->getCond()->IgnoreParenImpCasts()
                                  : nullptr);
  if (!Test || namedBy(Test->getLHS()) != Variable)
    return nullptr;
  const Stmt *Last = Branch->getThen();
  if (const auto *Steps = dyn_cast<CompoundStmt>(Last))
    Last = Steps->body_back();
  const bool LeavesOne =
      Test->getOpcode() == BO_NE ||
      (Test->getOpcode() == BO_GT &&
       constantOf(Test->getRHS(), Variable->getASTContext()) == 1U);
  return LeavesOne && isa_and_present<ReturnStmt>(Last) ? Test->getRHS()
                                                        : nullptr;
}

/// What \p Size is known to be equal to, where \p Call is launched only for one
/// of its values.
static const Expr *testedValue(const Expr *Size, const Stmt *Call,
                               const ParentMap &Parents) {
  const ValueDecl *Variable = namedBy(Size);
  if (!Variable)
    return nullptr;
  const CaseStmt *Label = nullptr;
  for (const Stmt *Inner = Call; const Stmt *Outer = Parents.getParent(Inner);
       Inner = Outer) {
    if (const auto *Branch = dyn_cast<IfStmt>(Outer);
        Branch && Branch->getThen() == Inner)
      if (const Expr *Value = equalBy(Branch->getCond(), Variable);
          Value && isOnlyRead(Variable, Inner))
        return Value;
    if (const auto *Steps = dyn_cast<CompoundStmt>(Outer))
      for (const Stmt *Earlier : llvm::make_range(
               Steps->body_begin(), llvm::find(Steps->body(), Inner)))
        if (const Expr *Value = admittedBy(Earlier, Variable);
            Value && isOnlyRead(Variable, Steps))
          return Value;
    if (const auto *Switch = dyn_cast<SwitchStmt>(Outer)) {
      if (Label && !isa<SwitchCase>(Label->getSubStmt()) &&
          !isa_and_present<SwitchCase>(Parents.getParent(Label)) &&
          namedBy(Switch->getCond()) == Variable)
        return Label->getLHS();
      Label = nullptr;
    } else if (!Label) {
      Label = dyn_cast<CaseStmt>(Outer);
    }
  }
  return nullptr;
}

static bool isDisabled(const Stmt *Call, const ParentMap &Parents,
                       const ASTContext &Context) {
  for (const Stmt *Inner = Call; const Stmt *Outer = Parents.getParent(Inner);
       Inner = Outer)
    if (const auto *Branch = dyn_cast<IfStmt>(Outer))
      if (const std::optional<uint64_t> Holds =
              constantOf(Branch->getCond(), Context);
          Holds && Inner == (*Holds ? Branch->getElse() : Branch->getThen()))
        return true;
  return false;
}

static std::array<int64_t, 3> extentOf(const Expr *E, const Stmt *Call,
                                       const FunctionDecl *In,
                                       const ParentMap &Parents) {
  constexpr unsigned MaxCopies = 4;
  for (unsigned Copies = 0; Copies < MaxCopies; ++Copies) {
    const auto *Made =
        dyn_cast<CXXConstructExpr>(definitionOf(E->IgnoreImplicit(), In)
                                       ->IgnoreImplicit()
                                       ->IgnoreCasts()
                                       ->IgnoreImplicit());
    if (!Made)
      break;
    if (Made->getNumArgs() == 1) {
      E = Made->getArg(0);
      continue;
    }
    std::array<int64_t, 3> Extent{};
    for (const auto &[Size, Given] : llvm::zip(Extent, Made->arguments())) {
      const Expr *Source = Given;
      std::optional<uint64_t> Number = constantOf(Source, In->getASTContext());
      for (unsigned Steps = 0; !Number && Steps < MaxCopies; ++Steps) {
        Source = definitionOf(Source->IgnoreParenCasts(), In);
        Number = constantOf(Source, In->getASTContext());
      }
      if (!Number)
        Number =
            constantOf(testedValue(Given, Call, Parents), In->getASTContext());
      Size = static_cast<int64_t>(Number.value_or(0));
    }
    return Extent;
  }
  return {};
}

/// Whether \p Extent is a copy of a dim3 that its function is given.
static bool isGivenWhole(const Expr *Extent) {
  const ValueDecl *Given = namedBy(Extent->IgnoreUnlessSpelledInSource());
  return isa_and_present<ParmVarDecl>(Given) &&
         Given->getType().getNonReferenceType()->isRecordType();
}

static bool mayBeOne(const Expr *Extent, const FunctionDecl *In) {
  const auto *Choice = dyn_cast<ConditionalOperator>(
      definitionOf(Extent->IgnoreUnlessSpelledInSource(), In)
          ->IgnoreParenImpCasts());
  return Choice &&
         (constantOf(Choice->getTrueExpr(), In->getASTContext()) == 1U ||
          constantOf(Choice->getFalseExpr(), In->getASTContext()) == 1U);
}

static bool parseExtent(StringRef Text, std::array<int64_t, 3> &Extent) {
  SmallVector<StringRef, 3> Sizes;
  Text.split(Sizes, 'x');
  Extent = {1, 1, 1};
  for (const auto &[Size, Given] : llvm::zip(Extent, Sizes)) {
    int32_t Number = 0;
    if (Given != "?" && (!llvm::to_integer(Given, Number, 10) || Number < 1))
      return false;
    Size = Number;
  }
  return Sizes.size() <= Extent.size();
}

std::optional<Launch> parseLaunch(StringRef Text) {
  const auto [Grid, Block] = Text.split('/');
  Launch Shape;
  if (parseExtent(Grid, Shape.Grid) && parseExtent(Block, Shape.Block))
    return Shape;
  return std::nullopt;
}

const Expr *Launch::argument(const ParmVarDecl *Parameter) const {
  const unsigned Index = Parameter->getFunctionScopeIndex();
  if (!Where || Index >= Where->getNumArgs())
    return nullptr;
  if (!Through)
    return Where->getArg(Index);
  const FunctionDecl *Helper = Through->getDirectCallee()->getDefinition();
  const ValueDecl *Passed = namedBy(Where->getArg(Index));
  for (const auto &[Own, Given] :
       llvm::zip(Helper->parameters(), Through->arguments()))
    if (Own == Passed)
      return isOnlyRead(Own, Helper->getBody()) ? Given : nullptr;
  return nullptr;
}

std::optional<int64_t> Launch::constant(const ParmVarDecl *Parameter) const {
  const unsigned Index = Parameter->getFunctionScopeIndex();
  return Index < Numbers.size() ? Numbers[Index] : std::nullopt;
}

static std::optional<int64_t> numberOf(const Expr *Given,
                                       const ASTContext &Context) {
  Expr::EvalResult Result;
  if (!Given || Given->isValueDependent() ||
      !Given->getType()->isIntegralOrEnumerationType() ||
      !Given->EvaluateAsInt(Result, Context))
    return std::nullopt;
  return Result.Val.getInt().extOrTrunc(64).getSExtValue();
}

/// Where \p Helper launches the \p Kernel that \p Call passes to it.
static const CUDAKernelCallExpr *launchIn(const FunctionDecl *Helper,
                                          const CallExpr *Call,
                                          const FunctionDecl *Kernel) {
  SmallVector<const CUDAKernelCallExpr *, 1> Found;
  for (const auto &[Own, Given] :
       llvm::zip(Helper->parameters(), Call->arguments())) {
    if (!declaresSameEntity(namedBy(Given), Kernel))
      continue;
    walk(Helper->getBody(), [&, Parameter = Own](const Stmt *S) {
      if (const auto *Start = dyn_cast<CUDAKernelCallExpr>(S);
          Start && namedBy(Start->getCallee()) == Parameter)
        Found.push_back(Start);
      return true;
    });
  }
  return Found.size() == 1 ? Found.front() : nullptr;
}

SmallVector<Launch, 1> launchesOf(const CallGraph::Node &Function) {
  Launch Unknown;
  // An algorithm may be run on one element, for the sake of its functor.
  Unknown.MayBeSingle = !Function.IsUserCode;
  if (const auto *Bounds = Function.Function->getAttr<CUDALaunchBoundsAttr>())
    Unknown.MaxThreads = static_cast<int64_t>(
        constantOf(Bounds->getMaxThreads(), Function.Function->getASTContext())
            .value_or(0));
  constexpr ptrdiff_t MaxShapes = 4;
  SmallVector<Launch, 1> All;
  std::map<const FunctionDecl *, ParentMap> Bodies;
  const auto Add = [&](const CUDAKernelCallExpr *Call, const FunctionDecl *In,
                       const CallExpr *Through) {
    if (!Call || Call->getConfig()->getNumArgs() < 2)
      return;
    Launch New = Unknown;
    const ParentMap &Parents =
        Bodies.try_emplace(In, In->getBody()).first->second;
    New.Grid = extentOf(Call->getConfig()->getArg(0), Call, In, Parents);
    New.Block = extentOf(Call->getConfig()->getArg(1), Call, In, Parents);
    const Expr *Grid = Call->getConfig()->getArg(0);
    New.MayBeSingle =
        mayBeOne(Grid, In) ||
        (isGivenWhole(Grid) && isGivenWhole(Call->getConfig()->getArg(1)));
    New.IsDisabled = isDisabled(Call, Parents, In->getASTContext());
    New.Where = Call;
    New.Through = Through;
    for (const ParmVarDecl *Each : Function.Function->parameters()) {
      const Expr *Given = New.argument(Each);
      if (Given && !Through && Each->getType()->isIntegralOrEnumerationType())
        if (const Expr *Tested = testedValue(Given, Call, Parents))
          Given = Tested;
      New.Numbers.push_back(numberOf(Given, In->getASTContext()));
    }
    Launch *Like = llvm::find_if(All, [&](const Launch &Known) {
      return Known.Grid == New.Grid && Known.Block == New.Block &&
             Known.IsDisabled == New.IsDisabled;
    });
    if (Like == All.end()) {
      if (llvm::count_if(All, [&](const Launch &Known) {
            return Known.IsDisabled == New.IsDisabled;
          }) < MaxShapes)
        All.push_back(New);
      return;
    }
    for (const auto &[Known, Own] : llvm::zip(Like->Numbers, New.Numbers))
      if (Known != Own)
        Known.reset();
  };
  for (const CallGraph::Edge &Caller : Function.Callers)
    Add(dyn_cast<CUDAKernelCallExpr>(Caller.Call), Caller.From->Function,
        nullptr);
  for (const CallExpr *Call : Function.PassedIn)
    if (const FunctionDecl *Helper = nullptr;
        Call->getDirectCallee() && Call->getDirectCallee()->hasBody(Helper) &&
        !isa<CXXOperatorCallExpr>(Call))
      Add(launchIn(Helper, Call, Function.Function), Helper, Call);
  if (!llvm::all_of(All, std::mem_fn(&Launch::IsDisabled)))
    llvm::erase_if(All, std::mem_fn(&Launch::IsDisabled));
  if (All.empty())
    All.push_back(Unknown);
  return All;
}

} // namespace tl_atomic
