//===- Launch.cpp - The shapes that a kernel is launched in ---------------===//

#include "analysis/events/Launch.h"
#include "analysis/Uses.h"
#include "analysis/Walk.h"
#include "analysis/events/LaunchSite.h"
#include "clang/AST/Attr.h"
#include "llvm/ADT/StringExtras.h"
#include <map>

using namespace clang;

namespace tl_atomic {

/// Whether \p Shape is a copy of a dim3 that its function is given.
static bool isGivenWhole(const Expr *Shape) {
  const ValueDecl *Given = namedBy(Shape->IgnoreUnlessSpelledInSource());
  return isa_and_present<ParmVarDecl>(Given) &&
         Given->getType().getNonReferenceType()->isRecordType();
}

static bool parseExtent(StringRef Text, Extent &Shape) {
  SmallVector<StringRef, 3> Sizes;
  Text.split(Sizes, 'x');
  Shape = {1, 1, 1};
  for (const auto &[Size, Given] : llvm::zip(Shape, Sizes)) {
    int32_t Number = 0;
    if (Given != "?" && (!llvm::to_integer(Given, Number, 10) || Number < 1))
      return false;
    Size = Number;
  }
  return Sizes.size() <= Shape.size();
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
    const LaunchSite Site(Call, In,
                          Bodies.try_emplace(In, In->getBody()).first->second);
    New.Grid = Site.extentOf(Call->getConfig()->getArg(0));
    New.Block = Site.extentOf(Call->getConfig()->getArg(1));
    const Expr *Grid = Call->getConfig()->getArg(0);
    New.MayBeSingle =
        Site.mayBeOne(Grid) ||
        (isGivenWhole(Grid) && isGivenWhole(Call->getConfig()->getArg(1)));
    New.IsDisabled = Site.isDisabled();
    New.Where = Call;
    New.Through = Through;
    for (const ParmVarDecl *Each : Function.Function->parameters()) {
      const Expr *Given = New.argument(Each);
      if (Given && !Through && Each->getType()->isIntegralOrEnumerationType())
        if (const Expr *Tested = Site.testedValue(Given))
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
