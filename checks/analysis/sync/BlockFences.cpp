//===- BlockFences.cpp - Fences that stop short of a flag's other end -----===//
//
// A fence right before a signal shows that there is a payload, even where the
// other side's use of it cannot be matched.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Sides.h"

namespace tl_atomic {

/// Whether \p Read may be to the cell of \p Signal, from another block.
static bool mayReceive(const Execution &Run, const Action &Read,
                       const Action &Signal) {
  const bool IsPicked = Read.Address.Parts[Quantity::ThreadData] &&
                        Read.Address.comesFrom(FromData) &&
                        !Read.Address.Parts[Quantity::BlockData] &&
                        !Signal.Address.Parts[Quantity::BlockData];
  return Run.event(Read).reads() && !Run.inOneBlock(Read, Signal) &&
         (!Run.Role.updates(Read.Node) ||
          Run.Role.wait(Read.Node) != Wait::None) &&
         Run.Role.group(Read.Node).id() == Run.Role.group(Signal.Node).id() &&
         (IsPicked || Run.overlap(Read, Signal) >= Overlap::ByThreadData) &&
         Run.canBothHappen(Read, Signal);
}

static bool isGlobal(const Execution &Run, const Action &A) {
  return Run.event(A).isAccess() && !A.isInShared() &&
         Run.event(A).Spaces != Shared && Run.Role.group(A.Node).Root;
}

static void checkFence(Findings &Out, const Protocol &In, const Action &Fence) {
  const Execution &Run = In.Run;
  constexpr size_t Adjoining = 32;
  // Loads may lie between, for the signal's address.
  const auto Later = Run.Traces[Fence.Who]
                         .from(Fence.At + 1)
                         .take_front(Adjoining)
                         .drop_while([&](const Action &A) {
                           return Run.event(A).What == Event::Read;
                         });
  if (Later.empty())
    return;
  const Action &Signal = Later.front();
  const Symbol Cause = symbol(Hazard::NoRelease, Signal.Node);
  if (!isGlobal(Run, Signal) || !Run.Role.updates(Signal.Node) ||
      Run.Role.takesLock(Signal.Node) || !Out.wants(Cause, false))
    return;
  const auto Earlier = llvm::reverse(
      Run.Traces[Fence.Who].before(Fence.At).take_back(Adjoining));
  // Right after a wait, the fence is there to acquire.
  if (Earlier.empty() || Run.Role.wait(Earlier.begin()->Node) != Wait::None)
    return;
  const auto Payload = llvm::find_if(Earlier, [&](const Action &A) {
    return isGlobal(Run, A) &&
           (Run.event(A).What == Event::Write ||
            Run.event(A).performs(Operation::Store)) &&
           !(A.Address == Signal.Address) &&
           !Run.Logic.excludes(A.When, Signal.When);
  });
  if (Payload == Earlier.end() ||
      In.release(*Payload, Signal).Reach != Scope::Block)
    return;
  const auto Polls = [&](const Action *A) {
    return A &&
           (Run.Role.wait(A->Node) != Wait::None ||
            (Run.event(*A).What == Event::Atomic && Run.Role.isUsed(A->Node)));
  };
  const Action *Reader = nullptr;
  Run.forEachAction([&](const Action &A) {
    if ((!Reader || (Polls(&A) && !Polls(Reader))) &&
        mayReceive(Run, A, Signal) &&
        (Run.Role.wait(A.Node) != Wait::Spin ||
         wakes({&In, &Signal, &*Payload}, {&In, &A, &A})))
      Reader = &A;
  });
  if (!Reader)
    return;
  Hazard H = unreleased(Run, *Payload, Signal, &Fence);
  H.IsStrict = !Run.event(Signal).isStrong() || !Polls(Reader);
  H.Second = partyOf(Run, *Reader);
  Out.add(Cause, std::move(H));
}

void findBlockFenceFaults(Findings &Out, const Protocol &In) {
  const Execution &Run = In.Run;
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>> Seen;
  for (const Trace &Each : Run.Traces)
    for (const Action &A : Each.Actions) {
      const Event &E = Run.event(A);
      if (E.What == Event::Fence && E.Visibility == Scope::Block &&
          !Run.Role.isInSpin(A.Node) && Seen.insert({A.Node, A.Who}).second)
        checkFence(Out, In, A);
    }
}

} // namespace tl_atomic
