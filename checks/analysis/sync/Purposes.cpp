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

bool isAwaited(const Side &From, const Side &To) {
  const Roles &Role = To.run().Role;
  const Action &Flag = *To.Flag, &Use = *To.Payload;
  if (Role.takesLock(Flag.Node) && hasLeftSection(To))
    return false;
  // Under a lock, it is the lock that hands data over.
  if (Role.wait(Flag.Node) == Wait::LastArrival && holdsLock(To.run(), Flag))
    return false;
  // Whoever finds a block's queue full takes no earlier data over.
  if (Flag.isInShared() && Role.wait(Flag.Node) == Wait::LastArrival &&
      From.Flag->Node == Flag.Node && reservesRoom(To.run(), Flag))
    return false;
  // The last to arrive at a cell of its own choice goes on by itself.
  if (const uint64_t Own = Flag.Address.Parts[Quantity::ThreadData];
      Own && Role.wait(Flag.Node) == Wait::LastArrival)
    return Use.Phase == Flag.Phase ||
           Use.Address.Parts[Quantity::ThreadData] == Own;
  // In a loop of work, a nearer wait is the one for the payload.
  const Execution &Run = To.run();
  const Trace &Own = Run.Traces[Use.Who];
  const unsigned Loop = Role.spinLoop(Flag.Node);
  if (Role.isInWorkLoop(Flag.Node) &&
      Run.Code.loops()[Loop].contains(Use.Node) && !Role.updates(Flag.Node) &&
      llvm::any_of(Own.waits(), [&](const Action &Nearer) {
        return Nearer.At > Flag.At && Nearer.At < Use.At &&
               Role.spinLoop(Nearer.Node) != Loop &&
               Role.wait(Nearer.Node) == Wait::Spin &&
               Role.group(Nearer.Node).id() != Role.group(Flag.Node).id();
      }))
    return false;
  // What is read after a barrier of the grid is data that this has passed on.
  if (Role.isInWorkLoop(Flag.Node) && !Role.updates(Flag.Node) &&
      From.In == To.In &&
      llvm::any_of(To.In->Waits, [&](const Protocol::End &Each) {
        const Action &Spin = *Each.Flag;
        return Spin.At > From.Flag->At && Spin.At < Flag.Phase &&
               Role.wait(Spin.Node) == Wait::Spin && !Spin.isInShared() &&
               Role.group(Spin.Node).id() != Role.group(Flag.Node).id() &&
               !Role.isLock(Spin.Node);
      }))
    return false;
  // A flag or a count that only stops the work passes nothing to it.
  const Event &Signal = From.run().event(*From.Flag);
  const bool CountsUp = Signal.performs(Operation::Inc) ||
                        (Signal.performs(Operation::Add) &&
                         Signal.Core->Operand.constant().value_or(1) > 0);
  return !Role.onlyEndsLoop(Flag.Node, Use.Node) &&
         (!CountsUp || Role.updates(Flag.Node) ||
          (!Role.stops(Flag.Node, Use.Node) && !lastsUntilAllIdle(To)));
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
