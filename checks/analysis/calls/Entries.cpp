//===- Entries.cpp - Where users' code calls into a library ---------------===//

#include "analysis/calls/Entries.h"

namespace tl_atomic {

void forEachEntry(
    llvm::ArrayRef<const CallGraph::Node *> Targets, const Step *Below,
    Summaries &Store,
    llvm::function_ref<void(const CallGraph::Edge &, const Step *)> Visit) {
  std::deque<std::pair<const CallGraph::Node *, const Step *>> Work;
  llvm::DenseSet<const CallGraph::Node *> Seen;
  for (const CallGraph::Node *Target : Targets)
    if (Target && !Target->IsUserCode && Seen.insert(Target).second)
      Work.emplace_back(Target, Below);
  for (; !Work.empty(); Work.pop_front()) {
    const auto [Callee, Rest] = Work.front();
    for (const CallGraph::Edge &Call : Callee->Callers) {
      const Step *Path =
          Store.keep(Step{Call.Call->getExprLoc(), Callee->Function, Rest});
      if (Call.From->IsUserCode)
        Visit(Call, Path);
      else if (Seen.insert(Call.From).second)
        Work.emplace_back(Call.From, Path);
    }
  }
}

} // namespace tl_atomic
