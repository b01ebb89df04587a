//===- Scopes.cpp - Whether an atomic reaches its rival -------------------===//

#include "analysis/sync/Scopes.h"

using namespace clang;

namespace tl_atomic {

/// Whether each thread of a block has the cell of \p Atomic to itself, so that
/// it can only be meant for other blocks.
static bool isUncontended(const Execution &Run, const History &Past,
                          const Action &Atomic) {
  const Program &Code = Run.Code;
  const unsigned Address = Code.operands(Atomic.Node).Address;
  const auto Folds = [&](unsigned Index) {
    return Code[Index].Diverges && Code[Index].folds();
  };
  if (Atomic.Address.Parts[Quantity::ThreadData] ||
      !Past.isOnlyAtomic(Atomic.Node) || Code.mentions(Address, Folds))
    return false;
  bool IsShared = false;
  if (Code[Address].Carrier)
    Run.forEachAction([&](const Action &A) {
      IsShared |= A.Node == Atomic.Node && A.Who != Atomic.Who &&
                  Run.inOneBlock(A, Atomic) &&
                  Run.overlap(A, Atomic) != Overlap::Apart;
    });
  if (IsShared)
    return false;
  // Or else it is left to one thread, which only a second warp can show.
  return Atomic.Address.comesFrom(1 << ThreadIndex)
             ? Run.People.BlockExtent[1] * Run.People.BlockExtent[2] == 1
             : Run.People.Certain > WarpSize && !Run.isCollective(Atomic);
}

/// Whether the block of \p Signal spins on such cells, but finds its own by
/// other data.
static bool isAwaitedElsewhere(const Execution &Run, const Action &Signal) {
  bool Waits = false;
  for (const Trace &Each : Run.Traces) {
    for (const Action &Spin : Each.waits()) {
      if (!Run.inOneBlock(Spin, Signal) ||
          !Run.Role.group(Spin.Node).overlaps(Run.Role.group(Signal.Node)))
        continue;
      if (Spin.Address.Parts[Quantity::BlockData] ==
          Signal.Address.Parts[Quantity::BlockData])
        return false;
      Waits = true;
    }
  }
  return Waits;
}

/// Whether the block of \p Spin sets such cells, but finds those by other data.
static bool isSetElsewhere(const Execution &Run, const Action &Spin) {
  if (Run.Role.wait(Spin.Node) != Wait::Spin || Run.Role.updates(Spin.Node))
    return false;
  bool SetsOwn = false;
  Run.forEachAction([&](const Action &A) {
    SetsOwn |= Run.inOneBlock(A, Spin) && Run.Role.updates(A.Node) &&
               Run.overlap(A, Spin) >= Overlap::ByThreadData;
  });
  return !SetsOwn;
}

std::optional<Ruling> judgeScope(const Execution &Run, const History &Past,
                                 const Action &A, const Action &B,
                                 Overlap How) {
  // Two blocks may be in one cluster.
  const Scope Narrow = Run.inOneBlock(A, B) ? Scope::Thread : Scope::Block;
  const auto IsNarrow = [&](const Action &Each) {
    return Run.event(Each).What == Event::Atomic &&
           Run.event(Each).Visibility >= Narrow;
  };
  if (!IsNarrow(A) && !IsNarrow(B))
    return std::nullopt;
  // Nothing orders the accesses to a flag but the flag.
  // What a lock guards needs no atomic, so one that data places is not under
  // it.
  const bool IsBare = A.Node == B.Node && A.Epoch == B.Epoch &&
                      Run.Role.updates(A.Node) &&
                      (How != Overlap::Exact || !Run.Role.followsSpin(A.Node) ||
                       Run.waitApart(A, B) ||
                       (A.HasSignalled && B.HasSignalled &&
                        !Run.Role.mayBeOrderedWithoutLocks(A.Node)));
  if (!Run.Role.isFlag(A.Node) && !IsBare &&
      (!Run.areConcurrent(A, B) || !Run.event(A).isStrong() ||
       !Run.event(B).isStrong()))
    return std::nullopt;
  const auto IsPicked = [&](const Action &Each) {
    return IsNarrow(Each) && Run.Role.isLeftToWinner(Each.Node) &&
           !Run.Role.mayHoldLock(Each.Node);
  };
  const bool IsElected = IsPicked(A) || IsPicked(B);
  // What a block has loaded may say where its own slice begins.
  const Action &Short = IsNarrow(A) ? A : B;
  const bool IsSure =
      How >= Overlap::ByThreadData ||
      (How == Overlap::ByUnknown && Short.Address.comesFrom(FromData) &&
       A.Address.Parts[Quantity::BlockData] ==
           B.Address.Parts[Quantity::BlockData]) ||
      Past.isMixed(Short.Node) ||
      (How == Overlap::ByBlockData &&
       (isUncontended(Run, Past, Short) || isAwaitedElsewhere(Run, Short) ||
        isSetElsewhere(Run, Short)));
  return Ruling{Hazard::NarrowAtomic,
                !IsSure || (IsElected && !Run.Role.isFlag(A.Node)),
                !IsNarrow(A)};
}

} // namespace tl_atomic
