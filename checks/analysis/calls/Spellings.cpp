//===- Spellings.cpp - All the code that one edit changes -----------------===//

#include "analysis/calls/Spellings.h"
#include "analysis/Walk.h"
#include "clang/AST/ASTContext.h"
#include "clang/Basic/FileManager.h"

using namespace clang;

namespace tl_atomic {

Spellings::Spellings(const CallGraph &Graph, CallSites &Sites,
                     const Vocabulary &Words, ArrayRef<AtomicCall> Failures,
                     ArrayRef<SpelledCall> OthersDemand)
    : Graph(Graph), Words(Words), SM(Words.context().getSourceManager()),
      Fenced(Graph, Words) {
  llvm::DenseSet<std::pair<const FunctionDecl *, SourceLocation>> Seen;
  const auto Add = [&](const CallSite &Site) {
    if (!Seen.insert({Site.Function, Site.Loc}).second)
      return;
    Place &Spelled = Places[SM.getSpellingLoc(Site.Loc)];
    Spelled.Calls.push_back(&Site);
    Spelled.Demands |= demandsOf(Site);
  };
  for (const AtomicCall &Call : Failures)
    Add(*Call.Site);
  for (const CallGraph::Node &Node : Graph.nodes())
    if (Node.IsUserCode)
      for (const Expr *Call : Node.NamedCalls)
        if (callParts(Call))
          Add(Sites.get(Node.Function, Call));
  for (const SpelledCall &Each : OthersDemand)
    if (const OptionalFileEntryRef File =
            SM.getFileManager().getOptionalFileRef(Each.Place.FilePath))
      Others[{*File, Each.Place.FileOffset}] |= Each.Demands;
}

uint8_t Spellings::demandsOf(const CallSite &Site) {
  if (!Site.Shape)
    return Site.Callee && Words.isUserCode(Site.Callee) ? ReachesOwnOverload
                                                        : 0;
  uint8_t Demands = Site.Callee ? 0 : DoesNotCompile;
  if (Site.IsResultUsed || Fenced.mayFollow(Site.Function, Site.Loc))
    Demands |= ReadsCell;
  if (Site.Callee && Site.Shape->From == Family::Builtin &&
      !Site.Destination.isNull())
    if (const Since Available =
            builtinSupport(*Site.Shape, Words.element(Site.Destination));
        Available && *Available <= AssumedArch)
      Demands |= ReachesBuiltin;
  return Demands;
}

ArrayRef<const CallSite *> Spellings::calls(const CallSite &Site) const {
  const auto *Found = Places.find(SM.getSpellingLoc(Site.Loc));
  if (Found == Places.end())
    return {};
  return Found->second.Calls;
}

uint8_t Spellings::demandsOnFix(const CallSite &Site) {
  const SourceLocation Loc = SM.getSpellingLoc(Site.Loc);
  const auto [File, Offset] = SM.getDecomposedLoc(Loc);
  Place &Spelled = Places[Loc];
  Spelled.HasFix = true;
  return Spelled.Demands |=
         demandsOf(Site) | Others.lookup({SM.getFileEntryForID(File), Offset});
}

ArrayRef<Spellings::Twin> Spellings::twins(const Stmt *Node) {
  const auto KeyOf = [&](const Stmt *S) {
    const auto *E = dyn_cast<Expr>(S);
    return std::pair<SourceLocation, unsigned>(
        SM.getSpellingLoc(E ? E->getExprLoc() : S->getBeginLoc()),
        S->getStmtClass());
  };
  if (Nodes.empty())
    for (const CallGraph::Node &Each : Graph.nodes())
      if (Each.IsUserCode)
        walk(Each.Function->getBody(), [&](const Stmt *S) {
          if (isa<LambdaExpr>(S))
            return false;
          Nodes[KeyOf(S)].push_back({Each.Function, S});
          return true;
        });
  return Nodes[KeyOf(Node)];
}

void Spellings::forEachPlace(
    llvm::function_ref<void(SourceLocation, uint8_t, bool)> Visit) {
  for (const auto &[Loc, Spelled] : Places)
    if (Spelled.Demands || Spelled.HasFix)
      Visit(Loc, Spelled.Demands, Spelled.HasFix);
}

} // namespace tl_atomic
