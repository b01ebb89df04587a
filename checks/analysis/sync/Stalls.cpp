//===- Stalls.cpp - Waits for blocks that may not be running --------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

/// Whether no GPU can run all the blocks of \p Shape at once.
static bool exceedsAnyGpu(const Launch &Shape) {
  constexpr int64_t MaxProcessors = 256, MaxBlocks = 32, MaxThreads = 2048;
  const auto Size = [](const std::array<int64_t, 3> &Extent) {
    double Product = 1;
    for (const int64_t Each : Extent)
      Product *= static_cast<double>(std::max<int64_t>(Each, 1));
    return Product;
  };
  return Size(Shape.Grid) >
         MaxProcessors *
             std::min<double>(MaxBlocks, MaxThreads / Size(Shape.Block));
}

/// Whether the loop of \p Spin waits for a count that grows with the grid.
static bool awaitsWholeGrid(const Execution &Run, const Action &Spin) {
  const unsigned Loop = Run.Role.spinLoop(Spin.Node);
  const Program &Code = Run.Code;
  const auto IsGrid = [&](unsigned Index) {
    const Program::Step &Each = Code[Index];
    return Each.isMemberOf(GridSize) ||
           (Each.What == Term::Literal && Each.Number == Run.Shape.Grid[0] &&
            Each.Number > 1);
  };
  return Loop != EventGraph::None && Code.loops()[Loop].Exits.size() == 1 &&
         Code.mentions(Code.loops()[Loop].Repeated, IsGrid);
}

/// Whether the block's index says what \p Spin waits for.
static bool goesByIndex(const Execution &Run, const Action &Spin) {
  const unsigned Loop = Run.Role.spinLoop(Spin.Node);
  return ((Spin.Address.Origins | Spin.GuardOrigins) & FromBlock) ||
         (Loop != EventGraph::None &&
          Run.Code.usesBlockIndex(Run.Code.loops()[Loop].Repeated));
}

void findStalls(Findings &Out) {
  const Execution &Run = Out.Run;
  const bool IsTooLarge = Run.Shape.Where && exceedsAnyGpu(Run.Shape);
  if (!Run.Role.hasWaits() || (!IsTooLarge && !Out.WantsStrict))
    return;
  const auto Try = [&](const Action &Spin, const Action &Signal) {
    if (Run.Role.wait(Spin.Node) != Wait::Spin ||
        Run.Role.takesLock(Spin.Node) || !Run.Role.updates(Signal.Node) ||
        Run.Role.takesLock(Signal.Node))
      return;
    // In a barrier each block also arrives before it waits.
    const bool IsBarrier =
        Signal.At < Spin.At && Run.counterpart(Signal, Spin.Who) &&
        Run.counterpart(Spin, Signal.Who) &&
        Run.overlap(*Run.counterpart(Signal, Spin.Who), Signal) ==
            Overlap::Exact;
    Hazard H(IsBarrier ? Hazard::NotResident : Hazard::IndexOrder);
    H.IsStrict = !IsBarrier;
    if (IsBarrier ? !IsTooLarge || !(awaitsWholeGrid(Run, Spin) ||
                                     Run.Role.isControlled(Signal.Node))
                  : Run.thread(Signal).BlockId != 0 || !goesByIndex(Run, Spin))
      return;
    const Symbol Cause = symbol(H.What, Spin.Node);
    if (!Out.wants(Cause, H.IsStrict) || !Run.canBothHappen(Spin, Signal))
      return;
    H.First = partyOf(Run, Spin);
    H.Second = partyOf(Run, Signal);
    Out.add(Cause, std::move(H));
  };
  forEachOverlap(Run, [&](const Action &A, const Action &B, Overlap How) {
    if (How != Overlap::Exact || Run.inOneBlock(A, B))
      return;
    Try(A, B);
    Try(B, A);
  });
}

} // namespace tl_atomic
