//===- Purposes.cpp - Whether a wait is there for an access ---------------===//

#include "analysis/sync/Contention.h"
#include "analysis/sync/Sides.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p To has freed its lock again, and finds its payload by nothing
/// that it has read under that.
static bool hasLeftSection(const Side &To) {
  const Execution &Run = To.run();
  const Action &Takes = *To.Flag, &Use = *To.Payload;
  const auto Frees =
      llvm::find_if(To.In->Signals, [&](const Protocol::End &Each) {
        const Action &A = *Each.Flag;
        return A.Who == Takes.Who && A.Address == Takes.Address &&
               A.At > Takes.At && A.At < Use.At;
      });
  if (Frees == To.In->Signals.end() ||
      (!Use.isInShared() && Use.Address.comesFrom(FromSharedMemory)))
    return false;
  // A release on an early way out does not end the section for the others.
  if (Run.Logic.canHold({Takes.When, Use.When}) &&
      Run.Logic.excludes(Frees->Flag->When, Use.When))
    return false;
  const Program::Operands &Uses = Run.Code.operands(Use.Node);
  return llvm::none_of(
      Run.Traces[Takes.Who].from(Takes.At + 1).take_while([&](const Action &A) {
        return A.At < Frees->Flag->At;
      }),
      [&](const Action &A) {
        const unsigned Result = Run.Code.operands(A.Node).Result;
        return A.Node != Takes.Node &&
               (Run.Code.uses(Uses.Address, Result, /*ThroughLoads=*/true) ||
                Run.Code.uses(Uses.Guard, Result));
      });
}

/// Whether the payload of \p To is work that goes on until the whole grid has
/// counted itself out.
static bool lastsUntilAllIdle(const Side &To) {
  const Execution &Run = To.run();
  const unsigned Loop = Run.Role.spinLoop(To.Flag->Node);
  const auto IsGrid = [&](unsigned Index) {
    return Run.Code[Index].isMemberOf(GridSize);
  };
  return Loop != EventGraph::None &&
         Run.Code.loops()[Loop].contains(To.Payload->Node) &&
         llvm::any_of(Run.Role.targets(To.Flag->Node),
                      [&](unsigned Target) {
                        return Run.Code.mentions(Target, IsGrid);
                      }) &&
         To.Payload->Node < To.Flag->Node;
}

/// Whether the last that the thread of \p A has done to a lock is to take it.
static bool holdsLock(const Execution &Run, const Action &A) {
  constexpr size_t MaxSearched = 4096;
  if (!Run.Role.mayHoldLock(A.Node))
    return false;
  for (const Action &Each :
       llvm::reverse(Run.Traces[A.Who].before(A.At).take_back(MaxSearched)))
    if (Run.Role.isLock(Each.Node) && Run.Role.updates(Each.Node) &&
        !Run.Logic.excludes(Each.When, A.When))
      return Run.Role.takesLock(Each.Node);
  return false;
}

/// Whether the count at which \p To has arrived last passes its payload on.
static bool isOwedToLast(const Side &From, const Side &To) {
  const Action &Flag = *To.Flag, &Use = *To.Payload;
  // Under a lock, it is the lock that hands data over.
  if (holdsLock(To.run(), Flag))
    return false;
  // Whoever finds a block's queue full takes no earlier data over.
  if (Flag.isInShared() && From.Flag->Node == Flag.Node &&
      reservesRoom(To.run(), Flag))
    return false;
  // The last to arrive at a cell of its own choice goes on by itself.
  const uint64_t Own = Flag.Address.Parts[Quantity::ThreadData];
  return !Own || Use.Phase == Flag.Phase ||
         Use.Address.Parts[Quantity::ThreadData] == Own;
}

/// Whether the wait of \p To ends a loop of work, and another wait is the one
/// for its payload: a nearer one, or a barrier of the grid before it.
static bool hasBetterWait(const Side &From, const Side &To) {
  const Execution &Run = To.run();
  const Roles &Role = Run.Role;
  const Action &Flag = *To.Flag, &Use = *To.Payload;
  if (!Role.isInWorkLoop(Flag.Node) || Role.updates(Flag.Node))
    return false;
  const unsigned Loop = Role.spinLoop(Flag.Node);
  const auto IsOtherSpin = [&](const Action &A) {
    return Role.wait(A.Node) == Wait::Spin &&
           Role.group(A.Node).id() != Role.group(Flag.Node).id();
  };
  const auto IsNearer = [&](const Action &A) {
    return A.At > Flag.At && A.At < Use.At && IsOtherSpin(A) &&
           Role.spinLoop(A.Node) != Loop;
  };
  const auto IsBarrier = [&](const Protocol::End &Each) {
    const Action &A = *Each.Flag;
    return A.At > From.Flag->At && A.At < Flag.Phase && IsOtherSpin(A) &&
           !A.isInShared() && !Role.isLock(A.Node);
  };
  return (Run.Code.loops()[Loop].contains(Use.Node) &&
          llvm::any_of(Run.Traces[Use.Who].waits(), IsNearer)) ||
         (From.In == To.In && llvm::any_of(To.In->Waits, IsBarrier));
}

/// Whether the flag or the count only stops the work of \p To, and so passes
/// nothing to it.
static bool onlyStopsWork(const Side &From, const Side &To) {
  const Roles &Role = To.run().Role;
  const unsigned Flag = To.Flag->Node, Use = To.Payload->Node;
  const Event &Signal = From.run().event(*From.Flag);
  const bool CountsUp = Signal.performs(Operation::Inc) ||
                        (Signal.performs(Operation::Add) &&
                         Signal.Core->Operand.constant().value_or(1) > 0);
  return Role.onlyEndsLoop(Flag, Use) ||
         (CountsUp && !Role.updates(Flag) &&
          (Role.stops(Flag, Use) || lastsUntilAllIdle(To)));
}

bool isAwaited(const Side &From, const Side &To) {
  const Roles &Role = To.run().Role;
  if (Role.takesLock(To.Flag->Node) && hasLeftSection(To))
    return false;
  if (Role.wait(To.Flag->Node) == Wait::LastArrival)
    return isOwedToLast(From, To);
  return !hasBetterWait(From, To) && !onlyStopsWork(From, To);
}

/// Whether the thread of \p From reads back the constant that it has stored,
/// and then gives no signal.
static bool bailsOut(const Side &From) {
  const Execution &Run = From.run();
  const Action &Write = *From.Payload;
  if (Run.event(Write).What != Event::Write || !Write.Operand.isExact())
    return false;
  constexpr size_t Just = 16;
  return llvm::any_of(
      Run.Traces[From.Flag->Who].before(From.Flag->At).take_back(Just),
      [&](const Action &Read) {
        return Read.At > Write.At && Read.Address == Write.Address &&
               Run.event(Read).What == Event::Read &&
               (Read.Who == Write.Who || Read.Phase > Write.At) &&
               !mayGive(Run, Write, Read, From.Flag->When);
      });
}

bool isPassedOn(const Side &From) {
  const Execution &Run = From.run();
  const unsigned Write = From.Payload->Node, Signal = From.Flag->Node;
  // The last to arrive at one node of a tree fills it, and goes on to the next.
  const bool Climbs = Run.Role.wait(Signal) == Wait::LastArrival &&
                      !From.Flag->isInShared() &&
                      Run.Code[Run.Code.operands(Signal).Address].Diverges;
  const bool IsOwedToTicket =
      Run.Role.isTicket(Signal) && !Climbs &&
      (Run.Role.controls(Signal, Write) ||
       Run.Role.flowsTo(Signal, Run.Code.operands(Write).Address));
  return (Write < Signal || Climbs) && !IsOwedToTicket && !bailsOut(From);
}

} // namespace tl_atomic
