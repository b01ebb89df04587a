//===- UnitFacts.cpp - The facts of one translation unit ------------------===//

#include "analysis/UnitFacts.h"
#include "analysis/Coverage.h"
#include "analysis/Inventory.h"
#include "analysis/Meaning.h"
#include "analysis/calls/Failures.h"
#include "frontend/Pass.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/ASTLambda.h"
#include "clang/Basic/SourceManager.h"

using namespace clang;

namespace tl_atomic {

UnitFacts::UnitFacts(ASTContext &Context, UnitContext &Unit, ExtraNames Extra)
    : Words(Context, currentTarget(Unit.PP), std::move(Extra)),
      Pass(Words.target()), Unit(Unit), Graph(Words, Unit.WantsInventory),
      Sites(Words), Store(Words, Graph),
      Failures(findFailures(Unit.Errors, Graph, Pass, Sites, Store)),
      Polyfills(findPolyfills(Unit.Errors, Words)),
      Spelled(Graph, Sites, Words, Failures, Unit.OthersDemand) {
  if (!Pass.isHost())
    Working.emplace(Graph, Sites, Store);
  for (const Polyfill &Fill : Polyfills)
    if (Pass.lacks(Fill.Available))
      explain(Fill.Errors);
}

std::vector<Blame>
UnitFacts::blame(llvm::function_ref<bool(const AtomicCall &)> IsFaulty) {
  std::vector<Blame> Blamed;
  for (const AtomicCall &Call : Failures) {
    if (!IsFaulty(Call))
      continue;
    Blame &B = Blamed.emplace_back(Blame{&Call, {}});
    const FunctionDecl *Function = Call.Site->Function;
    const CallGraph::Node *Node = Graph.find(Function);
    if (Node && Function->isTemplateInstantiation())
      for (const CallGraph::Edge &Caller : Node->Callers)
        if (Caller.From->IsUserCode)
          B.Callers.push_back(&Sites.get(Caller.From->Function, Caller.Call));
  }
  if (Working)
    llvm::append_range(Blamed, Working->blame(IsFaulty));
  return Blamed;
}

const EventGraph &UnitFacts::events(const Summary &Context) {
  return Graphs.try_emplace(&Context, Context, Words).first->second;
}

ArrayRef<Launch> UnitFacts::launches(const FunctionDecl *Function) {
  const auto [Entry, IsNew] = Launches.try_emplace(Function);
  if (IsNew)
    Entry->second = launchesOf(*Graph.find(Function));
  return Entry->second;
}

ArrayRef<Hazard> UnitFacts::hazards(const SyncOptions &Options) {
  if (Working && !Races)
    Races.emplace(Store, Options);
  return Races ? Races->all() : ArrayRef<Hazard>();
}

const Speedups *UnitFacts::speedups() {
  if (Working && !Faster)
    Faster.emplace(Working->roots(), Store, Sites);
  return Faster ? &*Faster : nullptr;
}

const Stmt *UnitFacts::parent(const CallSite &Site, const Stmt *Node) {
  const Stmt *Body = Site.Function->getBody();
  return Body && Node ? Sites.parents(Body).getParentIgnoreParenImpCasts(
                            const_cast<Stmt *>(Node))
                      : nullptr;
}

void UnitFacts::explain(ArrayRef<const CompileError *> Errors) {
  Explained.insert_range(Errors);
}

void UnitFacts::noteFaulty(const FunctionDecl *Function) {
  noteFaulty(Function->getBody());
  if (const CallGraph::Node *Node = Graph.find(Function))
    for (const CallGraph::Edge &Caller : Node->Callers)
      noteFaulty(Caller.Call);
}

void UnitFacts::noteChanged(const Stmt *Node) {
  for (const Spellings::Twin &Each : Spelled.twins(Node))
    noteFaulty(Each.Node);
}

void UnitFacts::noteDropped(const FunctionDecl *Function) {
  llvm::SmallSetVector<const CallGraph::Node *, 8> Work;
  Work.insert(Graph.find(Function));
  for (size_t Next = 0; Next < Work.size(); ++Next) {
    const CallGraph::Node *Node = Work[Next];
    if (!Node || !Node->IsUserCode)
      continue;
    if (Node->Function->isTemplateInstantiation() ||
        isLambdaCallOperator(Node->Function))
      noteFaulty(Node->Function->getBody());
    Work.insert_range(Node->Callees);
  }
}

static FilePosition positionOf(SourceLocation Loc, const SourceManager &SM) {
  Loc = SM.getFileLoc(Loc);
  return {SM.getFilename(Loc).str(), SM.getFileOffset(Loc)};
}

FilePosition UnitFacts::position(SourceLocation Loc) const {
  return positionOf(Loc, context().getSourceManager());
}

void UnitFacts::noteContexts(SourceLocation Loc, FindingContexts Known) {
  Known.Place = position(Loc);
  Unit.Outcome.Contexts.push_back(std::move(Known));
}

void UnitFacts::publishVerdict() {
  if (std::exchange(IsPublished, true))
    return;
  const SourceManager &SM = context().getSourceManager();
  Verdict &Outcome = Unit.Outcome;
  // Two instantiations can fail in one place, for different reasons.
  llvm::MapVector<SourceLocation, bool> AllExplained;
  for (const CompileError &Error : Unit.Errors)
    if (Error.Loc.isValid())
      AllExplained.try_emplace(SM.getFileLoc(Error.Loc), true).first->second &=
          Explained.contains(&Error);
  for (const auto &[Loc, IsExplained] : AllExplained)
    if (IsExplained)
      Outcome.ExplainedErrors.push_back(positionOf(Loc, SM));

  Spelled.forEachPlace([&](SourceLocation Loc, uint8_t Demands, bool HasFix) {
    Outcome.Calls.push_back({positionOf(Loc, SM), Demands, HasFix});
  });

  // The host pass makes no device code.
  Outcome.LostDeviceCode = false;
  if (!Working)
    return;
  if (Unit.WantsInventory)
    takeInventory(Working->live(), Failures, Words,
                  [&](SourceLocation Loc, SiteFacts Facts) {
                    Outcome.Inventory.emplace_back(positionOf(Loc, SM),
                                                   std::move(Facts));
                  });
  if (Unit.WantsMeanings)
    Outcome.Meant = hashMeanings(Graph, Sites, Words, Faulty);
  const Damage Harm = assessDamage(Unit, Explained, Graph, Words);
  Outcome.LostDeviceCode = Harm.LosesDeviceCode;
  for (const auto &[Loc, State] : accountForSites(
           Unit, Graph, Store, Failures, Working->judgedInPatterns(), Harm))
    Outcome.Sites.push_back({positionOf(Loc, SM), State});
  if (Races)
    for (const FunctionDecl *Kernel : Races->refused())
      Outcome.Sites.push_back(
          {position(Kernel->getLocation()), SiteState::KernelSize});
}

} // namespace tl_atomic
