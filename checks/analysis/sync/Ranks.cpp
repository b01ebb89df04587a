//===- Ranks.cpp - Flags in a table of all ranks' buffers -----------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Peers.h"

using namespace clang;

namespace tl_atomic {

/// The threads of a peer run the same code, with the entries of the table in
/// other roles.
void findRankFaults(Findings &Out) {
  const Execution &Run = Out.Run;
  constexpr size_t MaxEnds = 64;
  llvm::SmallMapVector<unsigned, const Action *, 8> Ends;
  Run.forEachAction([&](const Action &A) {
    if (Run.event(A).What == Event::Atomic && !A.isInShared() &&
        (Run.Role.isPolled(A.Node) || Run.Role.group(A.Node).IsFromTable) &&
        Ends.size() < MaxEnds)
      Ends.try_emplace(A.Node, &A);
  });
  for (const Action *Narrow : llvm::make_second_range(Ends)) {
    const Scope Own = Run.event(*Narrow).Visibility;
    const Action *Wide = nullptr;
    // The table may also hold flags that stay on the device.
    bool HasWideTwin = false;
    for (const Action *Other : llvm::make_second_range(Ends)) {
      if (Run.event(*Other).Visibility != Scope::System ||
          !areOneFlag(Run, Narrow->Node, Other->Node))
        continue;
      const bool IsTwin =
          Run.Role.updates(Other->Node) == Run.Role.updates(Narrow->Node);
      HasWideTwin |= IsTwin && Own < Scope::Block;
      if (Other->Who == Narrow->Who && Other->When == Narrow->When &&
          Other->Phase == Narrow->Phase &&
          Other->Address.Parts != Narrow->Address.Parts)
        Wide = Other;
    }
    if (Own == Scope::System || !Wide || HasWideTwin)
      continue;
    Hazard H(Hazard::NarrowForPeer);
    H.First = partyOf(Run, *Narrow);
    H.Second = partyOf(Run, *Wide);
    H.Needed = Scope::System;
    Out.add(symbol(Hazard::NarrowAtomic, Narrow->Node), std::move(H));
  }
}

} // namespace tl_atomic
