//===- Execution.cpp - What the sample threads of a launch do -------------===//

#include "analysis/sync/Execution.h"
#include "analysis/sync/Indices.h"
#include "analysis/sync/Sampling.h"
#include "llvm/ADT/Sequence.h"

namespace tl_atomic {

Execution::Execution(const EventGraph &Graph, const Program &Code,
                     const Launch &Shape, bool WantsStrict)
    : Graph(Graph), Code(Code), Shape(Shape), Role(Graph, Code, Shape),
      People(Graph, Code, Role, Shape), Signals(Graph, Code, Role) {
  if (!Code.isTooDeep())
    Traces = runSample(*this, WantsStrict);
  llvm::SmallDenseSet<unsigned> Sampled;
  for (const Trace &Each : Traces)
    for (const Action &Wait : Each.waits())
      Sampled.insert(Wait.Node);
  Graph.forEachEvent([&](unsigned Node, const Event &) {
    if (Role.mayWait(Node) && !Sampled.contains(Node))
      Unsampled.push_back(Node);
  });
}

/// Whether data alone picks the element of a shared table for \p Indexed, so
/// that it may be the later one that \p Direct is to.
static bool mayPick(const Execution &Run, const Action &Indexed,
                    const Action &Direct) {
  const Program::Step &Element =
      Run.Code[Run.Code.operands(Indexed.Node).Address];
  const Program::Step &Index = Run.Code[Run.Code.peel(Element.Inputs[1])];
  return Indexed.isInShared() && Indexed.Address.Parts[Quantity::ThreadData] &&
         Indexed.Address.comesFrom(FromData) && !Direct.Address.hasData() &&
         Direct.Address.comesFrom(FromThread) &&
         Direct.Address.Offset > Indexed.Address.Offset &&
         Element.What == Term::Offset &&
         Element.Number == Run.event(Direct).Size &&
         Element.Number == Run.event(Indexed).Size &&
         Element.Inputs[0] ==
             Run.Code[Run.Code.operands(Direct.Node).Address].Inputs[0] &&
         (Index.What == Term::Load || Index.folds() ||
          picksBin(Run, Indexed.Node));
}

Overlap Execution::overlap(const Action &A, const Action &B) const {
  const Quantity &L = A.Address, &R = B.Address;
  const auto Precedes = [&](const Action &First, const Action &Second) {
    return static_cast<uint64_t>(Second.Address.Offset) - First.Address.Offset <
           std::max(event(First).Size, 1U);
  };
  if (L.Parts[Quantity::Fixed] != R.Parts[Quantity::Fixed] || L.isExact() ||
      !(Precedes(A, B) || Precedes(B, A) || mayPick(*this, A, B) ||
        mayPick(*this, B, A)))
    return Overlap::Apart;
  if (L.Parts == R.Parts)
    return Overlap::Exact;
  // Each ticket is another number.
  if (L.Origins & R.Origins & FromShare && L.Parts[Quantity::ThreadData] &&
      R.Parts[Quantity::ThreadData])
    return Overlap::Apart;
  // Of pointers that were loaded, only the same one is known to meet itself.
  const bool HaveOneBase =
      L.Parts[Quantity::Fixed] ||
      (A.Node == B.Node && !L.comesFrom(FromUnknown)) ||
      (L.Parts[Quantity::BlockData] &&
       L.Parts[Quantity::BlockData] == R.Parts[Quantity::BlockData]);
  if (!HaveOneBase ||
      (A.Node != B.Node && !Role.group(A.Node).overlaps(Role.group(B.Node))))
    return Overlap::Apart;
  // An unknown index may be the thread's own, unless the other access has that.
  if (L.comesFrom(FromUnknown) || R.comesFrom(FromUnknown)) {
    if (A.isInShared() && (!L.hasData() || !R.hasData()))
      return Overlap::ByThreadData;
    return L.Origins & R.Origins & FromUnknown ? Overlap::ByUnknown
                                               : Overlap::Apart;
  }
  return L.Parts[Quantity::BlockData] == R.Parts[Quantity::BlockData]
             ? Overlap::ByThreadData
             : Overlap::ByBlockData;
}

bool Execution::isWitness(const Action &A, const Action &B) const {
  // A library reads threadIdx.y in blocks of any shape.
  uint16_t Needed = 0;
  for (const unsigned Which : {1, 2})
    if (thread(A).Index[Which] != thread(B).Index[Which])
      Needed |= (1 << Which) & People.Doubtful;
  const auto Minds = [&](const Action &Each) {
    // A block that wraps around shows no more than block 1 in other cells.
    if (thread(Each).Period)
      return Each.Address.comesFrom(FromBlock);
    return (!thread(Each).Index[1] && !thread(Each).Index[2]) ||
           !(Needed & ~(Each.Address.Origins | Each.GuardOrigins |
                        Each.Operand.Origins));
  };
  // So may it read threadIdx.x where each row has one thread.
  const uint16_t Used = A.Address.Origins | A.GuardOrigins | A.Operand.Origins |
                        B.Address.Origins | B.GuardOrigins | B.Operand.Origins;
  if (!Shape.Block[0] && thread(A).Index[0] != thread(B).Index[0] &&
      inOneBlock(A, B) && !(Used & (1 << ThreadIndex)) &&
      A.Address.comesFrom(FromThread))
    return false;
  return A.Who != B.Who && Minds(A) && Minds(B);
}

bool Execution::canBothHappen(const Action &A, const Action &B) const {
  return isWitness(A, B) &&
         Logic.canHold({A.When, B.When, A.Assumed, B.Assumed});
}

bool Execution::inOnePhase(const Action &A, const Action &B) const {
  if (!inOneBlock(A, B))
    return A.Epoch == B.Epoch;
  // Two lanes stand for two warps where it is not known where the next begins.
  if (inOneWarp(A, B) && (!People.HasUnseenWarps || A.WarpPhase != A.Phase ||
                          B.WarpPhase != B.Phase))
    return A.Phase == B.Phase && A.WarpPhase == B.WarpPhase;
  return A.FirstPhase <= B.LastPhase && B.FirstPhase <= A.LastPhase;
}

/// Whether the sides of \p First and \p Second, which are two threads of a
/// block or else two blocks, both wait for what \p Wait does.
bool Execution::isPassedByBoth(const Action &Wait, const Action &First,
                               const Action &Second) const {
  const auto Joins = [&](unsigned Who) {
    const Action *Same = counterpart(Wait, Who);
    return Same && Same->Address == Wait.Address &&
           (Role.electsNobody(Wait.Node) || Same->Operand == Wait.Operand);
  };
  if (!Role.electsNobody(Wait.Node) && Role.targets(Wait.Node).empty())
    return false;
  if (inOneBlock(First, Second))
    return Joins(First.Who);
  const Action &Other = inOneBlock(Wait, First) ? Second : First;
  return llvm::any_of(llvm::seq<unsigned>(Traces.size()), [&](unsigned Who) {
    return People.Threads[Who].BlockId == thread(Other).BlockId && Joins(Who);
  });
}

/// Whether a wait before \p Second may be for a signal after \p First. One that
/// both have passed by then is not.
bool Execution::mayWaitFor(const Action &First, const Action &Second) const {
  const bool IsNear = inOneBlock(First, Second);
  if (IsNear ? !Second.HasWaited : !Role.mayBeOrdered(Second.Node))
    return false;
  constexpr unsigned MaxWaits = 64;
  const auto MayAwait = [&](unsigned Wait) {
    return Signals.mayAwait(Wait, First.Node, /*IsEarlier=*/false);
  };
  if (!IsNear &&
      (Unsampled.size() > MaxWaits || llvm::any_of(Unsampled, MayAwait)))
    return true;
  unsigned Count = 0;
  for (const auto &[Who, Each] : llvm::enumerate(Traces)) {
    if (IsNear ? Who != Second.Who
               : !llvm::is_contained(
                     {thread(First).BlockId, thread(Second).BlockId},
                     People.Threads[Who].BlockId))
      continue;
    const Trace &Own = Each;
    const auto *const End =
        llvm::partition_point(Own.Waits, [&](unsigned Index) {
          return Own.Actions[Index].At < Second.At;
        });
    for (const unsigned Index :
         llvm::reverse(llvm::ArrayRef(Own.Waits.begin(), End))) {
      const Action &Wait = Own.Actions[Index];
      if ((IsNear && Wait.At < Second.FirstPhase) ||
          (inOneWarp(First, Second) &&
           Wait.At < std::min(First.WarpPhase, Second.WarpPhase)))
        break;
      if (++Count > MaxWaits)
        return true;
      if (!Signals.mayAwait(Wait.Node, First.Node, Wait.At < First.At))
        continue;
      // The two threads cannot both be the one that waits and then signals.
      if (IsNear && Wait.When != Always && counterpart(Wait, First.Who) &&
          !Logic.canHold({Wait.When, First.When, Second.When}))
        continue;
      if (Wait.At >= First.At || !isPassedByBoth(Wait, First, Second))
        return true;
    }
  }
  return false;
}

bool Execution::waitApart(const Action &A, const Action &B) const {
  if (A.At != B.At || A.Address.hasData() || !(A.Address == B.Address) ||
      !Unsampled.empty() || Role.isLeftToWinner(A.Node))
    return false;
  bool HasWaited = false;
  for (const Trace &Each : Traces)
    for (const Action &Wait : Each.waits()) {
      if (Wait.At > A.At)
        break;
      if (!Wait.Address.Parts[Quantity::ThreadData] ||
          !Wait.Address.comesFrom(FromThread) ||
          !Wait.Address.comesFrom(FromData))
        return false;
      HasWaited = true;
    }
  return HasWaited;
}

bool Execution::areConcurrent(const Action &A, const Action &B) const {
  if (!inOnePhase(A, B))
    return false;
  // Blocks that pass their waits together come to each step together.
  if (A.At == B.At && !inOneBlock(A, B)) {
    uint16_t Differing =
        thread(A).Period != thread(B).Period ? 1 << BlockIndex : 0;
    for (const unsigned Which : {0, 1, 2})
      if (thread(A).Block[Which] != thread(B).Block[Which])
        Differing |= 1 << (BlockIndex + Which);
    if (!(Role.turnsBefore(A.Node) & Differing))
      return true;
  }
  const auto MayPrecede = [&](const Action &First, const Action &Second) {
    // What comes after its signal is the hand-off's fault.
    if (First.HasSignalled && First.At < Second.At)
      return inOneBlock(A, B) ? Second.HasWaited
                              : Role.mayBeOrdered(Second.Node);
    return (Role.isFlag(First.Node) ||
            (inOneBlock(A, B) ? First.WillSignal
                              : Role.leadsToSignal(First.Node))) &&
           mayWaitFor(First, Second);
  };
  // What one thread stores for all to read next is not meant to come last.
  const bool IsBroadcast =
      A.isInShared() && A.At < B.At && event(A).What == Event::Write &&
      event(B).What == Event::Read && !event(B).IsVolatile &&
      !B.Address.comesFrom(FromThread) && A.Address == B.Address &&
      !isCollective(A) && counterpart(B, A.Who);
  return !MayPrecede(A, B) && (IsBroadcast || !MayPrecede(B, A));
}

const Action *Execution::counterpart(const Action &A, unsigned Who) const {
  const llvm::ArrayRef<Action> Rest = Traces[Who].from(A.At);
  return !Rest.empty() && Rest.front().At == A.At ? &Rest.front() : nullptr;
}

bool Execution::isCollective(const Action &A) const {
  return llvm::any_of(llvm::seq<unsigned>(Traces.size()), [&](unsigned Who) {
    return Who != A.Who && People.Threads[Who].BlockId == thread(A).BlockId &&
           counterpart(A, Who);
  });
}

bool Execution::mayBeElected(const Action &A, Scope Among) const {
  const uint16_t Origins = Among < Scope::Block ? A.GuardOrigins : A.OwnOrigins;
  return (Origins & (FromUnknown | FromStrongRead)) ||
         (Among == Scope::Warp && (Origins & FromActiveLanes)) ||
         (Among < Scope::Block && (A.GuardOrigins & FromSharedMemory) &&
          Role.mayBeLeftToBlock(A.Node));
}

} // namespace tl_atomic
