//===- Peers.cpp - Hand-offs whose other side is out of sight -------------===//
//
// A flag that the unit waits on and never sets, or sets and never reads, is
// shared with a peer GPU or the host. Their payload can only be guessed, so a
// default finding needs the kernel's own code to show what it means.
//
//===----------------------------------------------------------------------===//

#include "analysis/Vocabulary.h"
#include "analysis/sync/Detectors.h"
#include "analysis/sync/Sides.h"

using namespace clang;

namespace tl_atomic {

namespace {

class Peers {
public:
  Peers(ArrayRef<Findings *> Launches);

  void checkWait(Findings &Out, const Protocol &In,
                 const Protocol::End &Wait) const;
  void checkSignals(Findings &Out, const Protocol &In) const;

private:
  bool isIncoming(const Execution &Run, unsigned Node) const {
    return Run.Role.wait(Node) == Wait::Spin &&
           Run.Graph[Node].Spaces != Shared && !isWritten(Run, Node);
  }
  bool isWritten(const Execution &Run, unsigned Node) const;
  bool greets(const Execution &Run, const Action &Signal) const;
  bool isOutgoing(const Execution &Run, unsigned Node) const;
  bool isRequest(const Execution &Run, const Action &Store) const;

  void checkArrival(Findings &Out, const Protocol &In,
                    const Protocol::End &Whole) const;
  void checkSignal(Findings &Out, const Protocol &In,
                   const Action &Signal) const;
  bool lacksOwnRelease(const Execution &Run, const Action &Signal) const;

  /// By all the launches.
  llvm::DenseSet<Symbol> Read, Acquired;
  llvm::DenseMap<Symbol, llvm::SmallPtrSet<const Stmt *, 2>> Writers;
  /// The groups that are written, each with its slotOf().
  llvm::DenseSet<Symbol> Slots;
  /// Some kernel acquires from a peer, and none releases to one.
  bool OnlyAcquires = false;
};

} // namespace

/// The constant that tells the cell of \p Node from others in an array of
/// flags, if there is one.
static std::optional<int64_t> slotOf(const Program &Code, unsigned Node) {
  const Program::Step &Address = Code[Code.operands(Node).Address];
  const Program::Step &Index = Code[Code.peel(Address.Inputs[1])];
  if (Address.What != Term::Offset || Address.Named ||
      Index.What != Term::Literal)
    return std::nullopt;
  return Index.Number * Address.Number;
}

static Symbol slotKey(const Execution &Run, unsigned Node,
                      std::optional<int64_t> Slot) {
  return symbol(Run.Role.group(Node).id(), Slot.value_or(INT64_MIN));
}

bool Peers::isWritten(const Execution &Run, unsigned Node) const {
  const std::optional<int64_t> Slot = slotOf(Run.Code, Node);
  return Slot ? Slots.contains(slotKey(Run, Node, Slot)) ||
                    Slots.contains(slotKey(Run, Node, std::nullopt))
              : Writers.contains(Run.Role.group(Node).id());
}

Peers::Peers(ArrayRef<Findings *> Launches) {
  for (const Findings *Each : Launches)
    Each->Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
      const Symbol Cells = Each->Run.Role.group(Node).id();
      if (Cells && E.What == Event::Atomic && E.Ordering == Order::Acquire)
        Acquired.insert(Cells);
      if (Each->Run.Role.updates(Node)) {
        Writers[Cells].insert(E.Node);
        Slots.insert(slotKey(Each->Run, Node, slotOf(Each->Run.Code, Node)));
      } else if (E.isAccess()) {
        Read.insert(Cells);
      }
    });
  bool Releases = false;
  for (const Findings *Each : Launches)
    Each->Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
      if (E.Visibility != Scope::System || E.What == Event::Opaque)
        return;
      OnlyAcquires |= isIncoming(Each->Run, Node) && acquires(E.Ordering);
      Releases |= (E.What == Event::Fence || Each->Run.Role.updates(Node)) &&
                  releases(E.Ordering);
    });
  OnlyAcquires &= !Releases;
}

/// Whether \p Node is to a flag in a table of buffers, where another entry may
/// be a peer's.
static bool isPeersFlag(const Execution &Run, unsigned Node) {
  const Event &E = Run.Graph[Node];
  return Run.Role.isPolled(Node) && Run.Role.group(Node).IsFromTable &&
         E.Spaces != Shared &&
         (E.IsVolatile || E.Visibility == Scope::System) &&
         (Run.Role.updates(Node) || Run.Role.wait(Node) == Wait::Spin);
}

/// Whether the user has asked for \p Node itself, and not for some work of a
/// library that has it as a step.
static bool isUsers(const Execution &Run, unsigned Node) {
  const Stmt *Written = Run.Graph.nodes()[Node].Anchor->Node;
  const auto *Call = dyn_cast<CallExpr>(Written);
  return Written == Run.Graph[Node].Node ||
         (Call && Call->getDirectCallee() &&
          outermostNamespace(Call->getDirectCallee()) == "cuda" &&
          Run.Graph[Node].Core);
}

bool Peers::isOutgoing(const Execution &Run, unsigned Node) const {
  const Event &E = Run.Graph[Node];
  return E.isStrong() && E.Spaces != Shared && E.Type.isInteger() &&
         E.Type.Lanes == 1 && Run.Role.updates(Node) &&
         (!Run.Role.isUsed(Node) || (Run.Role.wait(Node) == Wait::LastArrival &&
                                     E.Visibility == Scope::System)) &&
         (!E.Core || isTransfer(E.Core->Op) || E.Core->Operand.constant()) &&
         (Run.Role.group(Node).Root
              ? !Read.contains(Run.Role.group(Node).id()) ||
                    isPeersFlag(Run, Node)
              : isForSystem(E) && isUsers(Run, Node));
}

static bool isPlainAndGlobal(const Execution &Run, const Action &A,
                             Event::Kind What) {
  return Run.event(A).What == What && !Run.event(A).IsVolatile &&
         !A.isInShared();
}

void Peers::checkWait(Findings &Out, const Protocol &In,
                      const Protocol::End &Wait) const {
  const Execution &Run = In.Run;
  const Action &Spin = *Wait.Flag;
  // A wider word brings its data with it.
  if (Run.Role.wait(Spin.Node) != Wait::Spin ||
      Run.event(Spin).Size > sizeof(uint64_t) || Spin.isInShared())
    return;
  const bool IsForPeer =
      isIncoming(Run, Spin.Node) || isPeersFlag(Run, Spin.Node);
  // A probe of a hash table waits for nobody.
  if (!IsForPeer && Run.Role.updates(Spin.Node) &&
      !Run.Role.takesLock(Spin.Node))
    return;
  for (const Action *Use : Wait.Payload) {
    // Within the unit, a payload is what some kernel writes.
    if (!isPlainAndGlobal(Run, *Use, Event::Read) ||
        !(IsForPeer ? Use->Address.comesFrom(FromThread)
                    : Writers.contains(Run.Role.group(Use->Node).id()) &&
                          !In.isOwnCell(*Use) && !Run.People.isOneBlock()))
      continue;
    // The waiting thread reads from a peer's buffer, and so do those that have
    // not waited.
    const bool IsEarly =
        IsForPeer && Use->Who != Spin.Who &&
        (!Run.inOneWarp(*Use, Spin) || Run.People.IsOfAnySize) &&
        Run.inOnePhase(*Use, Spin) && Run.counterpart(*Use, Spin.Who) &&
        (!Use->HasWaited || Run.counterpart(Spin, Use->Who)) &&
        !Run.mayBeElected(*Use, Scope::Warp) &&
        !In.hasOwnEnd(*Use, In.Waits, Spin);
    const Protocol::Ordering Given =
        IsEarly ? Protocol::Ordering() : In.acquire(Spin, *Use);
    // A fence in the loop itself is a delay.
    const bool IsNarrow = IsForPeer && Given.Reach == Scope::Block &&
                          Given.By != &Spin &&
                          !Run.Role.isInSpin(Given.By->Node);
    Hazard H(IsNarrow ? Hazard::NarrowAcquire : Hazard::NoAcquire);
    if (IsEarly)
      H.What = Hazard::EarlyUse;
    H.IsStrict = !IsEarly || !Run.Role.group(Use->Node).IsFromTable;
    const Symbol Cause = symbol(H.What, Spin.Node);
    if (!Out.wants(Cause, H.IsStrict) ||
        (IsEarly ? !Run.canBothHappen(*Use, Spin)
                 : (Given.By && !IsNarrow) ||
                       !Run.Logic.canHold({Spin.When, Use->When})))
      continue;
    H.Wait = partyOf(Run, Spin);
    H.Second = partyOf(Run, *Use);
    if (IsNarrow)
      H.Short = partyOf(Run, *Given.By);
    H.Needed = IsForPeer ? Scope::System : Scope::Device;
    H.IsUniform = IsEarly && isUniformAround(Run, Spin, *Use);
    Out.add(Cause, std::move(H));
  }
}

/// The last plain write to global memory before \p Signal: its thread's own, or
/// one that a barrier has made it wait for.
static const Action *lastWriteBefore(const Execution &Run,
                                     const Action &Signal) {
  constexpr size_t MaxSearched = 256;
  // Such as the sense of a barrier, beside its flag.
  const auto IsBookkeeping = [&](const Action &A) {
    const Symbol Root = Run.Role.group(A.Node).Root;
    const Trace &Own = Run.Traces[A.Who];
    return !A.Address.Origins && Root != Run.Role.group(Signal.Node).Root &&
           llvm::any_of(Own.waits(), [&](const Action &Wait) {
             return Run.Role.group(Wait.Node).Root == Root;
           });
  };
  const Action *Last = nullptr;
  for (const auto &[Who, Each] : llvm::enumerate(Run.Traces)) {
    if (Run.People.Threads[Who].BlockId != Run.thread(Signal).BlockId)
      continue;
    const auto Before =
        llvm::reverse(Each.before(Who == Signal.Who ? Signal.At : Signal.Phase)
                          .take_back(MaxSearched));
    const auto Found = llvm::find_if(Before, [&](const Action &A) {
      return isPlainAndGlobal(Run, A, Event::Write) && !IsBookkeeping(A) &&
             !Run.Logic.excludes(A.When, Signal.When);
    });
    if (Found != Before.end() && (!Last || Found->At > Last->At))
      Last = &*Found;
  }
  return Last;
}

/// The block that arrives last signals for all the others.
void Peers::checkArrival(Findings &Out, const Protocol &In,
                         const Protocol::End &Whole) const {
  const Execution &Run = In.Run;
  const Action &Arrival = *Whole.Flag;
  const Symbol Cause = symbol(Hazard::NoRelease, Arrival.Node);
  if (Run.Role.wait(Arrival.Node) != Wait::LastArrival ||
      Arrival.isInShared() || Run.People.isOneBlock() ||
      !Out.wants(Cause, false))
    return;
  constexpr size_t Soon = 256;
  const auto Rest =
      Run.Traces[Arrival.Who].from(Arrival.At + 1).take_front(Soon);
  const Action *News = llvm::find_if(Rest, [&](const Action &A) {
    return isOutgoing(Run, A.Node) && Run.Role.controls(Arrival.Node, A.Node) &&
           !(A.Address == Arrival.Address);
  });
  if (News == Rest.end())
    return;
  // It may only be for what the last block makes itself.
  const Action *Last = lastWriteBefore(Run, *News);
  const bool IsForAll =
      !Last || Last->At < Arrival.At || Run.Role.isFlag(Last->Node);
  for (const Action *Payload : Whole.Payload) {
    const Event &E = Run.event(*Payload);
    if (Payload->isInShared() ||
        (E.What != Event::Write && !E.performs(Operation::Store)) ||
        !Payload->Address.Origins ||
        Run.Role.controls(Arrival.Node, Payload->Node))
      continue;
    const Protocol::Ordering Given = In.release(*Payload, Arrival);
    if (Given.Reach < Scope::Block || Given.By == &Arrival ||
        !Run.Logic.canHold({Payload->When, Arrival.When}))
      continue;
    const Protocol::Ordering Onward = In.release(*Payload, *News);
    Hazard H(Given.By ? Hazard::NarrowRelease : Hazard::NoRelease);
    H.IsStrict = !IsForAll || (!isPeersFlag(Run, News->Node) &&
                               !isForSystem(Run.event(*News)) &&
                               (Onward.Reach != Scope::System ||
                                Run.event(*Onward.By).What == Event::Opaque));
    H.First = partyOf(Run, *Payload);
    H.Signal = partyOf(Run, Arrival);
    if (Given.By)
      H.Short = partyOf(Run, *Given.By);
    H.Needed = Scope::System;
    // Other counts say that room has run out.
    if (!H.IsStrict ||
        (!Run.event(*News).reads() && !Run.isCollective(Arrival)))
      Out.add(Cause, std::move(H));
  }
}

/// Whether the thread of \p Store waits for another value in that flag, which
/// nothing in the unit stores.
bool Peers::isRequest(const Execution &Run, const Action &Store) const {
  const Event &E = Run.event(Store);
  if (!E.isStrong() || !Run.Role.updates(Store.Node) || E.reads() ||
      Store.isInShared() ||
      Run.Code[Run.Code.peel(Run.Code.operands(Store.Node).Operand)].What !=
          Term::Literal ||
      !Run.Role.isPolled(Store.Node) ||
      Writers.lookup(Run.Role.group(Store.Node).id()).size() != 1)
    return false;
  const Trace &Own = Run.Traces[Store.Who];
  return llvm::any_of(Own.waits(), [&](const Action &Spin) {
    return Spin.Address == Store.Address &&
           Run.Logic.canHold({Store.When, Spin.When}) &&
           !mayEnd(Run, Store, Spin);
  });
}

/// Whether the thread of \p Signal goes straight on to wait for a peer's.
bool Peers::greets(const Execution &Run, const Action &Signal) const {
  constexpr size_t Soon = 8;
  return llvm::any_of(
      Run.Traces[Signal.Who].from(Signal.At + 1).take_front(Soon),
      [&](const Action &Next) {
        return (isIncoming(Run, Next.Node) || (isPeersFlag(Run, Next.Node) &&
                                               !Run.Role.updates(Next.Node))) &&
               !Run.Logic.excludes(Signal.When, Next.When);
      });
}

void Peers::checkSignal(Findings &Out, const Protocol &In,
                        const Action &Signal) const {
  const Execution &Run = In.Run;
  const Event &E = Run.event(Signal);
  const Symbol Cause = symbol(Hazard::NoRelease, Signal.Node);
  const Action *Payload =
      Out.wants(Cause, false) ? lastWriteBefore(Run, Signal) : nullptr;
  if (!Payload)
    return;
  const Protocol::Ordering Given = In.release(*Payload, Signal);
  const bool IsRequest = isRequest(Run, Signal),
             IsForSystem = IsRequest || isForSystem(E);
  const bool IsForBlock = Given.By && Given.Reach >= Scope::Block;
  // Only a fence just before it, or the wait for an answer, shows that a
  // narrower write is a signal.
  const bool Greets = !E.reads() && isUsers(Run, Signal.Node) &&
                      Payload->Address.comesFrom(FromThread) &&
                      greets(Run, Signal);
  if (Given.Reach == Scope::System || Given.By == &Signal ||
      (!IsForSystem && !Greets && (!IsForBlock || Given.By != &Signal - 1)) ||
      !Run.Logic.canHold({Payload->When, Signal.When}))
    return;
  // The whole block has filled the buffer of the peer that gets the signal.
  const Symbol Peer = Run.Role.group(Signal.Node).Entry;
  const bool IsPeers = Peer && Peer == Run.Role.group(Payload->Node).Entry &&
                       Run.Graph.terms()[Peer].What != Term::Literal &&
                       Payload->At < Signal.Phase;
  Hazard H(Given.By ? Hazard::NarrowRelease : Hazard::NoRelease);
  H.IsStrict = Given.By ? !IsForBlock || (!IsForSystem && !Greets)
                        : !IsForSystem ||
                              (!IsPeers && !IsRequest &&
                               (!OnlyAcquires || Payload->Who != Signal.Who));
  H.First = partyOf(Run, *Payload);
  H.Signal = partyOf(Run, Signal);
  if (Given.By)
    H.Short = partyOf(Run, *Given.By);
  H.Needed =
      IsForSystem || Greets || E.IsVolatile ? Scope::System : Scope::Device;
  Out.add(Cause, std::move(H));
}

/// Whether \p Signal is relaxed, though the unit reads such cells with acquire.
bool Peers::lacksOwnRelease(const Execution &Run, const Action &Signal) const {
  const Event &E = Run.event(Signal);
  const Roles &Role = Run.Role;
  // Zero as a rule only sets a flag back.
  return E.isStrong() && E.Ordering == Order::Relaxed &&
         Role.updates(Signal.Node) &&
         Acquired.contains(Role.group(Signal.Node).id()) &&
         isUsers(Run, Signal.Node) && !E.performs(Operation::CompareSwap) &&
         (!E.reads() || !Role.isUsed(Signal.Node)) &&
         (Role.isLock(Signal.Node) || !(Signal.Operand == Quantity::exact(0)));
}

/// Such an acquire is of no use, whichever cells it is meant for.
static void checkUnanswered(Findings &Out, const Protocol &In,
                            const Action &Signal) {
  const Execution &Run = In.Run;
  const Symbol Cause = symbol(Hazard::NoRelease, Signal.Node);
  const Action *Payload = Out.wants(Cause, /*IsStrict=*/false)
                              ? lastWriteBefore(Run, Signal)
                              : nullptr;
  if (!Payload || In.release(*Payload, Signal).By ||
      !Run.Logic.canHold({Payload->When, Signal.When}))
    return;
  // The thread gives back a cell that it has claimed with acquire, and written
  // under.
  constexpr size_t MaxSearched = 256;
  const bool Unlocks =
      Payload->Who == Signal.Who &&
      llvm::any_of(
          Run.Traces[Signal.Who].before(Payload->At).take_back(MaxSearched),
          [&](const Action &Claim) {
            return Run.event(Claim).performs(Operation::CompareSwap) &&
                   Run.event(Claim).Ordering == Order::Acquire &&
                   Claim.Address == Signal.Address &&
                   Run.Logic.canHold({Claim.When, Payload->When, Signal.When});
          });
  Hazard H(Hazard::NoRelease);
  H.IsStrict = !Unlocks;
  H.First = partyOf(Run, *Payload);
  H.Signal = partyOf(Run, Signal);
  H.Needed = Signal.isInShared()
                 ? Scope::Block
                 : std::min(Run.event(Signal).Visibility, Scope::Block);
  Out.add(Cause, std::move(H));
}

void Peers::checkSignals(Findings &Out, const Protocol &In) const {
  const Execution &Run = In.Run;
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>> Seen;
  Run.forEachAction([&](const Action &A) {
    if (Run.thread(A).BlockId != 0)
      return;
    const bool LeavesUnit = isOutgoing(Run, A.Node) || isRequest(Run, A);
    const bool IsUnanswered = lacksOwnRelease(Run, A);
    if ((!LeavesUnit && !IsUnanswered) || !Seen.insert({A.Node, A.Who}).second)
      return;
    if (LeavesUnit)
      checkSignal(Out, In, A);
    if (IsUnanswered)
      checkUnanswered(Out, In, A);
  });
  for (const Protocol::End &Each : In.Signals)
    checkArrival(Out, In, Each);
}

void findPeerFaults(ArrayRef<Findings *> Launches,
                    const std::deque<Protocol> &Protocols) {
  const Peers Others(Launches);
  for (const auto &[Out, In] : llvm::zip(Launches, Protocols)) {
    for (const Protocol::End &Wait : In.Waits)
      Others.checkWait(*Out, In, Wait);
    Others.checkSignals(*Out, In);
    findRankFaults(*Out, In);
  }
}

} // namespace tl_atomic
