//===- Retarget.cpp - Sends a call to the runtime -------------------------===//

#include "fixes/Retarget.h"
#include "fixes/Builtins.h"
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
  if (!Site.Shape || Site.Shape->IsBulk || Site.Shape->Passes != Form::Plain ||
      (Site.Shape->From == Family::NvAtomic && !Site.Shape->takesOrder()) ||
      (!Options.NoRuntime && Facts.target().lacks(RuntimeArch)) ||
      (Site.Shape->From == Family::Runtime && What != Casts::Remove))
    return std::nullopt;
  const auto [Entry, IsNew] = Memo.try_emplace(
      {Facts.context().getSourceManager().getSpellingLoc(Site.Loc), What});
  if (!IsNew)
    return Entry->second;
  std::optional<Fix> &Made = Entry->second = retargetAll(Site, What);
  if (Made && Made->NeedsRuntime && !Facts.context().getLangOpts().CPlusPlus17)
    Made = Fix::withheld("the runtime needs C++17, and this file is compiled "
                         "as an older standard; raise -std, or see whether "
                         "--no-runtime has a fix");
  return Made;
}

std::optional<Fix> Retargeter::callPreferred(ArrayRef<const CallSite *> All,
                                             bool IsResultUsed) {
  const auto Chosen = llvm::find_if(Options.Preferred, [&](StringRef Name) {
    return llvm::all_of(All, [&](const CallSite *Each) {
      return !Each->Destination.isNull() &&
             canCall(Name, *Each, IsResultUsed, Words);
    });
  });
  if (Chosen == Options.Preferred.end())
    return std::nullopt;
  Editor Edit(Words, All.front()->Loc);
  Edit.replace(All.front()->CalleeRange, *Chosen);
  return Edit.finish(/*IsSafe=*/true, "call " + Chosen->str());
}

/// The calls that compile then stay the very instructions that they are.
std::optional<Fix> Retargeter::callCompatible(ArrayRef<const CallSite *> All) {
  if (llvm::any_of(All, [&](const CallSite *Each) {
        return !Each->Callee &&
               (Each->IsByReference ||
                !rewriteCall(*Each, {Casts::Keep, /*ReadsCell=*/true}, Facts));
      }))
    return std::nullopt;
  const CallSite &Site = *All.front();
  const std::string Name = "tl_atomic::compat::" + Site.Name;
  Editor Edit(Words, Site.Loc);
  Edit.replace(Site.CalleeRange, Name);
  std::optional<Fix> Made = Edit.finish(/*IsSafe=*/true, "call " + Name);
  if (Made)
    Made->NeedsRuntime = true;
  return Made;
}

/// The fix that \p Rewrite makes for each of \p All, at its weakest.
static std::optional<Fix>
commonFix(ArrayRef<const CallSite *> All,
          llvm::function_ref<std::optional<Fix>(const CallSite &)> Rewrite) {
  std::optional<Fix> Result = Rewrite(*All.front());
  for (const CallSite *Each : All.drop_front()) {
    if (!Result)
      break;
    const std::optional<Fix> Own = Rewrite(*Each);
    if (!Own || !haveSameEdits(*Result, *Own))
      return Fix::withheld("no one edit suits all the instantiations and "
                           "expansions of this call");
    if (!Own->IsSafe)
      Result->makeUnsafe(Own->Objection);
  }
  return Result;
}

std::optional<Fix> Retargeter::retargetAll(const CallSite &Site, Casts What) {
  const uint8_t Demands = Facts.spellings().demandsOnFix(Site);
  if (Demands & ReachesOwnOverload)
    return Fix::withheld("another instantiation or configuration of this call "
                         "reaches your own " +
                         Site.Name + ", which a fix would pass by");
  SmallVector<const CallSite *> All{&Site};
  llvm::copy_if(Facts.spellings().calls(Site), std::back_inserter(All),
                [&](const CallSite *Each) { return Each != &Site; });
  if (llvm::any_of(All, [](const CallSite *Each) { return !Each->Shape; }))
    return std::nullopt;

  // A macro may have uses that no pass expands.
  const bool IsInMacro = Editor(Words, Site.Loc).isInMacroDefinition();
  const bool IsBuiltin = Site.Shape->From == Family::Builtin;
  Rewriting How{What, (Demands & ReadsCell) || (IsInMacro && IsBuiltin)};
  // A fix that is for another call's sake, or for a program that asked for
  // C++'s conversion, does not change it.
  if (What == Casts::Round &&
      ((Demands & DoesNotCompile) || Site.Shape->From == Family::TileLang))
    How.What = Casts::Keep;
  How.Truncates =
      How.What == Casts::Keep && llvm::any_of(All, [&](const CallSite *Each) {
        return Each->Callee && losesFraction(*Each, Words);
      });

  std::optional<Fix> Made;
  if (How.What == Casts::Keep)
    Made = callPreferred(All, Demands & ReadsCell);
  if (!Made && Options.NoRuntime)
    Made = commonFix(All, [&](const CallSite &Each) {
      return rewriteToBuiltin(Each, How.What, Facts);
    });
  else if (!Made && How.What == Casts::Keep && IsBuiltin &&
           (Demands & ReachesBuiltin) && (Demands & DoesNotCompile))
    Made = callCompatible(All);
  else if (!Made)
    Made = commonFix(All, [&](const CallSite &Each) {
      return rewriteCall(Each, How, Facts);
    });

  const SourceManager &SM = Facts.context().getSourceManager();
  if (Made && (IsInMacro || Site.Function->isTemplateInstantiation()) &&
      !SM.isWrittenInMainFile(SM.getSpellingLoc(Site.Loc)) &&
      hasUserOverload(Site, Words))
    Made->makeUnsafe("another file may use this code with your own " +
                     Site.Name + ", which the fix passes by");
  return Made;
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
