//===- Speedups.cpp - The atomics that could be faster --------------------===//

#include "analysis/speed/Speedups.h"

using namespace clang;

namespace tl_atomic {

Speedups::Speedups(ArrayRef<const Summary *> Roots, Summaries &Store,
                   CallSites &Sites)
    : Seen(observeTraffic(Roots, Store)) {
  const Vocabulary &Words = Store.words();
  for (const CallGraph::Node &Node : Store.graph().nodes()) {
    const FunctionDecl *Function = Node.Function;
    if (!Node.IsUserCode || !Node.IsRelevant || !Function->getBody() ||
        Function->isDependentContext() || isHostOnly(Function))
      continue;
    // A mere wrapper's add is its callers'.
    const Summary &Alone = Store.alone(Function);
    if (Alone.Effects.empty() ||
        (!isKernel(Function) && forwardsAdd(Alone, Words)))
      continue;
    const EventGraph Graph(Alone, Words);
    llvm::append_range(Runs, findAddRuns(Graph, Sites, Words));
    llvm::append_range(Emulations, findEmulations(Graph, Words));
  }
  for (const AddRun &Run : Runs)
    for (const AddStatement &Add : Run.Adds)
      RunOf[Add.Call] = &Run;
  for (const Emulation &Each : Emulations)
    if (Each.IsWholeFunction)
      EmulationOf[Each.Function] = &Each;
}

bool Speedups::isContended(const AddStatement &Add) const {
  // Another thread's add is ordered by none of this thread's fences.
  const Traffic Own = traffic(Add.Call);
  return Own.IsContended && !Own.ReachesOther && !Own.IsFenced;
}

} // namespace tl_atomic
