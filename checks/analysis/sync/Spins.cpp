//===- Spins.cpp - Waits that may never end -------------------------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

/// The plain read in loop \p Index that is all that can end it.
static std::optional<unsigned> plainPoll(const Execution &Run, unsigned Index,
                                         bool &HasFence) {
  const Program &Code = Run.Code;
  const Program::Loop &Loop = Code.loops()[Index];
  const auto IsUnknown = [&](unsigned Each) { return Code[Each].isObscure(); };
  if (Loop.Exits.empty() || Code[Loop.Repeated].Carrier > Index ||
      Code.mentions(Loop.Repeated, IsUnknown))
    return std::nullopt;
  std::optional<unsigned> Poll;
  for (const unsigned Node : llvm::seq(Loop.Begin, Loop.End)) {
    const Event &E = Run.Graph[Node];
    const bool Decides =
        E.reads() && Code.uses(Loop.Repeated, Code.operands(Node).Result);
    const auto *Asm = dyn_cast_or_null<GCCAsmStmt>(E.Node);
    if (E.What == Event::Opaque || E.What == Event::Barrier ||
        E.What == Event::Halt ||
        (Decides && (E.isStrong() || (Asm && Asm->isVolatile()))))
      return std::nullopt;
    HasFence |= E.What == Event::Fence || E.What == Event::Atomic ||
                E.What == Event::Converge;
    // Of a pointer and what it leads to, the later is the flag.
    if (Decides)
      Poll = Node;
  }
  // The thread's own store, through any pointer, may be what ends it.
  if (llvm::any_of(llvm::seq(Loop.Begin, Loop.End),
                   [&](unsigned Node) {
                     return Run.Graph[Node].What == Event::Write;
                   }) ||
      (Poll &&
       llvm::any_of(llvm::seq(Loop.Begin, Loop.End), [&](unsigned Node) {
         return Run.Role.updates(Node) &&
                Run.Role.group(Node).overlaps(Run.Role.group(*Poll));
       })))
    return std::nullopt;
  return Poll;
}

static void findPlainSpins(Findings &Out) {
  const Execution &Run = Out.Run;
  llvm::SmallDenseMap<unsigned, bool> Polls;
  for (unsigned Index = 0; Index < Run.Code.loops().size(); ++Index)
    if (bool HasFence = false;
        const auto Poll = plainPoll(Run, Index, HasFence))
      Polls[*Poll] = HasFence;
  if (Polls.empty())
    return;
  Run.forEachAction([&](const Action &A) {
    const auto Poll = Polls.find(A.Node);
    if (Poll == Polls.end())
      return;
    Hazard H(Hazard::PlainSpin);
    // The compiler loads again after a fence, though PTX does not promise it.
    H.IsStrict = Poll->second;
    H.First = partyOf(Run, A);
    Out.add(symbol(Hazard::PlainSpin, A.Node), std::move(H));
    Out.explain(symbol(Run.Role.group(A.Node).id(), Hazard::Unordered), false);
    Out.explain(symbol(A.Phase), false);
  });
}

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
    return (Each.What == Term::Builtin && Each.Number / 3 == GridSize / 3) ||
           (Each.What == Term::Literal && Each.Number == Run.Shape.Grid[0] &&
            Each.Number > 1);
  };
  return Loop != EventGraph::None && Code.loops()[Loop].Exits.size() == 1 &&
         Code.mentions(Code.loops()[Loop].Repeated, IsGrid);
}

/// Whether the block's index says what \p Spin waits for.
static bool goesByIndex(const Execution &Run, const Action &Spin) {
  const unsigned Loop = Run.Role.spinLoop(Spin.Node);
  const auto IsIndex = [&](unsigned Index) {
    return Run.Code[Index].What == Term::Builtin &&
           Run.Code[Index].Number / 3 == BlockIndex / 3;
  };
  return ((Spin.Address.Origins | Spin.GuardOrigins) & FromBlock) ||
         (Loop != EventGraph::None &&
          Run.Code.mentions(Run.Code.loops()[Loop].Repeated, IsIndex));
}

static void findStalls(Findings &Out) {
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

void findSpinFaults(Findings &Out) {
  findPlainSpins(Out);
  findStalls(Out);
}

} // namespace tl_atomic
