//===- HandOffs.cpp - Faults in passing a payload by a flag ---------------===//
//
// One side of a hand-off is at fault if it lacks an order. That is reported
// only where the other side shows that the cell really is a payload.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Leaders.h"
#include "analysis/sync/Sides.h"

using namespace clang;

namespace tl_atomic {

namespace {

using End = Protocol::End;

class HandOffs {
public:
  explicit HandOffs(ArrayRef<Findings *> Launches);
  void find(bool AreAll);

private:
  /// By the group of the flag, the root of the payload, and the launch or null.
  using Sides = llvm::DenseMap<Symbol, std::vector<Side>>;
  using Test = llvm::function_ref<bool(const Side &)>;

  static void index(const Protocol &In, ArrayRef<End> Ends, Sides &Known);
  std::optional<Side> counterpart(const Side &Own, const Sides &Others,
                                  Test Suits);
  std::optional<Side> farthest(const Side &Own, bool Produces, Scope Beyond);
  std::optional<Side> consumer(const Side &Producer, Scope Beyond) {
    return farthest(Producer, /*Produces=*/true, Beyond);
  }
  std::optional<Side> producer(const Side &Consumer, Scope Beyond) {
    return farthest(Consumer, /*Produces=*/false, Beyond);
  }
  bool isFresh(const Side &Own, Hazard::Kind Sought);
  void checkRelease(Findings &Out, const Side &Producer);
  void checkLeader(Findings &Out, const Side &Producer, const End &Whole);
  void checkLate(Findings &Out, const Side &Producer, const End &Whole);

  void checkReuse(Findings &Out, const Side &Reader);
  void checkAcquire(Findings &Out, const Side &Consumer);
  void checkFollower(Findings &Out, const Side &Consumer);

  ArrayRef<Findings *> Launches;
  llvm::DenseSet<Symbol> Polled;
  std::deque<Protocol> Protocols;
  Sides Signals, Waits;
  llvm::DenseMap<Symbol, unsigned> Searches;
};

} // namespace

static Symbol keyOf(const Side &Each, const Protocol *In) {
  return symbol(Each.run().Role.group(Each.Flag->Node).id(), Each.cells().Root,
                In);
}

void HandOffs::index(const Protocol &In, ArrayRef<End> Ends, Sides &Known) {
  // With these bounds the cost is linear. Another launch needs no thread twice.
  constexpr size_t MaxSides = 1024;
  llvm::DenseSet<std::pair<unsigned, unsigned>> Seen;
  for (const End &Each : Ends) {
    for (const Action *Payload : Each.Payload) {
      const Side New{&In, Each.Flag, Payload};
      const auto Add = [&](const Protocol *For) {
        if (std::vector<Side> &All = Known[keyOf(New, For)];
            All.size() < MaxSides)
          All.push_back(New);
      };
      Add(&In);
      if (Seen.insert({Each.Flag->Node, Payload->Node}).second)
        Add(nullptr);
    }
  }
}

HandOffs::HandOffs(ArrayRef<Findings *> Launches) : Launches(Launches) {
  for (const Findings *Each : Launches)
    Polled.insert_range(Each->Run.Role.polled());
  for (const Findings *Each : Launches) {
    const Protocol &Made = Protocols.emplace_back(Each->Run, Polled);
    index(Made, Made.Signals, Signals);
    index(Made, Made.Waits, Waits);
  }
}

std::optional<Side> HandOffs::counterpart(const Side &Own, const Sides &Others,
                                          Test Suits) {
  // Those of its own launch come first.
  for (const Protocol *In : {Own.In, static_cast<const Protocol *>(nullptr)})
    if (const auto Found = Others.find(keyOf(Own, In)); Found != Others.end())
      for (const Side &Each : Found->second)
        if ((In || Each.In != Own.In) && Each.cells().overlaps(Own.cells()) &&
            Suits(Each))
          return Each;
  return std::nullopt;
}

/// The other end of the hand-off that is farthest from \p Own, if it is outside
/// the scope \p Beyond.
std::optional<Side> HandOffs::farthest(const Side &Own, bool Produces,
                                       Scope Beyond) {
  std::optional<Side> Farthest;
  for (const Scope Outside : {Scope::Thread, Scope::Warp, Scope::Block}) {
    if (Outside > Beyond)
      continue;
    const std::optional<Side> Found =
        counterpart(Own, Produces ? Waits : Signals, [&](const Side &Each) {
          return Produces ? handsOver(Own, Each, Outside)
                          : handsOver(Each, Own, Outside);
        });
    if (!Found)
      break;
    Farthest = Found;
  }
  if (Farthest || Beyond < Scope::Block)
    return Farthest;
  return counterpart(Own, Produces ? Waits : Signals, [&](const Side &Each) {
    return Produces ? meansToHandOver(Own, Each) : meansToHandOver(Each, Own);
  });
}

/// Each thread of the sample brings the same two statements up again, and a few
/// tries at them are enough.
bool HandOffs::isFresh(const Side &Own, Hazard::Kind Sought) {
  constexpr unsigned MaxTries = 6;
  return ++Searches[symbol(Own.In, Own.Flag->Node, Own.Payload->Node, Sought,
                           Own.Flag->Who == Own.Payload->Who)] <= MaxTries;
}

/// Whether \p Signal only sets bits in a word that its thread goes on to
/// release.
static bool precedesRelease(const Execution &Run, const Action &Signal) {
  constexpr size_t Soon = 8;
  return Run.event(Signal).performs(Operation::Or) &&
         llvm::any_of(
             Run.Traces[Signal.Who].from(Signal.At + 1).take_front(Soon),
             [&](const Action &Next) {
               return Run.Role.updates(Next.Node) &&
                      Next.Address == Signal.Address &&
                      releases(Run.event(Next).Ordering);
             });
}

/// Whether \p Signal only copies a count that other threads keep.
static bool forwardsCount(const Execution &Run, const Action &Signal) {
  constexpr size_t Just = 8;
  const unsigned Value = Run.Code.peel(Run.Code.operands(Signal.Node).Operand);
  const Event &E = Run.event(Signal);
  return E.Core && isMinMax(E.Core->Op) &&
         llvm::any_of(Run.Traces[Signal.Who].before(Signal.At).take_back(Just),
                      [&](const Action &Read) {
                        return Run.Code.operands(Read.Node).Result == Value &&
                               !Run.Role.updates(Read.Node) &&
                               Run.event(Read).isStrong();
                      });
}

/// Whether the two sides pass a second barrier, which has a release, before
/// \p To uses the payload.
static bool isReleasedLater(const Side &From, const Side &To) {
  const Execution &Run = From.run();
  return From.In == To.In && From.Flag->At < To.Flag->At &&
         llvm::any_of(
             From.In->Signals,
             [&](const End &Each) {
               const Action &Later = *Each.Flag;
               return Later.Who == From.Flag->Who && Later.At > To.Flag->At &&
                      Later.At < To.Payload->At &&
                      Run.Role.isPolled(Later.Node) &&
                      !Run.Logic.excludes(Later.When, From.Flag->When) &&
                      From.In->release(*From.Payload, Later).Reach <
                          Scope::Block &&
                      llvm::any_of(
                          From.In->Waits,
                          [&](const End &Awaited) {
                            return Run.inOneBlock(*Awaited.Flag, *To.Flag) &&
                                   Awaited.Flag->At > Later.At &&
                                   Awaited.Flag->At < To.Payload->At &&
                                   Awaited.Flag->Address == Later.Address;
                          });
             });
}

void HandOffs::checkRelease(Findings &Out, const Side &From) {
  const Symbol Cause = symbol(Hazard::NoRelease, From.Flag->Node);
  if (!Out.wants(Cause, false) || !isFresh(From, Hazard::NoRelease))
    return;
  const Protocol::Ordering Given = From.In->release(*From.Payload, *From.Flag);
  if (Given.Reach < Scope::Block || precedesRelease(From.run(), *From.Flag) ||
      forwardsCount(From.run(), *From.Flag))
    return;
  const std::optional<Side> To = consumer(From, Given.Reach);
  // A flag whose own scope is too narrow is reported as that.
  if (!To || Given.By == From.Flag || isReleasedLater(From, *To))
    return;
  Hazard H =
      describe(Given.By ? Hazard::NarrowRelease : Hazard::NoRelease, From, *To);
  if (Given.By)
    H.Short = partyOf(From.run(), *Given.By);
  // A fence shows that the plain store after it is meant as a signal.
  if (Given.By == From.Flag - 1 && H.Needed < Scope::Block)
    H.IsStrict = false;
  Out.add(Cause, std::move(H));
}

/// Whether the signal of \p From has a release that is meant for code out of
/// sight.
static bool releasesOutward(const Side &From) {
  const Roles &Role = From.run().Role;
  const unsigned Signal = From.Flag->Node;
  const Protocol::Ordering Given = From.In->release(*From.Payload, *From.Flag);
  if (!Given.By || !Role.isFlag(Signal))
    return Given.By;
  // The last to arrive may pass the news on to a peer, and so may any block
  // once all have arrived.
  if (Role.wait(Signal) == Wait::LastArrival)
    return Given.Reach == Scope::System;
  return Role.isTicket(Signal) && Role.isPolled(Signal) &&
         Given.Reach < Scope::Block && From.event().Spaces == Global &&
         !From.Flag->Address.comesFrom(FromThread | FromBlock) &&
         llvm::any_of(
             From.In->Waits,
             [&](const End &Each) {
               const Action &Spin = *Each.Flag;
               return Spin.At > From.Flag->At &&
                      Spin.Address == From.Flag->Address &&
                      !(Spin.GuardOrigins & ~From.Flag->GuardOrigins &
                        FromBlock) &&
                      !Role.isInWorkLoop(Spin.Node);
             });
}

void HandOffs::checkLeader(Findings &Out, const Side &From, const End &Whole) {
  const Execution &Run = From.run();
  const Action &Write = *From.Payload, &Signal = *From.Flag;
  const Symbol Cause = symbol(Hazard::EarlySignal, Signal.Node);
  const bool IsStrict = keepsInStep(Run, Write, Signal);
  if (!Out.wants(Cause, IsStrict) || !isApart(From, From.In->Signals) ||
      !isFresh(From, Hazard::EarlySignal))
    return;
  std::optional<Side> To = consumer(From, Scope::Block);
  if (!To) {
    // With no consumer in sight, a release is for its thread's last write.
    const auto *const Last =
        llvm::find_if(Whole.Payload, [&](const Action *Each) {
          return Each->Who == Signal.Who && !Each->isInShared();
        });
    if (Last == Whole.Payload.end() || (*Last)->Node != Write.Node ||
        Run.event(Write).What == Event::Atomic ||
        Write.Address == (*Last)->Address || !releasesOutward(From))
      return;
  }
  Hazard H = describe(Hazard::EarlySignal, From, To.value_or(Side()));
  H.IsStrict |= IsStrict;
  H.IsUniform = isUniformAround(Run, Write, Signal);
  Out.add(Cause, std::move(H));
}

void HandOffs::checkLate(Findings &Out, const Side &From, const End &Whole) {
  const Execution &Run = From.run();
  const Action &Late = *From.Payload;
  const Symbol Cause = symbol(Hazard::AfterSignal, Late.Node);
  if (!Out.wants(Cause, false) || Run.Role.wait(From.Flag->Node) != Wait::None)
    return;
  // Such as another member of a node that the signal has published.
  const bool JoinsPayload =
      From.event().What == Event::Write &&
      llvm::any_of(Whole.Payload, [&](const Action *Each) {
        return Each->Who == Late.Who &&
               Each->Address.Parts == Late.Address.Parts &&
               From.In->release(*Each, *From.Flag).By;
      });
  const std::optional<Side> To =
      counterpart(From, Waits, [&](const Side &Each) {
        if (Each.In != From.In || Each.Payload->Node == Late.Node ||
            Run.Role.takesLock(Each.Flag->Node) ||
            Run.Role.wait(Each.Flag->Node) == Wait::LastArrival ||
            (!From.event().writes() && !Each.event().writes()))
          return false;
        return ((Run.overlap(Late, *Each.Payload) == Overlap::Exact &&
                 Run.overlap(*From.Flag, *Each.Flag) != Overlap::Apart) ||
                (JoinsPayload && !Each.event().writes())) &&
               meeting(From, Each) && wakes(From, Each) && canMeet(From, Each);
      });
  if (To)
    Out.add(Cause, describe(Hazard::AfterSignal, From, *To));
}

/// Whether the block of \p From signals on that flag again after a barrier, and
/// before \p To comes to its payload. A lock may be taken between the two.
static bool signalsAgain(const Side &From, const Side &To) {
  return !From.run().Role.isLock(From.Flag->Node) &&
         llvm::any_of(From.In->Signals, [&](const End &Each) {
           const Action &Later = *Each.Flag;
           return Later.Node != From.Flag->Node &&
                  From.run().inOneBlock(Later, *From.Flag) &&
                  Later.Address == From.Flag->Address &&
                  Later.Phase > From.Payload->At && Later.At < To.Payload->At;
         });
}

/// A signal also gives back what its block has read, for the other side to fill
/// again.
void HandOffs::checkReuse(Findings &Out, const Side &From) {
  const Execution &Run = From.run();
  if (!isFresh(From, Hazard::EarlyUse))
    return;
  const auto Lacks = [&](const Side &Own, ArrayRef<End> Ends) {
    return !keepsInStep(Run, *Own.Payload, *Own.Flag) && isApart(Own, Ends);
  };
  const bool IsEarly = Lacks(From, From.In->Signals);
  const std::optional<Side> To =
      counterpart(From, Waits, [&](const Side &Each) {
        return Each.In == From.In && Each.event().What == Event::Write &&
               !Run.inOneBlock(*From.Flag, *Each.Flag) &&
               Run.overlap(*From.Payload, *Each.Payload) == Overlap::Exact &&
               Run.overlap(*From.Flag, *Each.Flag) == Overlap::Exact &&
               (IsEarly || (Run.Role.wait(Each.Flag->Node) == Wait::Spin &&
                            Lacks(Each, From.In->Waits))) &&
               wakes(From, Each) && canMeet(From, Each);
      });
  if (!To || (IsEarly && signalsAgain(From, *To)))
    return;
  const Side &Own = IsEarly ? From : *To;
  Hazard H =
      describe(IsEarly ? Hazard::EarlySignal : Hazard::EarlyUse, From, *To);
  H.IsUniform = isUniformAround(Run, *Own.Payload, *Own.Flag);
  const Symbol Cause = symbol(H.What, Own.Flag->Node);
  Out.add(Cause, std::move(H));
}

void HandOffs::checkAcquire(Findings &Out, const Side &To) {
  const Execution &Run = To.run();
  const Action &Use = *To.Payload, &Awaited = *To.Flag;
  const Symbol Cause = symbol(Hazard::NoAcquire, Awaited.Node);
  // A lock that other paths do acquire is meant to order its volatile cells
  // too.
  const bool IsLock = Run.Role.takesLock(Awaited.Node);
  const bool OthersAcquire =
      IsLock && llvm::any_of(To.In->Waits, [&](const End &Each) {
        return Each.Flag->Node != Awaited.Node &&
               Run.overlap(*Each.Flag, Awaited) == Overlap::Exact &&
               !Each.Payload.empty() &&
               To.In->acquire(*Each.Flag, *Each.Payload.front()).By;
      });
  const bool IsStrict =
      Use.Phase > Awaited.At ||
      (!OthersAcquire && (To.event().IsVolatile || !To.event().reads()));
  if (To.event().What == Event::Atomic || !Out.wants(Cause, IsStrict) ||
      !isFresh(To, Hazard::NoAcquire))
    return;
  const Protocol::Ordering Given = To.In->acquire(Awaited, Use);
  if (Given.Reach < Scope::Block || Given.By == &Awaited)
    return;
  const std::optional<Side> From = producer(To, Given.Reach);
  if (!From)
    return;
  // A fence in the loop itself is a delay.
  const unsigned Loop = Run.Role.spinLoop(Awaited.Node);
  const bool IsNarrow =
      Given.By && (IsLock || Loop == EventGraph::None ||
                   !Run.Code.loops()[Loop].contains(Given.By->Node));
  Hazard H =
      describe(IsNarrow ? Hazard::NarrowAcquire : Hazard::NoAcquire, *From, To);
  H.IsStrict |= IsStrict;
  if (IsNarrow)
    H.Short = partyOf(Run, *Given.By);
  Out.add(Cause, std::move(H));
}

void HandOffs::checkFollower(Findings &Out, const Side &To) {
  const Execution &Run = To.run();
  const Symbol Cause = symbol(Hazard::EarlyUse, To.Flag->Node);
  const bool IsStrict = keepsInStep(Run, *To.Payload, *To.Flag);
  if (Run.Role.wait(To.Flag->Node) != Wait::Spin ||
      !Out.wants(Cause, IsStrict) || !isApart(To, To.In->Waits) ||
      !isFresh(To, Hazard::EarlyUse))
    return;
  if (const std::optional<Side> From = producer(To, Scope::Block)) {
    Hazard H = describe(Hazard::EarlyUse, *From, To);
    H.IsStrict |= IsStrict;
    H.IsUniform = isUniformAround(Run, *To.Flag, *To.Payload);
    Out.add(Cause, std::move(H));
  }
}

void HandOffs::find(bool AreAll) {
  for (const auto &[Out, In] : llvm::zip(Launches, Protocols)) {
    for (const End &Signal : In.Signals) {
      for (const Action *Write : Signal.Payload) {
        checkLeader(*Out, {&In, Signal.Flag, Write}, Signal);
        checkRelease(*Out, {&In, Signal.Flag, Write});
      }
      for (const Action *Load : Signal.Loads)
        checkReuse(*Out, {&In, Signal.Flag, Load});
      for (const Action *Late : Signal.Late)
        checkLate(*Out, {&In, Signal.Flag, Late}, Signal);
      findResetFault(*Out, In, *Signal.Flag);
    }
    for (const End &Awaited : In.Waits) {
      for (const Action *Use : Awaited.Payload) {
        checkFollower(*Out, {&In, Awaited.Flag, Use});
        checkAcquire(*Out, {&In, Awaited.Flag, Use});
      }
    }
    findBlockFenceFaults(*Out, In);
  }
  if (AreAll)
    findPeerFaults(Launches, Protocols);
}

void findHandOffFaults(ArrayRef<Findings *> Launches, bool AreAll) {
  HandOffs(Launches).find(AreAll);
}

} // namespace tl_atomic
