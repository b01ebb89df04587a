//===- BlockFences.cpp - Fences that stop short of a flag's other end -----===//
//
// A fence right before a signal shows that there is a payload, even where the
// other side's use of it cannot be matched.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"

namespace tl_atomic {

// How far the payload may be from the fence, in a thread's actions.
constexpr size_t Adjoining = 32;

/// What another block does to the cell of \p Own, if it \p Suits. Of several, a
/// wait.
static const Action *otherEnd(const Execution &Run, const Action &Own,
                              llvm::function_ref<bool(const Action &)> Suits) {
  const Action *Found = nullptr;
  Run.forEachAction([&](const Action &A) {
    if ((!Found || (Run.Role.wait(Found->Node) == Wait::None &&
                    Run.Role.wait(A.Node) != Wait::None)) &&
        !Run.inOneBlock(A, Own) && Suits(A) &&
        Run.Role.group(A.Node).id() == Run.Role.group(Own.Node).id() &&
        (Run.overlap(A, Own) >= Overlap::ByThreadData ||
         (A.Address.Parts[Quantity::ThreadData] &&
          !A.Address.Parts[Quantity::BlockData] &&
          !Own.Address.Parts[Quantity::BlockData] &&
          A.Address.comesFrom(FromData))) &&
        Run.canBothHappen(A, Own))
      Found = &A;
  });
  return Found;
}

static bool isGlobal(const Execution &Run, const Action &A) {
  return Run.event(A).isAccess() && !A.isInShared() &&
         Run.event(A).Spaces != Shared && Run.Role.group(A.Node).Root;
}

static void checkBefore(Findings &Out, const Protocol &In, const Action &Fence,
                        const Action &Signal) {
  const Execution &Run = In.Run;
  const Symbol Cause = symbol(Hazard::NoRelease, Signal.Node);
  if (!isGlobal(Run, Signal) || !Run.Role.updates(Signal.Node) ||
      Run.Role.takesLock(Signal.Node) || !Out.wants(Cause, false))
    return;
  const auto Earlier = llvm::reverse(
      Run.Traces[Fence.Who].before(Fence.At).take_back(Adjoining));
  const auto Payload = llvm::find_if(Earlier, [&](const Action &A) {
    return isGlobal(Run, A) && Run.event(A).What == Event::Write &&
           !(A.Address == Signal.Address) &&
           !Run.Logic.excludes(A.When, Signal.When);
  });
  if (Payload == Earlier.end() ||
      In.release(*Payload, Signal).Reach != Scope::Block)
    return;
  const Action *Reader = otherEnd(Run, Signal, [&](const Action &A) {
    return Run.event(A).reads() &&
           (!Run.Role.updates(A.Node) || Run.Role.wait(A.Node) != Wait::None);
  });
  if (!Reader)
    return;
  Hazard H(Hazard::NarrowRelease);
  H.IsStrict = !Run.event(Signal).isStrong() ||
               !Run.event(*Reader).isStrong() || !Run.Role.isUsed(Reader->Node);
  H.First = partyOf(Run, *Payload);
  H.Short = partyOf(Run, Fence);
  H.Signal = partyOf(Run, Signal);
  H.Second = partyOf(Run, *Reader);
  Out.add(Cause, std::move(H));
}

void findBlockFenceFaults(Findings &Out, const Protocol &In) {
  const Execution &Run = In.Run;
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>> Seen;
  for (const Trace &Each : Run.Traces)
    for (const Action &A : Each.Actions) {
      const Event &E = Run.event(A);
      if (E.What != Event::Fence || E.Visibility != Scope::Block ||
          Run.Role.isInSpin(A.Node) || !Seen.insert({A.Node, A.Who}).second)
        continue;
      if (&A != &Each.Actions.back())
        checkBefore(Out, In, A, (&A)[1]);
    }
}

} // namespace tl_atomic
