//===- PeerFaults.cpp - Hand-offs whose other side is out of sight --------===//
//
// The payload of a peer or the host can only be guessed, so a default finding
// needs the kernel's own code to show what it means.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Leaders.h"
#include "analysis/sync/Peers.h"

using namespace clang;

namespace tl_atomic {

/// Whether, once \p Spin has ended, its thread gives a signal or ends before it
/// has used global memory beyond a barrier. Then the wait is for nothing later.
static bool servesOwnPhase(const Execution &Run, const Action &Spin) {
  constexpr size_t MaxSearched = 256;
  const ArrayRef<Action> Later = Run.Traces[Spin.Who].from(Spin.At);
  for (const Action &A : Later.take_front(MaxSearched)) {
    const Event &E = Run.event(A);
    if (A.Phase == Spin.Phase || A.isInShared() ||
        Run.Logic.excludes(A.When, Spin.When))
      continue;
    if (E.isAccess() || E.What == Event::Opaque)
      return E.isStrong() && E.writes() && !A.Address.comesFrom(FromThread);
  }
  return Later.size() <= MaxSearched;
}

static void checkWait(Findings &Out, const Peers &Others, const Protocol &In,
                      const Protocol::End &Wait) {
  const Execution &Run = In.Run;
  const Action &Spin = *Wait.Flag;
  // A wider word brings its data with it.
  if (Run.Role.wait(Spin.Node) != Wait::Spin ||
      Run.event(Spin).Size > sizeof(uint64_t) || Spin.isInShared())
    return;
  const bool IsForPeer =
      Others.isIncoming(Run, Spin.Node) || isPeersFlag(Run, Spin.Node);
  // A probe of a hash table waits for nobody.
  if (!IsForPeer && Run.Role.updates(Spin.Node) &&
      !Run.Role.takesLock(Spin.Node))
    return;
  for (const Action *Use : Wait.Payload) {
    // Within the unit, a payload is what some kernel writes.
    if (Run.event(*Use).What != Event::Read || Use->isInShared() ||
        !(IsForPeer ? Use->Address.comesFrom(FromThread)
                    : Others.isWritten(Run.Role.group(Use->Node)) &&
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
    // A peer's volatile payload with no fence at all is in wide use.
    if (IsForPeer && !IsEarly && !IsNarrow && Run.event(*Use).IsVolatile)
      continue;
    Hazard H(IsNarrow ? Hazard::NarrowAcquire : Hazard::NoAcquire);
    if (IsEarly)
      H.What = Hazard::EarlyUse;
    H.IsStrict =
        !IsEarly || (!Run.Role.group(Use->Node).IsFromTable &&
                     (Run.isCollective(Spin) || !servesOwnPhase(Run, Spin)));
    const Symbol Cause = symbol(H.What, Spin.Node);
    if (!Out.wants(Cause, H.IsStrict) ||
        (IsEarly ? !Run.canBothHappen(*Use, Spin)
                 : Given.Reach < Scope::Block || Given.By == &Spin ||
                       (Given.By && IsForPeer && !IsNarrow) ||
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

/// The block that arrives last signals for all the others.
static void checkArrival(Findings &Out, const Peers &Others, const Protocol &In,
                         const Protocol::End &Whole) {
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
    return Others.isOutgoing(Run, A.Node) &&
           Run.Role.controls(Arrival.Node, A.Node) &&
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
    Hazard H = unreleased(Run, *Payload, Arrival, Given.By);
    H.IsStrict = !IsForAll || (!isPeersFlag(Run, News->Node) &&
                               !isForSystem(Run.event(*News)) &&
                               (Onward.Reach != Scope::System ||
                                Run.event(*Onward.By).What == Event::Opaque));
    H.Needed = Scope::System;
    // Other counts say that room has run out.
    if (!H.IsStrict ||
        (!Run.event(*News).reads() && !Run.isCollective(Arrival)))
      Out.add(Cause, std::move(H));
  }
}

static void checkSignal(Findings &Out, const Peers &Others, const Protocol &In,
                        const Action &Signal) {
  const Execution &Run = In.Run;
  const Event &E = Run.event(Signal);
  const Symbol Cause = symbol(Hazard::NoRelease, Signal.Node);
  const Action *Payload =
      Out.wants(Cause, false) ? lastWriteBefore(Run, Signal) : nullptr;
  if (!Payload)
    return;
  const Protocol::Ordering Given = In.release(*Payload, Signal);
  const bool IsRequest = Others.isRequest(Run, Signal),
             IsForSystem = IsRequest || isForSystem(E);
  const bool IsForBlock = Given.By && Given.Reach >= Scope::Block;
  // Only a fence just before it, or the wait for an answer, shows that a
  // narrower write is a signal.
  const bool Greets = !E.reads() && isUsers(Run, Signal.Node) &&
                      Payload->Address.comesFrom(FromThread) &&
                      Others.greets(Run, Signal);
  if (Given.Reach == Scope::System || Given.By == &Signal ||
      (!IsForSystem && !Greets && (!IsForBlock || Given.By != &Signal - 1)) ||
      !Run.Logic.canHold({Payload->When, Signal.When}))
    return;
  // The whole block has filled the buffer of the peer that gets the signal.
  const Symbol Peer = Run.Role.group(Signal.Node).Entry;
  const bool IsPeers = Peer && Peer == Run.Role.group(Payload->Node).Entry &&
                       Run.Graph.terms()[Peer].What != Term::Literal &&
                       Payload->At < Signal.Phase;
  Hazard H = unreleased(Run, *Payload, Signal, Given.By);
  H.IsStrict =
      Given.By ? !IsForBlock || (!IsForSystem && !Greets)
               : !IsForSystem ||
                     (!IsPeers && !IsRequest &&
                      (!Others.onlyAcquires() || Payload->Who != Signal.Who));
  H.Needed =
      IsForSystem || Greets || E.IsVolatile ? Scope::System : Scope::Device;
  Out.add(Cause, std::move(H));
}

/// One thread answers a peer for its block, whose other warps may not be done
/// with their part of what it has just done itself.
static void checkAnswer(Findings &Out, const Peers &Others, const Protocol &In,
                        const Action &Signal) {
  const Execution &Run = In.Run;
  const Symbol Cause = symbol(Hazard::EarlySignal, Signal.Node);
  const auto IsPeers = [&](const Protocol::End &Each) {
    return Others.isIncoming(Run, Each.Flag->Node);
  };
  if (!Out.wants(Cause, /*IsStrict=*/false) || Run.isCollective(Signal) ||
      Signal.Address.comesFrom(FromThread) ||
      (Signal.GuardOrigins & Elections) || isPerWarp(Run, Signal) ||
      llvm::none_of(In.Waits, IsPeers))
    return;
  constexpr size_t Just = 8;
  for (const Action &Own : llvm::reverse(
           Run.Traces[Signal.Who].before(Signal.At).take_back(Just))) {
    if (Own.Phase != Signal.Phase || Run.Role.mayWait(Own.Node))
      return;
    const Event &E = Run.event(Own);
    const bool IsPayload =
        E.What == Event::Write ||
        (E.What == Event::Read && releases(Run.event(Signal).Ordering));
    if (!IsPayload || Own.isInShared() || !Own.Address.comesFrom(FromThread))
      continue;
    for (const unsigned Who : llvm::seq<unsigned>(Run.Traces.size())) {
      const Action *Part = Run.counterpart(Own, Who);
      if (!Part || !Run.inOneBlock(*Part, Own) ||
          keepsInStep(Run, *Part, Signal) || Part->Address == Own.Address ||
          !Run.canBothHappen(*Part, Signal))
        continue;
      Hazard H = describe(Hazard::EarlySignal, {&In, &Signal, Part}, {});
      H.IsUniform = isUniformAround(Run, *Part, Signal);
      return Out.add(Cause, std::move(H));
    }
  }
}

static void checkSignals(Findings &Out, const Peers &Others,
                         const Protocol &In) {
  const Execution &Run = In.Run;
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>> Seen;
  Run.forEachAction([&](const Action &A) {
    if (Run.thread(A).BlockId != 0)
      return;
    const bool LeavesUnit =
        Others.isOutgoing(Run, A.Node) || Others.isRequest(Run, A);
    const bool IsUnanswered = Others.lacksOwnRelease(Run, A);
    if ((!LeavesUnit && !IsUnanswered) || !Seen.insert({A.Node, A.Who}).second)
      return;
    if (LeavesUnit) {
      checkAnswer(Out, Others, In, A);
      checkSignal(Out, Others, In, A);
    }
    if (IsUnanswered)
      findUnreleasedStore(Out, In, A);
  });
  for (const Protocol::End &Each : In.Signals)
    checkArrival(Out, Others, In, Each);
}

void findPeerFaults(ArrayRef<Findings *> Launches,
                    const std::deque<Protocol> &Protocols) {
  const Peers Others(Protocols);
  for (const auto &[Out, In] : llvm::zip(Launches, Protocols)) {
    for (const Protocol::End &Wait : In.Waits)
      checkWait(*Out, Others, In, Wait);
    checkSignals(*Out, Others, In);
    findRankFaults(*Out);
    findUnacquiredClaims(*Out, In);
    findPlainSignals(*Out, Others, In);
  }
}

} // namespace tl_atomic
