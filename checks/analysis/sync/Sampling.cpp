//===- Sampling.cpp - Runs the threads that a launch needs as witnesses ---===//

#include "analysis/sync/Sampling.h"
#include "analysis/sync/Interpreter.h"
#include "analysis/sync/Rivals.h"
#include "llvm/ADT/BitVector.h"
#include "llvm/ADT/SetOperations.h"

using namespace clang;

namespace tl_atomic {

static llvm::BitVector reachedBy(const Execution &Run, ArrayRef<Trace> Traces) {
  llvm::BitVector Reached(Run.Graph.nodes().size());
  for (const Trace &Each : Traces)
    for (const Action &A : Each.Actions)
      Reached.set(A.Node);
  return Reached;
}

/// Whether the threads of other blocks can show more than those of the first.
static bool needsOtherBlocks(const Execution &Run,
                             const llvm::BitVector &Reached, bool WantsStrict) {
  llvm::SmallDenseSet<Symbol, 16> Read, Written;
  bool Needs = false;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (!E.isAccess() || Run.Role.isIdle(Node))
      return;
    if (E.Spaces == Shared) {
      Needs |= !Reached[Node];
      return;
    }
    (E.writes() ? Written : Read).insert(Run.Role.group(Node).Root);
    Needs |= (!Reached[Node] && E.reads() && Run.Graph.mayPoll(Node)) ||
             E.isStrong() || (E.writes() && WantsStrict);
  });
  return Needs || llvm::set_intersects(Read, Written);
}

std::vector<Trace> runSample(Execution &Run, bool WantsStrict) {
  std::vector<Trace> Traces;
  Broadcasts Sent;
  const SmallVectorImpl<SampleThread> &Threads = Run.People.Threads;
  const auto RunWhile = [&](bool IsFirstBlock) {
    while (Traces.size() < Threads.size() &&
           (Threads[Traces.size()].BlockId == 0) == IsFirstBlock) {
      std::optional<Trace> Made = interpret(Run, Traces.size(), Sent);
      if (!Made)
        return false;
      Traces.push_back(std::move(*Made));
    }
    return true;
  };
  if (!RunWhile(/*IsFirstBlock=*/true))
    return {};
  const Rivals More = findRivals(Run, Traces);
  for (const SampleThread &Each : More.InOtherRoles)
    Run.People.admit(Each.Index, /*InNextBlockToo=*/true);
  for (const SampleThread &Each : More.InSharedCells)
    Run.People.admit(Each.Index, /*InNextBlockToo=*/false);
  if (!RunWhile(/*IsFirstBlock=*/true))
    return {};
  if (Run.People.isOneBlock())
    return Traces;
  if (const llvm::BitVector Reached = reachedBy(Run, Traces);
      needsOtherBlocks(Run, Reached, WantsStrict)) {
    mirrorFirstBlock(Run, Traces);
    replaceFirstBlock(Run, Reached);
    if (!RunWhile(/*IsFirstBlock=*/false))
      return {};
  }
  Traces.resize(Threads.size());
  return Traces;
}

} // namespace tl_atomic
