//===- Notes.cpp - Leads from a finding to its cause ----------------------===//

#include "rules/Notes.h"
#include "clang/AST/ASTLambda.h"

using namespace clang;

namespace tl_atomic {

// More notes than these would bury the next finding.
constexpr size_t MaxCallers = 16;
constexpr size_t MaxSteps = 8;

std::string displayName(const FunctionDecl *Function) {
  if (isLambdaCallOperator(Function))
    return "a lambda";
  std::string Name = "'";
  llvm::raw_string_ostream Out(Name);
  Function->getNameForDiagnostic(
      Out, Function->getASTContext().getPrintingPolicy(), /*Qualified=*/false);
  return Name + "'";
}

std::string lastingName(const FunctionDecl *Function) {
  PrintingPolicy Policy = Function->getASTContext().getPrintingPolicy();
  Policy.AnonymousTagLocations = false;
  std::string Name;
  llvm::raw_string_ostream Out(Name);
  if (const auto *Outer =
          dyn_cast_or_null<FunctionDecl>(Function->getParentFunctionOrMethod()))
    Out << lastingName(Outer) << "::";
  Function->getNameForDiagnostic(Out, Policy, /*Qualified=*/Name.empty());
  return Name;
}

static void addPath(Fault &F, const AtomicCall &Call) {
  SmallVector<const Step *> Steps;
  for (const Step *S = Call.Path; S; S = S->Next)
    Steps.push_back(S);
  // The first step is the call itself.
  if (Steps.size() > MaxSteps)
    Steps.erase(Steps.begin() + MaxSteps / 2, Steps.end() - MaxSteps / 2);
  for (const Step *S : llvm::drop_begin(Steps, Steps.empty() ? 0 : 1))
    F.Notes.push_back({S->Loc, "through " + displayName(S->Callee)});

  if (Call.Failed && Call.Failed->Inside)
    F.Notes.push_back(
        {Call.Failed->Inside->Loc,
         "the callee fails here: " + Call.Failed->Inside->Message});
  else if (!Call.Failed)
    F.Notes.push_back({Call.Path ? Call.Core->Loc : Call.Site->Loc,
                       "the operation is this " + Call.Core->Name});
}

void addNotes(Fault &F, const Blame &B, const Vocabulary &Words) {
  const AtomicCall &Call = *B.Call;
  const FunctionDecl *Function = Call.Site->Function;
  // If a caller is to blame, the rule's own place in a callee is innocent.
  const SourceManager &SM = Words.context().getSourceManager();
  const CharSourceRange Own = SM.getExpansionRange(Function->getSourceRange());
  if (!Words.isUserCode(F.Loc) ||
      (Call.Site != Call.AnchorSite &&
       !SM.isPointWithin(SM.getExpansionLoc(F.Loc), Own.getBegin(),
                         Own.getEnd())))
    F.Loc = Call.Site->Loc;
  if (F.Loc == Call.Site->Loc && Call.Site->Node)
    F.Range = Call.Site->Node->getSourceRange();
  addPath(F, Call);
  F.Contexts = {lastingName(Function)};
  for (const CallSite *Caller : B.Callers)
    F.Contexts.push_back(F.Contexts.front() + " from " +
                         lastingName(Caller->Function));

  for (const DeclContext *DC = Function; DC; DC = DC->getParent())
    if (const auto *Instance = dyn_cast<FunctionDecl>(DC);
        Instance && Instance->isTemplateInstantiation())
      F.Notes.push_back({Instance->getPointOfInstantiation(),
                         "in the instantiation of " + displayName(Instance) +
                             " requested here"});
  for (const CallSite *Caller : ArrayRef(B.Callers).take_front(MaxCallers))
    F.Notes.push_back({Caller->Loc, "reached from this call in " +
                                        displayName(Caller->Function)});
}

} // namespace tl_atomic
