//===- Ranks.cpp - Flags in a table of all ranks' buffers -----------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

/// Whether the two are to one flag, in buffers of which a table holds some.
static bool areOneFlag(const Execution &Run, unsigned A, unsigned B) {
  const Group &Left = Run.Role.group(A), &Right = Run.Role.group(B);
  return (Run.Role.isPolled(A) || Run.Role.isPolled(B)) &&
         (Left.IsFromTable || Right.IsFromTable) &&
         (Left.overlaps(Right) || (Left.Field && Left.Field == Right.Field));
}

/// The threads of a peer run the same code, with the entries of the table in
/// other roles.
static void checkScopes(Findings &Out) {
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

/// A thread that stores a number in a peer's flag, and then waits for that
/// number in its own, signals.
static void checkPlainSignal(Findings &Out, const Action &Spin) {
  const Execution &Run = Out.Run;
  const unsigned Loop = Run.Role.spinLoop(Spin.Node);
  if (!Out.WantsStrict || Loop == EventGraph::None || Spin.isInShared())
    return;
  constexpr size_t Just = 8;
  const Group &Own = Run.Role.group(Spin.Node);
  for (const Action &Store :
       Run.Traces[Spin.Who].before(Spin.At).take_back(Just)) {
    const Group &Theirs = Run.Role.group(Store.Node);
    if (Run.event(Store).What != Event::Write || Run.event(Store).IsVolatile ||
        !Theirs.IsFromTable || Theirs.Entry == Own.Entry ||
        !areOneFlag(Run, Store.Node, Spin.Node) ||
        !Run.Code.uses(Run.Code.loops()[Loop].Repeated,
                       Run.Code.operands(Store.Node).Operand))
      continue;
    Hazard H(Hazard::PlainSignal);
    H.IsStrict = true;
    H.First = partyOf(Run, Store);
    H.Second = partyOf(Run, Spin);
    Out.add(symbol(Hazard::PlainSignal, Store.Node), std::move(H));
  }
}

void findRankFaults(Findings &Out, const Protocol &In) {
  for (const Protocol::End &Wait : In.Waits)
    checkPlainSignal(Out, *Wait.Flag);
  checkScopes(Out);
}

} // namespace tl_atomic
