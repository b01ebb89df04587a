//===- Failures.cpp - Finds the atomic calls that do not compile ----------===//

#include "analysis/calls/Failures.h"
#include "analysis/calls/Entries.h"
#include "analysis/calls/FailureCause.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/DiagnosticSema.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace tl_atomic {
namespace {

class FailureFinder {
public:
  FailureFinder(const CallGraph &Graph, const Target &Pass, CallSites &Sites,
                Summaries &Store)
      : Graph(Graph), Pass(Pass), Sites(Sites), Store(Store),
        Words(Store.words()) {}

  void add(const CompileError &Error);
  std::vector<AtomicCall> take() { return std::move(Records); }

private:
  const Stmt *failedNode(const CompileError &Error);
  CallSite *failedCall(const CompileError &Error);
  void blameCallers(const CompileError &Error, const CallSite *Inner,
                    std::optional<Diagnosis> Cause);
  void addRecord(const CallSite &Site, const CallSite &Faulty, Diagnosis Cause,
                 const CompileError &Error, const Step *Path);
  void addRecord(const CallSite &Site, Access Core, QualType Object,
                 Failure Failed, const CompileError &Error, const Step *Path);
  bool addPtxFunction(const CallSite &Site, const CompileError &Error,
                      const Step *Path);
  bool addReferent(const CompileError &Error);
  void addConsequence(const CompileError &Error);

  const CallGraph &Graph;
  const Target &Pass;
  CallSites &Sites;
  Summaries &Store;
  const Vocabulary &Words;

  std::vector<AtomicCall> Records;
  llvm::DenseMap<const CallSite *, size_t> BySite;
  /// For each function, its failed calls by the places where errors point.
  llvm::DenseMap<const FunctionDecl *,
                 llvm::DenseMap<SourceLocation, const Stmt *>>
      FailedNodes;
  /// Functions whose return type a failure left undeduced, with its record.
  SmallVector<std::pair<const FunctionDecl *, size_t>> Undeduced;
};

} // namespace

const Stmt *FailureFinder::failedNode(const CompileError &Error) {
  const auto [Entry, IsNew] = FailedNodes.try_emplace(Error.Function);
  auto &ByLoc = Entry->second;
  SmallVector<const Stmt *> Work;
  if (IsNew)
    Work.push_back(Error.Function->getBody());
  while (!Work.empty()) {
    const Stmt *S = Work.pop_back_val();
    if (!S)
      continue;
    llvm::append_range(Work, S->children());
    const std::optional<CallParts> Parts = callParts(S);
    if (!Parts || !(isa<RecoveryExpr>(S) || isa<RecoveryExpr>(Parts->Callee)))
      continue;
    // An argument that fails to convert is where the error points, unless the
    // argument is itself the call that failed.
    for (const Expr *Argument : Parts->Args)
      if (!Argument->containsErrors())
        ByLoc.try_emplace(Argument->getBeginLoc(), S);
    ByLoc[nameLoc(Parts->Callee)] = ByLoc[Parts->Callee->getBeginLoc()] = S;
  }
  return ByLoc.lookup(Error.Loc);
}

CallSite *FailureFinder::failedCall(const CompileError &Error) {
  CallSite *Site = nullptr;
  if (Error.Call) {
    Site = &Sites.make(Error.Function, *Error.Call, Error.PatternBody);
  } else if (const Stmt *Node = failedNode(Error)) {
    Site = &Sites.make(Error.Function, *callParts(Node),
                       Error.Function->getBody());
  } else if (Error.ID == diag::err_ovl_no_viable_function_in_call &&
             !Error.FirstArgument.isNull() && !Error.Ranges.empty()) {
    Site = &Sites.makeEmpty(Error.Function);
    Site->CalleeRange = Error.Ranges.front();
    Site->Loc = Site->CalleeRange.getEnd();
    Site->Name = Error.Name.getAsString();
    llvm::append_range(
        Site->Candidates,
        Words.context().getTranslationUnitDecl()->lookup(Error.Name));
    Sites.recognise(*Site);
    if (!Error.RejectsSecondArgument)
      Site->Destination = Error.FirstArgument->getPointeeType();
  }
  if (Site && !Site->Shape && hidesBuiltins(*Site, Words)) {
    Site->Shape = findFunction(Site->Name);
    Sites.recognise(*Site);
  }
  return Site;
}

void FailureFinder::addRecord(const CallSite &Site, const CallSite &Faulty,
                              Diagnosis Cause, const CompileError &Error,
                              const Step *Path) {
  Access Core;
  Core.Name = Faulty.Name;
  Core.Via = Faulty.Shape->From;
  Core.Op = Faulty.Shape->Op;
  Core.Available = Cause.Available;
  addRecord(Site, std::move(Core), Faulty.Destination,
            {Cause.Why, &Faulty, nullptr, {}}, Error, Path);
}

void FailureFinder::addRecord(const CallSite &Site, Access Core,
                              QualType Object, Failure Failed,
                              const CompileError &Error, const Step *Path) {
  const auto [Entry, IsNew] = BySite.try_emplace(&Site, Records.size());
  if (IsNew) {
    Core.Node = Site.Node;
    Core.Loc = Site.Loc;
    Core.Type = Words.element(Object);
    Failed.Inside = Path ? &Error : nullptr;

    AtomicCall &Record = Records.emplace_back();
    Record.Core = Store.keep(std::move(Core));
    Record.Path = Path;
    Record.Anchor = Site.Node;
    Record.Site = Record.AnchorSite = &Site;
    Record.Object = Object;
    Record.Held = Record.Core->Type;
    Record.Failed = std::move(Failed);
  }
  Records[Entry->second].Failed->Errors.push_back(&Error);
  if (Site.Function->getDeclaredReturnType()->getContainedAutoType() ||
      isLambdaCallOperator(Site.Function))
    Undeduced.emplace_back(Site.Function, Entry->second);
}

bool FailureFinder::addPtxFunction(const CallSite &Site,
                                   const CompileError &Error,
                                   const Step *Path) {
  const std::optional<MissingReduction> Missing =
      diagnosePtxFunction(Site, Words);
  if (!Missing)
    return false;
  Access Core;
  Core.Name = "cuda::ptx::" + Site.Name;
  Core.Via = Family::Ptx;
  Core.Op = Missing->Op;
  Core.Available = std::nullopt;
  Core.Instruction.emplace().Code = Missing->Code;
  addRecord(Site, std::move(Core), Missing->Destination,
            {Failure::Type, &Site, nullptr, {}}, Error, Path);
  return true;
}

bool FailureFinder::addReferent(const CompileError &Error) {
  const std::optional<AtomicClass> Class = atomicClass(Error.Constructed);
  const QualType Object = Error.FirstArgument;
  if (!Class || !Class->IsReference || !Words.element(Object).isKnown() ||
      Words.context().hasSameUnqualifiedType(Object, Class->Value))
    return false;
  CallSite &Site = Sites.makeEmpty(Error.Function);
  Site.Loc = Error.Loc;
  Site.Name = "atomic_ref";
  Site.Destination = Class->Value;
  Access Core;
  Core.Name = Site.Name;
  Core.Via = Family::AtomicRef;
  addRecord(Site, std::move(Core), Object,
            {Failure::Referent, &Site, nullptr, {}}, Error, nullptr);
  return true;
}

/// Clang reports an error in a template once, so the other callers of that
/// instantiation look sound. They are found through the call graph.
void FailureFinder::blameCallers(const CompileError &Error,
                                 const CallSite *Inner,
                                 std::optional<Diagnosis> Cause) {
  SmallVector<const CallGraph::Node *> Broken;
  if (Error.Function)
    Broken.push_back(Graph.find(Error.Function));
  for (const FunctionDecl *Function : llvm::reverse(Error.Instantiating))
    Broken.push_back(Graph.find(Function));
  forEachEntry(Broken, nullptr, Store,
               [&](const CallGraph::Edge &Call, const Step *Path) {
                 const CallSite &Site =
                     Sites.get(Call.From->Function, Call.Call);
                 if (!Site.Shape) {
                   if (Cause)
                     addRecord(Site, *Inner, *Cause, Error, Path);
                   else
                     addPtxFunction(Site, Error, Path);
                 } else if (const std::optional<Diagnosis> Outer =
                                diagnoseCallee(Site, Cause, Pass, Words)) {
                   addRecord(Site, Site, *Outer, Error, Path);
                 }
               });
}

void FailureFinder::addConsequence(const CompileError &Error) {
  // Clang guesses a failed call's type, and then objects to the use of it.
  const SourceManager &SM = Words.context().getSourceManager();
  if (!Records.empty() && llvm::any_of(Error.Ranges, [&](SourceRange Range) {
        return SM.isPointWithin(Records.back().Site->Loc, Range.getBegin(),
                                Range.getEnd());
      })) {
    Records.back().Failed->Errors.push_back(&Error);
    return;
  }

  // A function whose return type could not be deduced cannot be called.
  const auto *Broken = llvm::find_if(Undeduced, [&](const auto &Entry) {
    // A lambda that loses its return statement is left returning void.
    if (isLambdaCallOperator(Entry.first))
      return Error.ID == diag::err_ovl_no_viable_object_call ||
             StringRef(Error.Message).contains("void");
    return Entry.first->isInvalidDecl() &&
           Entry.first->getDeclName() == Error.Name;
  });
  if (Broken == Undeduced.end())
    return;
  const size_t Record = Broken->second;
  Records[Record].Failed->Errors.push_back(&Error);
  if (Error.Function)
    Undeduced.emplace_back(Error.Function, Record);
}

void FailureFinder::add(const CompileError &Error) {
  const CallSite *Site = Error.Function ? failedCall(Error) : nullptr;
  const std::optional<Diagnosis> Cause =
      Site ? diagnoseCall(*Site, Error.ID == diag::err_ovl_ambiguous_call, Pass,
                          Words)
           : std::nullopt;
  if (!Error.Function || !Words.isUserCode(Error.Function))
    blameCallers(Error, Site, Cause);
  else if (Cause)
    addRecord(*Site, *Site, *Cause, Error, nullptr);
  else if (!(Site && addPtxFunction(*Site, Error, nullptr)) &&
           !addReferent(Error))
    addConsequence(Error);
}

std::vector<AtomicCall> findFailures(const ErrorLog &Errors,
                                     const CallGraph &Graph, const Target &Pass,
                                     CallSites &Sites, Summaries &Store) {
  FailureFinder Finder(Graph, Pass, Sites, Store);
  for (const CompileError &Error : Errors)
    Finder.add(Error);
  return Finder.take();
}

} // namespace tl_atomic
