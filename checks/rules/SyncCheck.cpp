//===- SyncCheck.cpp - What the checks of races have in common ------------===//

#include "rules/SyncCheck.h"
#include "rules/Notes.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

static bool storesZero(const Party &Each) {
  const auto *Assignment = dyn_cast<BinaryOperator>(Each.Does->Node);
  bool IsNonZero = true;
  return Assignment && Assignment->getOpcode() == BO_Assign &&
         !Assignment->getRHS()->isValueDependent() &&
         Assignment->getRHS()->EvaluateAsBooleanCondition(
             IsNonZero, Each.At->Function->getASTContext()) &&
         !IsNonZero;
}

/// The verb, and what follows its ending.
static std::pair<StringRef, StringRef> verbOf(const Party &Each) {
  const Event &E = *Each.Does;
  if (!E.writes() ||
      (E.Core && E.Core->Operand.Bits.isZero() && !isTransfer(E.Core->Op) &&
       (E.performs(Operation::Add) || E.performs(Operation::Or))))
    return {"read", " "};
  if (E.performs(Operation::Add) || E.performs(Operation::Inc))
    return {"add", " to "};
  if (E.reads())
    return {"update", " "};
  return {storesZero(Each) ? "clear" : "write", " "};
}

std::string mayDo(const Party &Each) {
  const auto [Verb, Rest] = verbOf(Each);
  return (Verb + Rest + Each.Cell).str();
}

std::string does(const Party &Each, const Party &Known) {
  if (Each.Does->What == Event::Fence)
    return "has a fence of " + name(Each.Does->Visibility).str() + " scope";
  const auto [Verb, Rest] = verbOf(Each);
  return (Verb + "s" + Rest + (Each.Cell == Known.Cell ? "it" : Each.Cell))
      .str();
}

static const FunctionDecl *kernelOf(const Party &Each) {
  const EventGraph::Place *At = Each.At;
  while (At->Caller)
    At = At->Caller;
  return At->Function;
}

std::string who(const Party &Each, const Party &Other) {
  const std::string Name = Each.Who.describe();
  if (Other && kernelOf(Other) != kernelOf(Each))
    return Name + " of " + displayName(kernelOf(Each));
  return Other && Other.Who.describe() == Name ? "a thread of another launch"
                                               : Name;
}

static SourceLocation locationOf(const Stmt *Node) {
  if (const std::optional<CallParts> Parts = callParts(Node))
    return nameLoc(Parts->Callee);
  const auto *E = dyn_cast<Expr>(Node);
  return E ? E->getExprLoc() : Node->getBeginLoc();
}

void SyncCheck::addWitness(Fault &F, const Hazard &Race) const {
  constexpr unsigned MaxCallers = 4;
  const bool IsAcquire = Race.What == Hazard::NarrowAcquire;
  const bool IsRead = Race.What == Hazard::PlainUpdate;
  const Party None;
  // Each side in its own order.
  const SmallVector<const Party *> Sides[] = {
      {IsRead ? &Race.Short : &None, &Race.First,
       IsAcquire || IsRead ? &None : &Race.Short, &Race.Signal},
      {&Race.Wait, IsAcquire ? &Race.Short : &None, &Race.Second}};
  SmallVector<Note> Callers;
  for (const auto &Side : Sides) {
    ThreadFlow Flow;
    for (const Party *Each : Side) {
      if (!*Each)
        continue;
      const Note Step{locationOf(Each->At->Node),
                      who(*Each) + " " + does(*Each)};
      F.Notes.push_back({Step.Loc, Step.Message + " here"});
      if (Flow.Steps.empty() || Each == &Race.Second)
        Flow.Thread = who(*Each, Each == &Race.Second ? Race.First : None);
      Flow.Steps.emplace_back(facts().position(Step.Loc), Step.Message);
      unsigned Count = 0;
      for (const EventGraph::Place *At = Each->At;
           At->Caller && ++Count <= MaxCallers; At = At->Caller)
        Callers.push_back({locationOf(At->Caller->Node),
                           "through " + displayName(At->Function)});
    }
    if (!Flow.Steps.empty())
      F.Flows.push_back(std::move(Flow));
  }
  llvm::append_range(F.Notes, Callers);
  if (Race.Shape.Where)
    F.Notes.push_back({Race.Shape.Where->getBeginLoc(), "in this launch"});
}

void SyncCheck::checkDeclarations() {
  const SourceManager &SM = facts().context().getSourceManager();
  // The launches and instantiations that have a fault make one finding.
  llvm::MapVector<SourceLocation, std::pair<Fault, std::optional<Fix>>> Found;
  for (const Hazard &Race : facts().hazards(syncOptions())) {
    std::optional<Wording> Said = word(Race);
    if (!Said)
      continue;
    const Stmt *Node = Said->Culprit.At->Node;
    Fault F(std::move(Said->Message), locationOf(Node));
    F.IsStrict = Race.IsStrict;
    F.Range = Node->getSourceRange();
    F.Contexts = {lastingName(kernelOf(Said->Culprit))};
    if (Said->Also)
      F.Notes.push_back(*Said->Also);
    addWitness(F, Race);
    for (const Party *Each :
         {&Race.First, &Race.Second, &Race.Signal, &Race.Short})
      if (*Each)
        facts().noteFaulty(Each->At->Node);

    const auto [Entry, IsNew] = Found.try_emplace(SM.getFileLoc(F.Loc));
    auto &[Known, Remedy] = Entry->second;
    if (!IsNew && (F.IsStrict || !Known.IsStrict)) {
      llvm::append_range(Known.Contexts, F.Contexts);
      continue;
    }
    Known = std::move(F);
    Remedy = std::move(Said->Remedy);
  }
  for (auto &[Loc, Each] : Found)
    report(std::move(Each.first), std::move(Each.second));
}

} // namespace tl_atomic
