//===- Protocol.cpp - The signals and waits of one launch -----------------===//

#include "analysis/sync/Protocol.h"

using namespace clang;

namespace tl_atomic {

// How many of a thread's actions beside a flag are searched, and how many kept.
constexpr size_t MaxNearby = 2048, MaxKept = 32;

/// Whether \p E orders memory in ways that are not followed.
static bool ordersAll(const Event &E) {
  return (E.What == Event::Opaque || E.What == Event::Barrier) &&
         E.Visibility < Scope::Block;
}

Protocol::Protocol(const Execution &Run, const llvm::DenseSet<Symbol> &Polled)
    : Run(Run), Carries(Run.Graph.nodes().size()), MayBeFlag(Carries) {
  Run.forEachAction([&](const Action &A) {
    if (Run.Role.wait(A.Node) == Wait::None)
      return;
    auto &Known = Awaited[Run.Role.group(A.Node).id()];
    if (Known.size() < MaxKept && llvm::none_of(Known, [&](const Action *Each) {
          return Each->Address == A.Address;
        }))
      Known.push_back(&A);
  });
  Awaited.erase(0);
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    const Group &Cells = Run.Role.group(Node);
    Carries[Node] = E.isAccess() && Cells.Root && !Cells.IsLibrarys &&
                    !Run.Role.isInSpin(Node);
    MayBeFlag[Node] = Run.Role.isFlag(Node) || Polled.contains(Cells.id());
  });
  Run.forEachAction([&](const Action &A) {
    const Event &E = Run.event(A);
    const unsigned Block = Run.thread(A).BlockId;
    if (ordersAll(E) ||
        (E.What != Event::Barrier && E.Ordering != Order::Relaxed))
      Fences[Block].push_back(&A);
    if (isSignal(A))
      LastSignal[Block] = std::max(LastSignal[Block], A.At);
    if (E.What == Event::Write)
      FirstStore.try_emplace(symbol(Block, A.Address.hash()), &A);
  });
  for (auto &[Block, All] : Fences)
    llvm::sort(All, [](const Action *A, const Action *B) {
      return std::pair(A->At, A->Who) < std::pair(B->At, B->Who);
    });
  llvm::DenseMap<std::pair<unsigned, unsigned>, unsigned> Seen;
  Run.forEachAction([&](const Action &A) {
    const bool IsWait = Run.Role.wait(A.Node) != Wait::None;
    // The last to arrive may pass on, in the next trip, what it has made.
    const unsigned Trips = 1 + (Run.Role.wait(A.Node) == Wait::LastArrival);
    if ((!IsWait && !isSignal(A)) || ++Seen[{A.Who, A.Node}] > Trips)
      return;
    if (IsWait)
      addWait(A);
    if (isSignal(A))
      addSignal(A);
  });
}

bool Protocol::isFlag(const Action &A) const {
  if (!MayBeFlag[A.Node])
    return false;
  const auto Known = Awaited.find(Run.Role.group(A.Node).id());
  if (Known == Awaited.end())
    return true;
  // A buffer may be carved into flags and data.
  const Event &E = Run.event(A);
  const bool MovesData = E.What == Event::Read
                             ? Run.Role.wait(A.Node) == Wait::None
                             : E.What == Event::Write &&
                                   A.Operand.comesFrom(FromData) &&
                                   A.Operand.comesFrom(FromThread);
  if (MovesData && Known->second.size() < MaxKept &&
      llvm::all_of(Known->second, [&](const Action *Wait) {
        return Wait->Address.Parts[Quantity::Fixed] !=
                   A.Address.Parts[Quantity::Fixed] &&
               (!E.IsVolatile || E.reads());
      }))
    return false;
  // One buffer can hold a lock and, at a fixed distance, what that guards.
  return E.isStrong() || Known->second.size() == MaxKept ||
         llvm::any_of(Known->second, [&](const Action *Wait) {
           // A lock is freed, and a count reset, where it was taken.
           if (Run.Role.takesLock(Wait->Node) ||
               Run.Role.wait(Wait->Node) == Wait::LastArrival)
             return Run.overlap(*Wait, A) == Overlap::Exact;
           return A.Address.comesFrom(FromThread | FromBlock) ||
                  Wait->Address.Parts != A.Address.Parts ||
                  Wait->Address.comesFrom(FromThread | FromBlock) ||
                  Run.overlap(*Wait, A) != Overlap::Apart;
         });
}

bool Protocol::isSignal(const Action &A) const {
  const Event &E = Run.event(A);
  if (!Run.Role.updates(A.Node) || Run.Role.takesLock(A.Node) ||
      Run.Role.wait(A.Node) == Wait::Spin ||
      (E.performs(Operation::CompareSwap) && E.Ordering == Order::Acquire))
    return false;
  if (isFlag(A))
    return true;
  // With no wait in sight, only a release shows that a write is meant as one.
  const Action *Before =
      &A == Run.Traces[A.Who].Actions.data() ? nullptr : &A - 1;
  return E.isStrong() && !A.isInShared() && Run.Role.group(A.Node).Root &&
         (E.Ordering == Order::Release ||
          (Before && Run.event(*Before).What == Event::Fence));
}

bool Protocol::isPayload(const Action &A, const Action &Flag) const {
  // What a lock guards may be volatile, and tested by whoever holds it.
  const bool IsGuarded =
      Run.Role.isLock(Flag.Node) && !Run.Role.isLock(A.Node) &&
      !Run.Role.isPolled(A.Node) && Run.event(A).What != Event::Atomic;
  return Carries[A.Node] && (IsGuarded || !isFlag(A));
}

void Protocol::addSignal(const Action &Signal) {
  End New{&Signal, {}, {}, {}};
  const unsigned Block = Run.thread(Signal).BlockId;
  for (const auto &[Who, Each] : llvm::enumerate(Run.Traces)) {
    if (Run.People.Threads[Who].BlockId != Block)
      continue;
    llvm::SmallDenseSet<unsigned> Seen;
    for (const Action &A :
         llvm::reverse(Each.before(Signal.At).take_back(MaxNearby))) {
      if (!isPayload(A, Signal) || Seen.size() == MaxKept)
        continue;
      const bool Updates = Run.Role.updates(A.Node);
      if ((Updates ? Signal.isInShared() || !A.isInShared() ||
                         Run.Role.isFlag(Signal.Node)
                   : !A.isInShared() && Run.event(A).What == Event::Read &&
                         Run.Role.isWritten(A.Node) &&
                         Run.Role.isFlag(Signal.Node)) &&
          Seen.insert(A.Node).second)
        (Updates ? New.Payload : New.Loads).push_back(&A);
    }
  }
  for (const Action &A :
       Run.Traces[Signal.Who].from(Signal.At + 1).take_front(MaxKept)) {
    if (Run.Role.wait(A.Node) != Wait::None || ordersAll(Run.event(A)))
      break;
    if (isPayload(A, Signal) && Run.event(A).What != Event::Atomic &&
        A.At > LastSignal[Block])
      New.Late.push_back(&A);
  }
  Signals.push_back(std::move(New));
}

void Protocol::addWait(const Action &Wait) {
  End New{&Wait, {}, {}, {}};
  // At a barrier, those that are not the last wait for it, and all go on
  // together.
  const bool Counts = Run.Role.wait(Wait.Node) == Wait::LastArrival;
  const auto Rest =
      Run.Traces[Wait.Who].from(Wait.At).take_front(Counts ? MaxKept : 0);
  const Action *Relay = llvm::find_if(Rest, [&](const Action &A) {
    return Run.Role.wait(A.Node) == Wait::Spin &&
           Run.Role.controls(Wait.Node, A.Node) && A.Phase == Wait.Phase &&
           !Run.Role.updates(A.Node) &&
           !Run.Code[Run.Code.operands(A.Node).Address].Diverges;
  });
  const auto Follows = [&](unsigned Node) {
    return Run.Role.follows(Wait.Node, Node) ||
           (Relay != Rest.end() && Run.Role.follows(Relay->Node, Node));
  };
  for (const auto &[Who, Each] : llvm::enumerate(Run.Traces)) {
    if (Run.People.Threads[Who].BlockId != Run.thread(Wait).BlockId)
      continue;
    llvm::SmallDenseMap<unsigned, unsigned> Trips;
    for (const Action &A : Each.from(Wait.At).take_front(MaxNearby))
      if (isPayload(A, Wait) && Trips.size() < MaxKept && Follows(A.Node) &&
          ++Trips[A.Node] <= 2)
        New.Payload.push_back(&A);
  }
  Waits.push_back(std::move(New));
}

/// Whether one warp has \p Fence before the barrier at which it waits for the
/// \p Write of another.
static bool comesTooSoon(const Execution &Run, const Action &Fence,
                         const Action &Write, const Action &Signal) {
  return Run.event(Fence).What == Event::Fence && Fence.Phase == Write.Phase &&
         Fence.Phase < Signal.Phase && !Fence.HasWaited &&
         !(Fence.GuardOrigins & Elections) && Run.thread(Write).Lane == 0 &&
         !Run.inOneWarp(Fence, Write) &&
         llvm::none_of(
             llvm::seq<unsigned>(Run.Traces.size()),
             [&](unsigned Who) {
               const Action *Same = Run.counterpart(Fence, Who);
               return Same && Run.inOneWarp(*Same, Write);
             });
}

/// Any thread's fence counts, and so does one that only some paths have.
Protocol::Ordering Protocol::between(const Action &From, const Action &To,
                                     const Action &Flag,
                                     bool (*Gives)(Order)) const {
  Ordering Best;
  const auto Known = Fences.find(Run.thread(Flag).BlockId);
  if (Known == Fences.end())
    return Best;
  // A barrier of the grid releases nothing to a peer.
  const bool IsForPeer = Flag.Node == To.Node && isForSystem(Run.event(Flag)) &&
                         !Run.Role.isFlag(Flag.Node);
  const auto IsEarlier = [&](const Action *A) { return A->At < From.At; };
  for (const Action *A :
       llvm::make_range(llvm::partition_point(Known->second, IsEarlier),
                        Known->second.end())) {
    if (A->At > To.At || Best.Reach == Scope::System)
      break;
    const Event &E = Run.event(*A);
    if (IsForPeer && E.What == Event::Barrier)
      continue;
    const Scope Reach = ordersAll(E) ? Scope::System : E.Visibility;
    if ((ordersAll(E) || Gives(E.Ordering)) && Reach < Best.Reach &&
        (&From == &Flag || !comesTooSoon(Run, *A, From, Flag)) &&
        (A->When == Flag.When ||
         Run.Logic.canHold({A->When, From.When, To.When}) ||
         !Run.Logic.canHold({A->When})))
      Best = {Reach, A};
  }
  return Best;
}

Protocol::Ordering Protocol::release(const Action &Write,
                                     const Action &Signal) const {
  return between(Write, Signal, Signal, releases);
}

Protocol::Ordering Protocol::acquire(const Action &Wait,
                                     const Action &Use) const {
  return between(Wait, Use, Wait, acquires);
}

bool Protocol::hasOwnEnd(const Action &A, ArrayRef<End> Ends,
                         const Action &Flag) const {
  // Unless its first lane is in the crowd, a warp's leader may be unseen.
  if (Run.thread(A).Lane != 0 && !Run.inOneWarp(A, Flag))
    return true;
  // A bound such as the number of peers leaves later warps out.
  SmallVector<Condition> GoesWithout{A.When, Flag.When};
  for (const End &Each : Ends) {
    const Action &Own = *Each.Flag;
    if ((Run.inOneWarp(A, Flag) ? Own.Who != A.Who : !Run.inOneWarp(Own, A)) ||
        (Own.At < A.At) != (Flag.At < A.At))
      continue;
    if (Own.At != Flag.At || Own.Who != A.Who || Run.inOneWarp(A, Flag) ||
        (Own.GuardOrigins & ~(FromThread | FromBlock)))
      return true;
    GoesWithout.push_back(negate(Own.When));
  }
  return !Run.Logic.canHold(GoesWithout);
}

bool Protocol::passesOn(const Action &Wait) const {
  const Quantity Next =
      offsetBy(Wait.Address, Quantity::exact(1), Run.event(Wait).Size);
  return !Run.Role.takesLock(Wait.Node) &&
         llvm::any_of(Signals, [&](const End &Each) {
           return Run.inOneWarp(*Each.Flag, Wait) && Each.Flag->Address == Next;
         });
}

bool Protocol::isOwnCell(const Action &A) const {
  const Action *Store =
      FirstStore.lookup(symbol(Run.thread(A).BlockId, A.Address.hash()));
  if (!Store || Store->At > A.At || Run.Logic.excludes(Store->When, A.When))
    return false;
  // The store may be left to whoever wins the cell.
  return Run.Role.updates(A.Node) || !Run.Role.isControlled(Store->Node) ||
         !Run.Logic.canHold({A.When, negate(Store->When)});
}

} // namespace tl_atomic
