//===- Peers.cpp - Hand-offs whose other side is out of sight -------------===//
//
// A flag that the unit waits on and never sets, or sets and never reads, is
// shared with a peer GPU or the host. Their payload can only be guessed, so a
// default finding needs the kernel's own code to show what it means.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"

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
           Run.Graph[Node].Spaces != Shared &&
           !Written.contains(Run.Role.group(Node).id());
  }
  bool isOutgoing(const Execution &Run, unsigned Node) const {
    const Event &E = Run.Graph[Node];
    return E.What == Event::Atomic && E.Spaces != Shared &&
           E.Type.isInteger() && Run.Role.updates(Node) &&
           !Run.Role.isUsed(Node) && Run.Role.group(Node).Root &&
           !Read.contains(Run.Role.group(Node).id());
  }

  /// By all the launches.
  llvm::DenseSet<Symbol> Read, Written;
  /// Some kernel acquires from a peer, and none releases to one.
  bool OnlyAcquires = false;
};

} // namespace

Peers::Peers(ArrayRef<Findings *> Launches) {
  for (const Findings *Each : Launches)
    Each->Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
      if (E.isAccess())
        (Each->Run.Role.updates(Node) ? Written : Read)
            .insert(Each->Run.Role.group(Node).id());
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

static bool isPlainAndGlobal(const Execution &Run, const Action &A,
                             Event::Kind What) {
  return Run.event(A).What == What && !Run.event(A).IsVolatile &&
         !A.isInShared();
}

void Peers::checkWait(Findings &Out, const Protocol &In,
                      const Protocol::End &Wait) const {
  const Execution &Run = In.Run;
  const Action &Spin = *Wait.Flag;
  if (!isIncoming(Run, Spin.Node))
    return;
  for (const Action *Use : Wait.Payload) {
    if (!isPlainAndGlobal(Run, *Use, Event::Read) ||
        !Use->Address.comesFrom(FromThread))
      continue;
    // The waiting thread reads from a peer's buffer, and so do those that have
    // not waited.
    const bool IsEarly = !Run.inOneWarp(*Use, Spin) &&
                         Run.inOnePhase(*Use, Spin) && !Use->HasWaited &&
                         Run.counterpart(*Use, Spin.Who) &&
                         !Run.mayBeElected(*Use, Scope::Warp) &&
                         !In.hasOwnEnd(*Use, In.Waits, Spin);
    Hazard H(IsEarly ? Hazard::EarlyUse : Hazard::NoAcquire);
    H.IsStrict = !IsEarly || !Run.Role.group(Use->Node).IsFromTable;
    const Symbol Cause = symbol(H.What, Spin.Node);
    if (!Out.wants(Cause, H.IsStrict) ||
        (IsEarly ? !Run.canBothHappen(*Use, Spin)
                 : In.acquire(Spin, *Use).By ||
                       !Run.Logic.canHold({Spin.When, Use->When})))
      continue;
    H.Wait = partyOf(Run, Spin);
    H.Second = partyOf(Run, *Use);
    H.Needed = Scope::System;
    H.IsUniform = IsEarly && isUniformAround(Run, Spin, *Use);
    Out.add(Cause, std::move(H));
  }
}

void Peers::checkSignals(Findings &Out, const Protocol &In) const {
  const Execution &Run = In.Run;
  // The last plain write of the thread.
  const Action *Payload = nullptr;
  Run.forEachAction([&](const Action &A) {
    if (isPlainAndGlobal(Run, A, Event::Write))
      Payload = &A;
    const Event &E = Run.event(A);
    if (!isOutgoing(Run, A.Node))
      return;
    const Symbol Cause = symbol(Hazard::NoRelease, A.Node);
    if (!Out.wants(Cause, !OnlyAcquires) || !Payload || Payload->Who != A.Who ||
        E.Visibility != Scope::System ||
        !(isTransfer(E.Core->Op) || E.Core->Operand.constant()) ||
        In.release(*Payload, A).By ||
        !Run.Logic.canHold({Payload->When, A.When}))
      return;
    Hazard H(Hazard::NoRelease);
    H.IsStrict = !OnlyAcquires;
    H.First = partyOf(Run, *Payload);
    H.Signal = partyOf(Run, A);
    H.Needed = Scope::System;
    Out.add(Cause, std::move(H));
  });
}

void findPeerFaults(ArrayRef<Findings *> Launches,
                    const std::deque<Protocol> &Protocols) {
  const Peers Others(Launches);
  for (const auto &[Out, In] : llvm::zip(Launches, Protocols)) {
    for (const Protocol::End &Wait : In.Waits)
      Others.checkWait(*Out, In, Wait);
    Others.checkSignals(*Out, In);
  }
}

} // namespace tl_atomic
