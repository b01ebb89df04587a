//===- HiddenSignals.cpp - Signals that must leave the device -------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/HostCode.h"
#include "analysis/sync/Peers.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p Fence has no global write to release by \p Signal.
static bool servesBlock(const Execution &Run, const Action &Fence,
                        const Action &Signal) {
  const ArrayRef<Action> Before = Run.Traces[Fence.Who].before(Fence.At);
  return !Before.empty() && Before.back().isInShared() &&
         !lastWriteBefore(Run, Signal);
}

static void findHostPoll(Findings &Out, const Action &Signal,
                         const Action *Fence, const CallGraph::Node &Kernel) {
  const Execution &Run = Out.Run;
  const Event &E = Run.event(Signal);
  const bool IsNarrow = E.Visibility != Scope::System;
  const auto *Root =
      dyn_cast_or_null<VarDecl>(Run.Graph.terms()[E.Object].Named);
  if (!Root || (!IsNarrow && (!Fence || releases(E.Ordering) ||
                              Run.event(*Fence).Visibility == Scope::System ||
                              servesBlock(Run, *Fence, Signal))))
    return;
  for (const CallGraph::Edge &Caller : Kernel.Callers) {
    Hazard H(Hazard::HiddenFromHost);
    H.Shape.Where = dyn_cast<CUDAKernelCallExpr>(Caller.Call);
    const VarDecl *Memory = Root;
    if (const auto *Parameter = dyn_cast<ParmVarDecl>(Root))
      Memory = H.Shape.argument(Parameter)
                   ? baseVariable(H.Shape.argument(Parameter))
                   : nullptr;
    H.Host =
        Memory && H.Shape.Where ? hostPoll(Caller, Memory, E.Field) : nullptr;
    if (!H.Host)
      continue;
    H.Signal = partyOf(Run, Signal);
    H.Short = partyOf(Run, IsNarrow ? Signal : *Fence);
    H.Needed = Scope::System;
    Out.add(symbol(Hazard::HiddenFromHost, Signal.Node), std::move(H));
  }
}

/// A system fence is for a peer or the host. So is the signal after it, unless
/// that only counts the blocks that are done.
static void findPeerSignal(Findings &Out, const Action &Signal,
                           const Action &Fence) {
  const Execution &Run = Out.Run;
  const Event &E = Run.event(Signal);
  if (Run.event(Fence).Visibility != Scope::System || E.What != Event::Atomic ||
      E.Visibility == Scope::System || Run.Role.isFlag(Signal.Node) ||
      isMinMax(E.Core->Op) || !E.Type.isInteger() ||
      Run.Role.isUsed(Signal.Node) ||
      !Run.Logic.canHold({Fence.When, Signal.When}))
    return;
  const auto IsWider = [&](const Action &A) {
    return Run.Role.updates(A.Node) &&
           Run.event(A).Visibility == Scope::System &&
           Run.Logic.canHold({A.When, Signal.When});
  };
  if (llvm::any_of(Run.Traces[Signal.Who].from(Signal.At), IsWider))
    return;
  Hazard H(Hazard::HiddenFromPeer);
  H.Signal = partyOf(Run, Signal);
  H.Short = partyOf(Run, Fence);
  H.Needed = Scope::System;
  Out.add(symbol(Hazard::HiddenFromHost, Signal.Node), std::move(H));
}

/// Whether the launch may have an access to the cells of \p Node that \p Suits.
static bool mayMeet(const Execution &Run, unsigned Node,
                    llvm::function_ref<bool(unsigned)> Suits) {
  return llvm::any_of(
      llvm::seq<unsigned>(Run.Graph.nodes().size()), [&](unsigned Other) {
        const Event &E = Run.Graph[Other];
        const Group &Theirs = Run.Role.group(Other);
        return (E.What == Event::Opaque && Run.Role.mayWait(Other)) ||
               (Suits(Other) && (Theirs.overlaps(Run.Role.group(Node)) ||
                                 (!Theirs.Root && E.isStrong())));
      });
}

/// A spin with the scope of the block is for a thread of the block.
static void findUnseenWait(Findings &Out, const Action &Spin) {
  const Execution &Run = Out.Run;
  const Event &E = Run.event(Spin);
  const auto Sets = [&](unsigned Node) {
    // A plain store after the spin only resets the flag.
    return Run.Role.updates(Node) && Run.Graph[Node].Spaces != Shared &&
           (Run.Graph[Node].isStrong() || !Run.Role.follows(Spin.Node, Node));
  };
  if (E.What != Event::Atomic || E.Visibility < Scope::Block ||
      E.Spaces != Global || !isKernel(Run.Graph.root().Function) ||
      !hasNamedRoot(E, Run.Graph.terms()) || Run.Role.isWrittenBlindly() ||
      mayMeet(Run, Spin.Node, Sets) || !Run.Logic.canHold({Spin.When}))
    return;
  Hazard H(Hazard::UnseenWait);
  H.Wait = partyOf(Run, Spin);
  H.Needed = Scope::System;
  Out.add(symbol(Hazard::NarrowAtomic, Spin.Node), std::move(H));
}

/// A release or a store to the block is for a thread of the block, which must
/// read it.
static void findUnseenRelease(Findings &Out, const Action &Signal) {
  const Execution &Run = Out.Run;
  const Event &E = Run.event(Signal);
  const Group &Cells = Run.Role.group(Signal.Node);
  const Symbol Cause = symbol(Hazard::HiddenFromHost, Signal.Node);
  if (!Out.wants(Cause, /*IsStrict=*/true) || E.What != Event::Atomic ||
      (E.Ordering != Order::Release && !E.performs(Operation::Store)) ||
      E.Visibility < Scope::Block || E.Spaces != Global || !Cells.Root ||
      Run.Role.isUsed(Signal.Node) || !Run.Logic.canHold({Signal.When}))
    return;
  const auto Reads = [&](unsigned Node) {
    return Run.Graph[Node].reads() &&
           (!Run.Role.updates(Node) || Run.Role.isUsed(Node));
  };
  if (mayMeet(Run, Signal.Node, Reads))
    return;
  Hazard H(Hazard::UnseenRelease);
  // The cell may be a count that needs no order.
  H.IsStrict = true;
  H.Signal = partyOf(Run, Signal);
  H.Needed = Scope::System;
  Out.add(Cause, std::move(H));
}

void findHiddenSignals(Findings &Out, const CallGraph::Node &Kernel) {
  const Execution &Run = Out.Run;
  llvm::DenseSet<std::pair<unsigned, unsigned>> Seen;
  for (const Trace &Each : Run.Traces) {
    // The last one, unless the thread has written since.
    const Action *Fence = nullptr;
    for (const Action &A : Each.Actions) {
      const Event &E = Run.event(A);
      if (E.What == Event::Fence && releases(E.Ordering))
        Fence = &A;
      if (Run.Role.wait(A.Node) == Wait::Spin && !Run.Role.updates(A.Node) &&
          Seen.insert({A.Node, 0}).second)
        findUnseenWait(Out, A);
      if (!Run.Role.updates(A.Node) || A.isInShared())
        continue;
      if (E.isStrong() &&
          Seen.insert({A.Node, Fence ? Fence->Node : 0}).second) {
        findHostPoll(Out, A, Fence, Kernel);
        findUnseenRelease(Out, A);
        if (Fence)
          findPeerSignal(Out, A, *Fence);
      }
      Fence = nullptr;
    }
  }
}

} // namespace tl_atomic
