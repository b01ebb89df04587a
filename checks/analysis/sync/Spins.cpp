//===- Spins.cpp - Loops that wait on a plain load ------------------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/IdleTrip.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p Read is a weak load in volatile asm. nvcc leaves that in its
/// loop, and ptxas does only if a fence is there.
static bool isPinned(const Event &Read) {
  const auto *Asm = dyn_cast_or_null<GCCAsmStmt>(Read.Node);
  return Read.What == Event::Read && Asm && Asm->isVolatile() &&
         (!Read.IsVolatile || StringRef(Asm->getAsmString()).contains(".cg"));
}

/// The plain read in loop \p Index on which alone \p Trip depends.
static std::optional<unsigned> plainPoll(const Execution &Run, unsigned Index,
                                         const IdleTrip &Trip) {
  const Program::Loop &Loop = Run.Code.loops()[Index];
  std::optional<unsigned> Poll, Count, Sole;
  bool HasStrong = false, IsEndedByStrong = false;
  for (const unsigned Node : llvm::seq(Loop.Begin, Loop.End)) {
    const Event &E = Run.Graph[Node];
    if (!E.reads() || !Trip.dependsOn(Run.Code.operands(Node).Result))
      continue;
    const bool Decides =
        Run.Code.uses(Loop.Repeated, Run.Code.operands(Node).Result);
    if (E.isStrong() && !isPinned(E)) {
      HasStrong = true;
      IsEndedByStrong |= Decides;
      continue;
    }
    if (Decides && Run.Role.isWritten(Node))
      Sole = Node;
    if (Run.Role.isSignalled(Node))
      Count = Node;
    // Of a pointer and what it leads to, the later is the flag. Beside other
    // work, a flag is what the kernel also writes.
    if (!Trip.makesProgress() || Run.Role.isWritten(Node))
      Poll = Node;
  }
  if (!HasStrong)
    return Poll;
  // Beside a proper poll, only a cell that the kernel signals on is awaited, or
  // one that ends the loop by itself.
  return Count || IsEndedByStrong ? Count : Sole;
}

/// Whether the compiler is told that nobody else writes what \p Read loads.
static bool isRestricted(const Execution &Run, const Action &Read) {
  const Term Object = Run.Graph.terms()[Run.event(Read).Object];
  return Object.What == Term::Input &&
         isa_and_present<ParmVarDecl>(Object.Named) &&
         Object.Named->getType().isRestrictQualified();
}

/// Whether a load after \p E goes past the block's cache.
static bool dropsStaleLines(const Event &E) {
  return E.What == Event::Opaque ||
         (acquires(E.Ordering) && E.Visibility < Scope::Block);
}

static void reportPoll(Findings &Out, const Action &Poll, bool IsStrict) {
  Hazard H(Hazard::PlainSpin);
  H.IsStrict = IsStrict;
  H.First = partyOf(Out.Run, Poll);
  Out.add(symbol(Hazard::PlainSpin, Poll.Node), std::move(H));
}

static void checkPoll(Findings &Out, const Action &Poll, unsigned Index,
                      const IdleTrip &Trip) {
  const Execution &Run = Out.Run;
  const Program::Loop &Loop = Run.Code.loops()[Index];
  Broadcasts Sent;
  Valuation Value(Run, Poll.Who, Sent);
  const Condition Idles = Trip.condition(Value, Run.Logic);
  if (!Run.Logic.canHold(
          {Idles,
           truthOf(Value(Run.Code.operands(Poll.Node).Guard), Run.Logic)}))
    return;
  // A block's own stores reach its cache.
  const bool IsNear = Poll.isInShared() || (Run.Role.isWritten(Poll.Node) &&
                                            Run.People.isOneBlock());
  bool HasFence = false, HasBarrier = false, IsBare = true;
  for (const unsigned Node : llvm::seq(Loop.Begin, Loop.End)) {
    const Event &E = Run.Graph[Node];
    if (!Run.Graph.nodes()[Node].Happens || E.What == Event::Read)
      continue;
    HasFence |= E.What != Event::Write && E.What != Event::Halt &&
                (IsNear || dropsStaleLines(E));
    HasBarrier |= E.What == Event::Barrier;
    IsBare &= E.What == Event::Halt;
    // The thread's own store, through any pointer, may be what ends it.
    const bool MayEnd =
        E.What == Event::Write || E.What == Event::Opaque ||
        E.What == Event::Halt ||
        (Run.Role.updates(Node) &&
         Run.Role.group(Node).overlaps(Run.Role.group(Poll.Node)));
    const Condition When =
        truthOf(Value(Run.Code.operands(Node).Guard), Run.Logic);
    // What this thread leaves to another of its block counts too.
    if (MayEnd && (When == Never || !Run.Logic.excludes(Idles, When)))
      return;
  }
  const bool IsPinned = isPinned(Run.event(Poll));
  const bool IsHoisted = !IsPinned && isRestricted(Run, Poll);
  if ((HasBarrier && !IsHoisted && (IsNear || HasFence)) ||
      (IsPinned && !IsBare && Run.event(Poll).IsVolatile))
    return;
  // The compiler loads again after a fence, though PTX does not promise it.
  reportPoll(Out, Poll, IsPinned || (HasFence && !IsHoisted));
  Out.explain(symbol(Run.Role.group(Poll.Node).id(), Hazard::Unordered), false);
  // What it fails to order is the same fault.
  if (!IsPinned && Run.Role.wait(Poll.Node) == Wait::None)
    Out.explain(symbol(Poll.Phase), false);
}

/// Whether a test of \p Result, against nothing that changes in the loop \p
/// Index, ends that.
static bool isAwaited(const Program &Code, unsigned Index, unsigned Result) {
  const auto Changes = [&](unsigned Each) {
    const Program::Step &S = Code[Each];
    return S.Loop > Index &&
           (S.What == Term::Loop
                ? !Code.uses(S.Inputs[1], Result) || Code.isStrided(Each)
                : S.isObscure());
  };
  return Code.mentions(Code.loops()[Index].Repeated, [&](unsigned Test) {
    return BinaryOperator::isComparisonOp(Code[Test].Op) &&
           Code.uses(Test, Result) && !Code.mentions(Test, Changes);
  });
}

/// Whether all that \p Loop computes is how many trips it has made, of very
/// many.
static bool onlyCounts(const Program &Code, const Program::Loop &Loop) {
  constexpr int64_t Many = 1000;
  const auto Counts = [&](unsigned Each) {
    const Program::Step &Next = Code[Code.peel(Code[Each].Inputs[1])];
    return BinaryOperator::isAdditiveOp(Next.Op) &&
           Code.peel(Next.Inputs[0]) == Each &&
           Code.firstValue(Next.Inputs[1]) == 1;
  };
  return Loop.Carried.size() == 1 && Counts(Loop.Carried.front()) &&
         Code.mentions(Loop.Repeated, [&](unsigned Each) {
           const auto [Left, Right, Unused] = Code[Each].Inputs;
           return BinaryOperator::isComparisonOp(Code[Each].Op) &&
                  Code.firstValue(Left) &&
                  Code.uses(Left, Loop.Carried.front()) &&
                  Code.firstValue(Right) >= Many;
         });
}

/// The plain read that is all that \p Loop does, if that ends once the read
/// gives what is awaited, or else after a number of tries.
static std::optional<unsigned> boundedPoll(const Execution &Run,
                                           unsigned Index) {
  const Program &Code = Run.Code;
  const Program::Loop &Loop = Code.loops()[Index];
  std::optional<unsigned> Poll;
  for (const unsigned Node : llvm::seq(Loop.Begin, Loop.End)) {
    const Event &E = Run.Graph[Node];
    if (!Run.Graph.nodes()[Node].Happens ||
        (E.What == Event::Read && !Run.Role.isWritten(Node) &&
         Code[Code.operands(Node).Address].Carrier <= Index &&
         !onlyCounts(Code, Loop)))
      continue;
    if (Poll || E.What != Event::Read || E.IsVolatile || isPinned(E) ||
        Code[Code.operands(Node).Address].Carrier > Index ||
        !(Run.Role.isSignalled(Node) || onlyCounts(Code, Loop)))
      return std::nullopt;
    Poll = Node;
  }
  return Poll && isAwaited(Code, Index, Code.operands(*Poll).Result)
             ? Poll
             : std::nullopt;
}

/// Whether \p Node comes only once the loop \p Index has taken some time, or
/// some number of trips.
static bool isOccasional(const Program &Code, unsigned Index, unsigned Node) {
  const auto Counts = [&](unsigned Each) {
    return Code[Each].What == Term::Loop && Code[Each].Loop == Index + 1 &&
           Code.firstValue(Each);
  };
  return Code.mentions(Code.operands(Node).Guard, [&](unsigned Each) {
    const Program::Step &Test = Code[Each];
    return Test.IsClock || (BinaryOperator::isComparisonOp(Test.Op) &&
                            Code.firstValue(Test.Inputs[1]) > 1 &&
                            Code.mentions(Test.Inputs[0], Counts));
  });
}

/// The plain read that the loop \p Index holds against a fixed value, if all
/// else that it does is to see now and then whether to give up.
static std::optional<unsigned> pollWithAbort(const Execution &Run,
                                             unsigned Index) {
  const Program &Code = Run.Code;
  const Program::Loop &Loop = Code.loops()[Index];
  std::optional<unsigned> Poll;
  bool MayAbort = false;
  for (const unsigned Node : llvm::seq(Loop.Begin, Loop.End)) {
    const Event &E = Run.Graph[Node];
    if (!Run.Graph.nodes()[Node].Happens)
      continue;
    const Program::Operands &Uses = Code.operands(Node);

    if (Poll && isOccasional(Code, Index, Node)) {
      MayAbort |= E.What == Event::Halt || E.What == Event::Opaque ||
                  (E.reads() && E.isStrong());
      if ((E.writes() && !Run.Role.isControlled(Node)) ||
          E.What == Event::Barrier || E.What == Event::Fence ||
          acquires(E.Ordering))
        return std::nullopt;
      continue;
    }
    if (E.What != Event::Read || E.IsVolatile || isPinned(E) ||
        Code[Uses.Address].Carrier > Index)
      return std::nullopt;
    if (E.Spaces != Shared && E.Type.isInteger() &&
        isAwaited(Code, Index, Uses.Result))
      Poll = Node;
  }
  return MayAbort ? Poll : std::nullopt;
}

/// A weak load in volatile asm that the loop \p Index repeats until it is
/// content, whatever else that does.
static std::optional<unsigned> pinnedPoll(const Execution &Run,
                                          unsigned Index) {
  const Program &Code = Run.Code;
  const Program::Loop &Loop = Code.loops()[Index];
  for (const unsigned Node : llvm::seq(Loop.Begin, Loop.End))
    if (const Program::Operands &Uses = Code.operands(Node);
        !Loop.HasBarrier && isPinned(Run.Graph[Node]) &&
        !Run.Graph[Node].IsVolatile && Code.uses(Loop.Repeated, Uses.Result) &&
        !movesIn(Code, Uses.Address, Index))
      return Node;
  return std::nullopt;
}

static const Action *firstAction(const Execution &Run,
                                 std::optional<unsigned> Node) {
  const Action *First = nullptr;
  if (Node)
    Run.forEachAction([&](const Action &A) {
      if (!First && A.Node == Node)
        First = &A;
    });
  return First;
}

void findPlainSpins(Findings &Out) {
  const Execution &Run = Out.Run;
  for (const auto &[Index, Loop] : llvm::enumerate(Run.Code.loops())) {
    if (Loop.Exits.empty())
      continue;
    const IdleTrip Trip(Run, Index);
    const std::optional<unsigned> Abortable = pollWithAbort(Run, Index);
    std::optional<unsigned> Poll = Abortable;
    if (!Poll)
      Poll = Trip.isPossible() ? plainPoll(Run, Index, Trip)
                               : boundedPoll(Run, Index);
    const Action *First = firstAction(Run, Poll);
    const auto Calls = [&](unsigned Node) {
      return Run.Graph[Node].What == Event::Opaque;
    };
    if (First && Trip.isPossible() && !Abortable)
      checkPoll(Out, *First, Index, Trip);
    else if (First)
      // The compiler may load again for fear of a call.
      reportPoll(Out, *First,
                 llvm::any_of(llvm::seq(Loop.Begin, Loop.End), Calls));
    if (const Action *Pinned = firstAction(
            Run, Out.WantsStrict ? pinnedPoll(Run, Index) : std::nullopt))
      reportPoll(Out, *Pinned, /*IsStrict=*/true);
  }
}

} // namespace tl_atomic
