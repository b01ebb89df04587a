//===- HandOffs.cpp - Faults in passing a payload by a flag ---------------===//
//
// One side of a hand-off is at fault if it lacks an order. That is reported
// only where the other side shows that the cell really is a payload.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

namespace {

using End = Protocol::End;

/// One launch's end of a hand-off, with one access to its payload.
struct Side {
  const Protocol *In = nullptr;
  const Action *Flag = nullptr, *Payload = nullptr;

  const Execution &run() const { return In->Run; }
  const Group &cells() const { return run().Role.group(Payload->Node); }
  const Event &event() const { return run().event(*Payload); }
};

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
    Each->Run.Graph.forEachEvent([&](unsigned Node, const Event &) {
      if (Each->Run.Role.wait(Node) == Wait::Spin)
        Polled.insert(Each->Run.Role.group(Node).id());
    });
  Polled.erase(0);
  for (const Findings *Each : Launches) {
    const Protocol &Made = Protocols.emplace_back(Each->Run, Polled);
    index(Made, Made.Signals, Signals);
    index(Made, Made.Waits, Waits);
  }
}

/// The same for all instantiations of a kernel.
static SourceLocation sourceOf(const Side &Each) {
  return Each.run().Graph.root().Function->getLocation();
}

static bool isIndirect(const Action &A, const Action &B) {
  return (A.Address.Origins | B.Address.Origins) &
         (FromData | FromStrongRead | FromShare | FromUnknown);
}

/// Whether both sides have one index for the flag and the payload, as the
/// blocks of a chain do. Then some block's signal is the one that \p To waits
/// for.
static bool areParallel(const Side &From, const Side &To) {
  const auto Distance = [](const Action *A, const Action *B, uint64_t Scale) {
    const Quantity Bytes = offsetBy(A->Address, B->Address, -1);
    return (Bytes.subject() + Bytes.Offset) * Scale;
  };
  const uint64_t Flags = Distance(From.Flag, To.Flag, To.event().Size);
  return Flags && !From.run().inOneBlock(*From.Flag, *To.Flag) &&
         To.In->passesOn(*To.Flag) && To.Flag->Address.comesFrom(FromBlock) &&
         Flags ==
             Distance(From.Payload, To.Payload, To.run().event(*To.Flag).Size);
}

/// Whether the launch of \p From only sets up a flag for the threads of the
/// other: they set it too, and it runs in the default stream.
static bool prepares(const Side &From, const Side &To) {
  const auto *Call =
      dyn_cast_or_null<CUDAKernelCallExpr>(From.run().Shape.Where);
  return Call && Call->getConfig()->getNumArgs() &&
         Call->getConfig()
             ->getArg(Call->getConfig()->getNumArgs() - 1)
             ->isDefaultArgument() &&
         llvm::any_of(To.In->Signals, [&](const End &Each) {
           return To.run().Role.group(Each.Flag->Node).id() ==
                  To.run().Role.group(To.Flag->Node).id();
         });
}

/// Whether the signal of \p From is one that lets \p To go on.
static bool wakes(const Side &From, const Side &To) {
  const Action &Signal = *From.Flag, &Awaited = *To.Flag;
  const Wait How = To.run().Role.wait(Awaited.Node);
  // Pointers whose objects are not known must be shown to meet.
  if ((!From.run().event(Signal).Object || !To.run().event(Awaited).Object) &&
      (From.In != To.In ||
       From.run().overlap(Signal, Awaited) != Overlap::Exact))
    return false;
  // A loop with a barrier may do its own kernel's work until a count says stop.
  const unsigned Loop = To.run().Role.spinLoop(Awaited.Node);
  if (From.In != To.In)
    return How == Wait::Spin && !Awaited.isInShared() &&
           (To.run().event(Awaited).What == Event::Atomic ||
            !To.run().Code.loops()[Loop].HasBarrier) &&
           !To.run().Role.updates(Awaited.Node) &&
           !From.run().event(Signal).performs(Operation::CompareSwap) &&
           sourceOf(From) != sourceOf(To) && !prepares(From, To) &&
           !From.run().Role.isFlag(Signal.Node);
  if (!isIndirect(Signal, Awaited) &&
      Signal.Address.Parts == Awaited.Address.Parts &&
      From.run().overlap(Signal, Awaited) == Overlap::Apart &&
      !From.run().Role.group(Signal.Node).IsFromTable &&
      (How != Wait::Spin || !areParallel(From, To)))
    return false;
  // Volatile data is tested too. A flag is set to a constant, beside a fence.
  if (How == Wait::Test && To.run().event(Awaited).What == Event::Read &&
      (!Signal.Operand.isExact() ||
       (!From.In->release(*From.Payload, Signal).By &&
        !To.In->acquire(Awaited, *To.Payload).By)))
    return false;
  // A thread that has arrived already counts for a later round.
  if (How == Wait::LastArrival)
    return Signal.Node == Awaited.Node ||
           (From.run().Role.isTicket(Signal.Node) &&
            (Signal.At < Awaited.At ||
             !From.run().counterpart(Awaited, Signal.Who)));
  const Operation Op = From.run().event(Signal).Core
                           ? From.run().event(Signal).Core->Op
                           : Operation::Store;
  if (!isTransfer(Op) || !Signal.Operand.isExact() || !Awaited.Result)
    return true;
  // A store that clears the flag wakes nobody.
  Conditions &Logic = To.run().Logic;
  const Quantity Stored = calculateQuantity(
      BO_EQ, Quantity::unknown(Awaited.Result, Quantity::Fixed, 0),
      Signal.Operand, {Scalar::S64}, Logic);
  return Logic.canHold({Awaited.Succeeds, truthOf(Stored, Logic)});
}

/// Whether two accesses whose addresses are not known to be equal look like
/// the two ends of one payload.
static bool areAlike(const Side &From, const Side &To) {
  const Event &Awaited = To.run().event(*To.Flag);
  const Wait How = To.run().Role.wait(To.Flag->Node);
  const bool IsWhole = From.cells().Field != To.cells().Field;
  const bool AwaitsSum = How == Wait::Spin && To.event().What == Event::Read &&
                         From.run().Role.isTicket(From.Flag->Node);
  // A relaxed test of a flag is as often a hint, with no payload at all.
  return (!IsWhole || From.event().Size != To.event().Size) &&
         (From.event().What != Event::Atomic || How == Wait::LastArrival ||
          (!IsWhole && (To.Payload->Phase > To.Flag->At || AwaitsSum))) &&
         (How != Wait::Test || To.run().Role.takesLock(To.Flag->Node) ||
          acquires(Awaited.Ordering) ||
          releases(From.run().event(*From.Flag).Ordering) || From.In != To.In ||
          From.In->release(*From.Payload, *From.Flag).By ||
          To.In->acquire(*To.Flag, *To.Payload).By);
}

/// The scope that holds both threads, if they meet in one cell.
static std::optional<Scope> meeting(const Side &From, const Side &To) {
  if (!From.cells().overlaps(To.cells()))
    return std::nullopt;
  const Action &Write = *From.Payload, &Use = *To.Payload;
  const Execution &Run = From.run();
  if (From.In != To.In || (From.cells().IsFromTable &&
                           Run.Role.group(From.Flag->Node).IsFromTable &&
                           Write.Address.Parts != Use.Address.Parts))
    return Write.isInShared() || !areAlike(From, To) || !To.event().reads()
               ? std::nullopt
               : std::optional(Scope::Device);
  if (Write.Who == Use.Who || From.Flag->Who == To.Flag->Who ||
      Write.Epoch != Use.Epoch)
    return std::nullopt;
  const bool IsExact = Run.overlap(Write, Use) == Overlap::Exact;

  if (Run.inOneBlock(Write, Use)) {
    if (!IsExact || Write.Phase != Use.Phase ||
        (Run.inOneWarp(Write, Use) && Write.At < Use.WarpPhase))
      return std::nullopt;
    return Run.inOneWarp(Write, Use) ? Scope::Warp : Scope::Block;
  }
  if (Write.isInShared() || From.Flag->isInShared())
    return std::nullopt;
  // Cells that data picks are taken to meet, unless a thread by itself polls a
  // fixed volatile cell, as it does for room in a buffer.
  const bool IsPicked =
      isIndirect(Write, Use) &&
      (isIndirect(*From.Flag, *To.Flag) || Run.Role.takesLock(To.Flag->Node) ||
       Use.Phase > To.Flag->At || Run.event(*To.Flag).What == Event::Atomic);
  if (IsExact ||
      (Run.Role.wait(To.Flag->Node) == Wait::Spin && areParallel(From, To)) ||
      ((IsPicked || Run.Role.wait(To.Flag->Node) == Wait::LastArrival) &&
       !To.In->isOwnCell(Use) && areAlike(From, To)))
    return Scope::Device;
  return std::nullopt;
}

static bool canMeet(const Side &From, const Side &To) {
  const Execution &Run = From.run();
  if (From.In != To.In || From.Payload->Who == To.Payload->Who)
    return Run.Logic.canHold({From.Payload->When, From.Flag->When});
  return Run.canBothHappen(*From.Payload, *To.Payload) &&
         Run.Logic.canHold(
             {From.Payload->When, From.Flag->When, To.Payload->When});
}

/// Whether the write of \p From is one that its signal is there to pass on.
static bool isPassedOn(const Side &From) {
  const Execution &Run = From.run();
  const unsigned Write = From.Payload->Node, Signal = From.Flag->Node;
  // The last to arrive at one node of a tree fills it, and goes on to the next.
  const bool Climbs = Run.Role.wait(Signal) == Wait::LastArrival &&
                      Run.Code[Run.Code.operands(Signal).Address].Diverges;
  const bool IsOwedToTicket =
      Run.Role.isTicket(Signal) && !Climbs &&
      (Run.Role.controls(Signal, Write) ||
       Run.Role.flowsTo(Signal, Run.Code.operands(Write).Address));
  return (Write < Signal || Climbs) && !IsOwedToTicket;
}

static bool handsOver(const Side &From, const Side &To, Scope Beyond) {
  // A sum that a ticket's winner only adds to needs no order.
  if (To.run().Role.wait(To.Flag->Node) != Wait::Spin &&
      !To.run().Role.takesLock(To.Flag->Node) &&
      (!To.event().reads() || (To.event().What == Event::Atomic &&
                               To.run().Role.updates(To.Payload->Node))))
    return false;
  if (From.event().What == Event::Atomic && To.event().What == Event::Atomic &&
      To.run().Role.updates(To.Payload->Node))
    return false;
  return meeting(From, To).value_or(Scope::Thread) < Beyond &&
         isPassedOn(From) && wakes(From, To) && canMeet(From, To);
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
  return Farthest;
}

/// Each thread of the sample brings the same two statements up again, and a few
/// tries at them are enough.
bool HandOffs::isFresh(const Side &Own, Hazard::Kind Sought) {
  constexpr unsigned MaxTries = 6;
  return ++Searches[symbol(Own.In, Own.Flag->Node, Own.Payload->Node, Sought,
                           Own.Flag->Who == Own.Payload->Who)] <= MaxTries;
}

static Hazard describe(Hazard::Kind What, const Side &From, const Side &To) {
  Hazard H(What);
  if (From.In) {
    H.First = partyOf(From.run(), *From.Payload);
    H.Signal = partyOf(From.run(), *From.Flag);
  }
  if (To.In) {
    H.Second = partyOf(To.run(), *To.Payload);
    H.Wait = partyOf(To.run(), *To.Flag);
  }
  if (!From.In || !To.In)
    return H;
  const Scope Among = meeting(From, To).value_or(Scope::Device);
  H.Needed = std::min(Among, Scope::Block);
  // Lanes that run in step, and flags that are plain stores, are in wide use.
  H.IsStrict = Among == Scope::Warp &&
               (From.event().IsVolatile ||
                (From.Payload->isInShared() && !From.Flag->isInShared()));
  H.IsStrict |= !From.run().event(*From.Flag).isStrong();

  if (From.cells().IsFromTable ||
      (From.run().event(*From.Flag).What == Event::Atomic &&
       From.run().event(*From.Flag).Visibility == Scope::System))
    H.Needed = Among == Scope::Device ? Scope::System : H.Needed;
  return H;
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

void HandOffs::checkRelease(Findings &Out, const Side &From) {
  const Symbol Cause = symbol(Hazard::NoRelease, From.Flag->Node);
  if (!Out.wants(Cause, false) || !isFresh(From, Hazard::NoRelease))
    return;
  const Protocol::Ordering Given = From.In->release(*From.Payload, *From.Flag);
  if (Given.Reach < Scope::Block || precedesRelease(From.run(), *From.Flag))
    return;
  const std::optional<Side> To = consumer(From, Given.Reach);
  // A flag whose own scope is too narrow is reported as that.
  if (!To || Given.By == From.Flag)
    return;
  Hazard H =
      describe(Given.By ? Hazard::NarrowRelease : Hazard::NoRelease, From, *To);
  if (Given.By)
    H.Short = partyOf(From.run(), *Given.By);
  Out.add(Cause, std::move(H));
}

/// Whether the choice of the thread that does \p A is repeated in each warp.
static bool isPerWarp(const Execution &Run, const Action &A) {
  const Program &Code = Run.Code;
  return Code.mentions(Code.operands(A.Node).Guard, [&](unsigned Index) {
    const Program::Step &Each = Code[Index];
    return (Each.What == Term::Builtin && Each.Number == LaneIndex) ||
           ((Each.Op == BO_Rem || Each.Op == BO_And) && Each.Diverges);
  });
}

/// Whether nothing makes the thread of \p Flag and that of \p Payload meet.
static bool isApart(const Side &Own, ArrayRef<End> Ends) {
  const Execution &Run = Own.run();
  const Action &Payload = *Own.Payload, &Flag = *Own.Flag;
  const Action &Later = Payload.At < Flag.At ? Flag : Payload;
  return Payload.Who != Flag.Who && Run.inOnePhase(Payload, Flag) &&
         !Later.HasWaited && !Run.mayBeElected(Later, Scope::Warp) &&
         !Run.mayBeElected(Flag, Scope::Warp) &&
         (Run.inOneWarp(Payload, Flag) || !isPerWarp(Run, Flag)) &&
         !Own.In->hasOwnEnd(Payload, Ends, Flag) &&
         Run.canBothHappen(Payload, Flag);
}

void HandOffs::checkLeader(Findings &Out, const Side &From, const End &Whole) {
  const Execution &Run = From.run();
  const Action &Write = *From.Payload, &Signal = *From.Flag;
  const Symbol Cause = symbol(Hazard::EarlySignal, Signal.Node);
  const bool IsStrict = Run.inOneWarp(Write, Signal);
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
        Run.Role.isFlag(Signal.Node) || !From.In->release(Write, Signal).By ||
        Write.Address == (*Last)->Address)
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
  const bool IsStrict = Run.inOneWarp(*To.Payload, *To.Flag);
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
      for (const Action *Late : Signal.Late)
        checkLate(*Out, {&In, Signal.Flag, Late}, Signal);
    }
    for (const End &Awaited : In.Waits) {
      for (const Action *Use : Awaited.Payload) {
        checkFollower(*Out, {&In, Awaited.Flag, Use});
        checkAcquire(*Out, {&In, Awaited.Flag, Use});
      }
    }
  }
  if (AreAll)
    findPeerFaults(Launches, Protocols);
}

void findHandOffFaults(ArrayRef<Findings *> Launches, bool AreAll) {
  HandOffs(Launches).find(AreAll);
}

} // namespace tl_atomic
