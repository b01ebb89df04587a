//===- Findings.cpp - Keeps one hazard for each cause ---------------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Sides.h"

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

Hazard unreleased(const Execution &Run, const Action &Payload,
                  const Action &Signal, const Action *Short) {
  Hazard H(Short ? Hazard::NarrowRelease : Hazard::NoRelease);
  H.First = partyOf(Run, Payload);
  H.Signal = partyOf(Run, Signal);
  if (Short)
    H.Short = partyOf(Run, *Short);
  return H;
}

Hazard describe(Hazard::Kind What, const Side &From, const Side &To) {
  Hazard H(What);
  if (From.In) {
    H.First = partyOf(From.run(), *From.Payload);
    H.Signal = partyOf(From.run(), *From.Flag);
  }
  if (To.In) {
    H.Second = partyOf(To.run(), *To.Payload);
    H.Wait = partyOf(To.run(), *To.Flag);
  }
  if (!From.In || !To.In)
    return H;
  const Scope Among = meeting(From, To).value_or(Scope::Device);
  H.Needed = std::min(Among, Scope::Block);
  // Lanes that run in step, and flags that are plain stores, are in wide use.
  H.IsStrict = Among == Scope::Warp && From.event().IsVolatile;
  // A global flag is seldom meant for a block's own memory.
  H.IsStrict |= From.Payload->isInShared() && !From.Flag->isInShared() &&
                (Among == Scope::Warp || What != Hazard::AfterSignal);
  H.IsStrict |= !From.run().event(*From.Flag).isStrong();

  // No peer can take a lock of device scope.
  if (To.run().Role.takesLock(To.Flag->Node) &&
      To.run().event(*To.Flag).Visibility != Scope::System)
    H.Second.Who.IsInLaterBlock = H.Wait.Who.IsInLaterBlock |=
        Among == Scope::Device && From.In == To.In &&
        From.run().inOneBlock(*From.Flag, *To.Flag);
  else if (From.cells().IsFromTable ||
           isForSystem(From.run().event(*From.Flag)))
    H.Needed = Among == Scope::Device ? Scope::System : H.Needed;
  return H;
}

} // namespace tl_atomic
