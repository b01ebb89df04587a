//===- Hazards.cpp - The synchronisation faults of a unit -----------------===//

#include "analysis/sync/Hazards.h"
#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

namespace {

/// One launch, with all that its findings refer to.
struct Subject {
  Subject(std::shared_ptr<const EventGraph> Graph,
          std::shared_ptr<const Program> Code, const Launch &Shape,
          bool WantsStrict)
      : Graph(std::move(Graph)), Code(std::move(Code)),
        Run(*this->Graph, *this->Code, Shape, WantsStrict),
        Out(Run, WantsStrict) {}

  std::shared_ptr<const EventGraph> Graph;
  std::shared_ptr<const Program> Code;
  Execution Run;
  Findings Out;
};

} // namespace

/// Whether the events leave room for a hazard at all.
static bool mayRace(const EventGraph &Graph, bool WantsStrict) {
  llvm::SmallDenseSet<Symbol> Read, Written;
  bool Shares = false;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (!E.isAccess())
      return;
    (E.writes() ? Written : Read).insert(E.Object);
    Shares =
        Shares || E.isStrong() ||
        (E.writes() ? WantsStrict || E.Spaces != Global : Graph.mayPoll(Node));
  });
  return Shares || llvm::any_of(Written, [&](Symbol Each) {
           return Read.contains(Each);
         });
}

/// The nodes of the event graph of \p Function, or \p Limit if it has more.
static size_t expandedSize(const Summary &Function, size_t Limit,
                           llvm::DenseMap<const Summary *, size_t> &Known) {
  if (const auto Found = Known.find(&Function); Found != Known.end())
    return Found->second;
  size_t Size = Function.Blocks.size();
  Function.forEachEvent([&](const Event &E) {
    Size += E.What == Event::Call ? expandedSize(*E.Callee, Limit, Known) : 1;
  });
  return Known[&Function] = std::min(Size, Limit);
}

static bool signalsOrWaits(const EventGraph &Graph) {
  return llvm::any_of(Graph.nodes(), [](const EventGraph::Node &Each) {
    return Each.Happens && Each.Happens->isAccess() && Each.Happens->isStrong();
  });
}

static std::vector<const CallGraph::Node *> startsOf(const CallGraph &Calls) {
  std::vector<const CallGraph::Node *> Starts;
  for (const CallGraph::Node &Node : Calls.nodes())
    if (Node.Function->getBody() && !isHostOnly(Node.Function) &&
        (isKernel(Node.Function)
             ? Node.IsUserCode || Node.RunsFunctor
             : Node.IsUserCode && Node.IsRelevant && Node.Callers.empty()))
      Starts.push_back(&Node);
  return Starts;
}

/// A library's kernel is trusted with its own accesses.
static bool involvesLibrary(const Hazard &H, const Vocabulary &Words) {
  return llvm::any_of(std::array{&H.First, &H.Second, &H.Signal, &H.Wait},
                      [&](const Party *Each) {
                        return *Each && !Words.isUserCode(Each->At->Function);
                      });
}

/// Whether \p Function can never run: the source file that has the kernels
/// keeps it to itself, and does not use it.
static bool isDead(const FunctionDecl *Function,
                   ArrayRef<const CallGraph::Node *> Starts) {
  const SourceManager &SM = Function->getASTContext().getSourceManager();
  const SourceLocation Loc = SM.getExpansionLoc(Function->getLocation());
  return !isKernel(Function) && !Function->isReferenced() &&
         (Function->isInlined() || !Function->isExternallyVisible()) &&
         SM.isInMainFile(Loc) &&
         SM.getFilename(Loc).ends_with_insensitive(".cu") &&
         llvm::any_of(Starts, [](const CallGraph::Node *Each) {
           return isKernel(Each->Function);
         });
}

Hazards::Hazards(Summaries &Store, const SyncOptions &Options) {
  // One launch of one instantiation stands for a kernel among the others.
  std::vector<std::unique_ptr<Subject>> Open;
  llvm::DenseSet<SourceLocation> Represented;
  llvm::DenseMap<const Summary *, size_t> Sizes;
  const std::vector<const CallGraph::Node *> Starts = startsOf(Store.graph());
  const auto Close = [&](Subject &Done) {
    std::vector<Hazard> Found = Done.Out.take();
    if (Done.Run.Shape.IsDisabled ||
        isDead(Done.Graph->root().Function, Starts))
      for (Hazard &H : Found)
        H.IsStrict = true;
    llvm::erase_if(Found, [&](const Hazard &H) {
      return involvesLibrary(H, Store.words()) ||
             (H.IsStrict && !Options.WantsStrict);
    });
    if (!Found.empty())
      Graphs.push_back(Done.Graph);
    llvm::move(Found, std::back_inserter(All));
  };
  for (const CallGraph::Node *Start : Starts) {
    const FunctionDecl *Function = Start->Function;
    const Summary &Alone = Store.alone(Function);
    constexpr size_t MaxNodes = 100000;
    if (expandedSize(Alone, MaxNodes, Sizes) == MaxNodes) {
      Refused.push_back(Function);
      continue;
    }
    const auto Graph = std::make_shared<const EventGraph>(Alone, Store.words());
    // The atomics of a function that is not followed are counted already.
    if ((Alone.Blocks.empty() && !Start->IsRelevant) || Graph->isCutShort())
      Refused.push_back(Function);
    if (Graph->isCutShort() || !mayRace(*Graph, Options.WantsStrict))
      continue;
    const auto Code = std::make_shared<const Program>(*Graph);
    const bool HandsOver = signalsOrWaits(*Graph);
    SmallVector<Launch, 1> Shapes = launchesOf(*Start);
    if (const auto Given = Options.Launches.find(simpleName(Function));
        Given != Options.Launches.end())
      Shapes = {Given->second};
    for (const Launch &Shape : Shapes) {
      auto Each =
          std::make_unique<Subject>(Graph, Code, Shape, Options.WantsStrict);
      if (Each->Run.Traces.empty()) {
        Refused.push_back(Function);
        break;
      }

      findPlainSpins(Each->Out);
      findStalls(Each->Out);
      findLockFaults(Each->Out);
      findConflicts(Each->Out);
      findRepeatedUpdates(Each->Out);
      findUninitialized(Each->Out, *Start);
      findHiddenSignals(Each->Out, *Start);
      if (HandsOver && Represented.insert(Function->getLocation()).second) {
        Open.push_back(std::move(Each));
        continue;
      }
      if (HandsOver)
        findHandOffFaults(&Each->Out, /*AreAll=*/false);
      Close(*Each);
    }
  }

  SmallVector<Findings *> Launches;
  for (const std::unique_ptr<Subject> &Each : Open)
    Launches.push_back(&Each->Out);
  findHandOffFaults(Launches, /*AreAll=*/true);
  for (const std::unique_ptr<Subject> &Each : Open) {
    Close(*Each);
    Graphs.push_back(Each->Graph);
  }
}

} // namespace tl_atomic
