//===- Findings.cpp - Keeps one hazard for each cause ---------------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

bool Findings::wants(Symbol Cause, bool IsStrict) const {
  const auto Before = ByCause.find(Cause);
  return (WantsStrict || !IsStrict) &&
         (Before == ByCause.end() || (Before->second.IsStrict && !IsStrict));
}

void Findings::explain(Symbol Cause, bool IsStrict) {
  ByCause.try_emplace(Cause, Known{IsStrict, Nowhere}).first->second.IsStrict &=
      IsStrict;
}

void Findings::add(Symbol Cause, Hazard Found) {
  if (!wants(Cause, Found.IsStrict))
    return;
  explain(Cause, Found.IsStrict);
  if (!Found.Shape.Where)
    Found.Shape = Run.Shape;
  size_t &Index = ByCause.find(Cause)->second.Index;
  if (Index != Nowhere) {
    All[Index] = std::move(Found);
    return;
  }
  Index = All.size();
  All.push_back(std::move(Found));
}

Party partyOf(const Execution &Run, const Action &A) {
  return {Run.Graph.nodes()[A.Node].Anchor, &Run.event(A), Run.thread(A),
          cellName(Run.event(A), Run.Graph.terms())};
}

bool isUniformAround(const Execution &Run, const Action &A, const Action &B) {
  const Program &Code = Run.Code;
  const auto Others = Code.conjuncts(B.Node);
  return llvm::none_of(Code.conjuncts(A.Node),
                       [&](unsigned Each) {
                         return Code[Each].Diverges && Others.contains(Each);
                       }) &&
         llvm::none_of(Code.loops(), [&](const Program::Loop &Each) {
           return Each.contains(A.Node) && Each.contains(B.Node) &&
                  Code[Each.Repeated].Diverges;
         });
}

} // namespace tl_atomic
