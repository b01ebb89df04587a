//===- Retarget.cpp - Sends a call to the runtime -------------------------===//

#include "fixes/Retarget.h"
#include "fixes/Editor.h"
#include "fixes/Rewrite.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

std::string runtimeName(Operation Op, bool IsResultUsed, unsigned Lanes) {
  std::string Name = "tl_atomic::";
  if (!isTransfer(Op))
    Name += IsResultUsed ? "fetch_" : "store_";
  Name += name(Op);
  return Lanes > 1 ? Name + "<" + std::to_string(Lanes) + ">" : Name;
}

/// Whether the function \p Name has an overload that does what \p Site means.
static bool canCall(StringRef Name, const CallSite &Site, bool IsResultUsed,
                    const Vocabulary &Words) {
  ASTContext &Context = Words.context();
  const Api &Shape = *Site.Shape;
  if (Shape.Lanes > 1 || Shape.Visibility != Scope::Device ||
      Site.IsByReference || Site.orderArgument() || Site.Operand.isNull() ||
      Site.Name == Name ||
      !(Site.Operand->isArithmeticType() ||
        Context.hasSameUnqualifiedType(Site.Operand, Site.Destination)))
    return false;
  const auto Found =
      Context.getTranslationUnitDecl()->lookup(&Context.Idents.get(Name));
  return llvm::any_of(Found, [&](const NamedDecl *D) {
    const auto *Function = dyn_cast<FunctionDecl>(D);
    const std::optional<Api> Own = Words.api(D);
    return Function && Own && Own->Op == Shape.Op &&
           Function->getNumParams() > 0 &&
           Context.hasSameType(Function->getParamDecl(0)->getType(),
                               Context.getPointerType(Site.Destination)) &&
           !(IsResultUsed && Function->getReturnType()->isVoidType()) &&
           Context.getSourceManager().isBeforeInTranslationUnit(
               Function->getFirstDecl()->getLocation(), Site.Loc);
  });
}

/// Whether the user has overloaded the callee of \p Site.
static bool hasUserOverload(const CallSite &Site, const Vocabulary &Words) {
  ASTContext &Context = Words.context();
  const auto IsUsers = [&](const NamedDecl *D) {
    return Words.isUserCode(D->getLocation());
  };
  return llvm::any_of(Site.Candidates, IsUsers) ||
         llvm::any_of(Context.getTranslationUnitDecl()->lookup(
                          &Context.Idents.get(Site.Name)),
                      IsUsers);
}

std::optional<Fix> Retargeter::retarget(const CallSite &Site, Casts What) {
  if (!Site.Shape || Site.Shape->IsBulk || Facts.target().lacks(RuntimeArch) ||
      (Site.Shape->From == Family::Runtime && What == Casts::Keep))
    return std::nullopt;
  const auto [Entry, IsNew] = Memo.try_emplace(
      {Facts.context().getSourceManager().getSpellingLoc(Site.Loc), What});
  if (IsNew)
    Entry->second = retargetAll(Site, What);
  return Entry->second;
}

std::optional<Fix> Retargeter::retargetAll(const CallSite &Site, Casts What) {
  // A macro may have uses that this pass does not expand.
  const bool IsInMacro = Editor(Words, Site.Loc).isInMacroDefinition();
  bool IsResultUsed = IsInMacro && Site.Shape->From == Family::Builtin;
  // Another file may instantiate a header's code for a type of the user's own.
  const SourceManager &SM = Facts.context().getSourceManager();
  const bool IsGeneric = IsInMacro || Site.Function->isTemplateInstantiation();
  bool IsSafe = !IsGeneric ||
                SM.isWrittenInMainFile(SM.getSpellingLoc(Site.Loc)) ||
                !hasUserOverload(Site, Words);
  std::vector<CallSite> All{Site};
  for (const CallSite *Other : Facts.sharingSpelling(Site)) {
    IsResultUsed |= Other->IsResultUsed;
    CallSite &Copy = All.emplace_back(*Other);
    if (!Copy.Shape) {
      // It reaches an overload of the user's, which the fix would pass by.
      IsSafe = false;
      Copy.Shape = Site.Shape;
      CallSites(Words).recognise(Copy);
    }
  }
  IsResultUsed |= Site.IsResultUsed;

  const auto *Chosen = llvm::find_if(Preferred, [&](StringRef Name) {
    return What == Casts::Keep && llvm::all_of(All, [&](const CallSite &Each) {
             return !Each.Destination.isNull() &&
                    canCall(Name, Each, IsResultUsed, Words);
           });
  });
  if (Chosen != Preferred.end()) {
    Editor Edit(Words, Site.Loc);
    Edit.replace(Site.CalleeRange, *Chosen);
    return Edit.finish(IsSafe, "call " + Chosen->str());
  }

  std::optional<Fix> Result;
  for (const CallSite &Each : All) {
    const std::optional<Fix> Own = rewriteCall(Each, What, IsResultUsed, Facts);
    if (!Own || (Result && !haveSameEdits(*Result, *Own)))
      return std::nullopt;
    IsSafe &= Own->IsSafe;
    if (!Result)
      Result = Own;
  }
  if (Result)
    Result->IsSafe = IsSafe;
  return Result;
}

std::optional<Fix> Retargeter::retargetAsTyped(const AtomicCall &Call) {
  const CallSite &Site = *Call.Site;
  if (!Site.Shape || !Call.Held.isKnown())
    return std::nullopt;
  const Element Meaning = Call.Core->Operand.Meaning;
  const Element Given = Words.payload(Site.Operand);
  const bool IsValueTyped = !Meaning.isFloating() ||
                            Meaning.Kind == Given.Kind ||
                            (Site.Shape->Lanes > 1 && Given.isInteger());
  if (IsValueTyped && Words.element(Site.Destination).Kind == Call.Held.Kind)
    return retarget(Site);
  const auto [Cell, Operand] = typesWithoutCasts(Site, Words);
  if (Cell.Kind != Call.Held.Kind ||
      (Meaning.isFloating() && Meaning.Kind != Operand.Kind))
    return std::nullopt;
  return retarget(Site, Casts::Remove);
}

std::optional<Fix> Retargeter::retargetAsLanes(const CallSite &Site) {
  const Element Cell = typesWithoutCasts(Site, Words).first;
  if (!Cell.isKnown() || Cell.Lanes > 1)
    return std::nullopt;
  return retarget(Site, Casts::Remove);
}

} // namespace tl_atomic
