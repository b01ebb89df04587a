//===- Sides.cpp - Which signals and waits belong together ----------------===//

#include "analysis/sync/Sides.h"
#include "analysis/Vocabulary.h"
#include "analysis/sync/Doubts.h"

using namespace clang;

namespace tl_atomic {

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

static bool isInDefaultStream(const Side &Each) {
  const auto *Call =
      dyn_cast_or_null<CUDAKernelCallExpr>(Each.run().Shape.Where);
  return Call && Call->getConfig()->getNumArgs() &&
         Call->getConfig()
             ->getArg(Call->getConfig()->getNumArgs() - 1)
             ->isDefaultArgument();
}

/// Whether the launch of \p From only sets up a flag for the threads of the
/// other: it runs in the default stream, and they set the flag too or their
/// kernel is out of sight.
static bool prepares(const Side &From, const Side &To) {
  return isInDefaultStream(From) &&
         (!isKernel(To.run().Graph.root().Function) ||
          llvm::any_of(To.In->Signals, [&](const Protocol::End &Each) {
            return To.run().Role.group(Each.Flag->Node).id() ==
                   To.run().Role.group(To.Flag->Node).id();
          }));
}

/// Whether the thread of \p To has spun on its flag between \p Sent and its
/// wait.
static bool isReceivedBefore(const Side &To, Time Sent) {
  const Trace &Own = To.run().Traces[To.Flag->Who];
  return llvm::any_of(Own.waits(), [&](const Action &Spin) {
    return Spin.At > Sent && Spin.At < To.Flag->At &&
           Spin.Address == To.Flag->Address;
  });
}

bool mayGive(const Execution &Run, const Action &Store, const Action &Read,
             Condition Wanted) {
  if (!Store.Operand.isExact() || !Read.Result)
    return true;
  const Quantity Stored = calculateQuantity(
      BO_EQ, Quantity::unknown(Read.Result, Quantity::Fixed, 0), Store.Operand,
      {Scalar::S64}, Run.Logic);
  return Run.Logic.canHold({Wanted, truthOf(Stored, Run.Logic)});
}

bool wakes(const Side &From, const Side &To) {
  const Action &Signal = *From.Flag, &Awaited = *To.Flag;
  const Wait How = To.run().Role.wait(Awaited.Node);
  // Pointers whose objects are not known must be shown to meet.
  if ((!From.run().event(Signal).Object || !To.run().event(Awaited).Object) &&
      (From.In != To.In ||
       From.run().overlap(Signal, Awaited) != Overlap::Exact))
    return false;
  if (To.Payload != To.Flag && !isAwaited(From, To))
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
  // The wait is over before a barrier of the grid lets the signal come.
  if (Awaited.Epoch < Signal.Epoch)
    return false;
  if (!isIndirect(Signal, Awaited) &&
      Signal.Address.Parts == Awaited.Address.Parts &&
      From.run().overlap(Signal, Awaited) == Overlap::Apart &&
      !From.run().Role.group(Signal.Node).IsFromTable &&
      (How != Wait::Spin || !areParallel(From, To)))
    return false;
  // Volatile data is tested too. A flag shows two of three signs: it is set to
  // a constant, a fence is beside it, and it is tested until it holds.
  if (How == Wait::Test && To.run().event(Awaited).What == Event::Read &&
      Signal.Operand.isExact() + To.run().Role.isRetested(Awaited.Node) +
              (From.In->release(*From.Payload, Signal).By ||
               To.In->acquire(Awaited, *To.Payload).By) <
          2)
    return false;
  // A thread that has arrived already counts for a later round.
  if (How == Wait::Spin &&
      From.run().Role.wait(Signal.Node) == Wait::LastArrival &&
      Signal.Node < Awaited.Node && Signal.At > Awaited.At &&
      Signal.Address == Awaited.Address)
    return false;
  if (How == Wait::LastArrival)
    return Signal.Node == Awaited.Node ||
           (From.run().Role.isTicket(Signal.Node) &&
            (Signal.At < Awaited.At
                 ? !isReceivedBefore(To, Signal.At)
                 : !From.run().counterpart(Awaited, Signal.Who)));
  const Operation Op = From.run().event(Signal).Core
                           ? From.run().event(Signal).Core->Op
                           : Operation::Store;
  // A claim of a vacant cell does not wait for a key to be put there.
  if (To.run().event(Awaited).performs(Operation::CompareSwap) &&
      isTransfer(Op) && Signal.Operand.comesFrom(FromData) &&
      Signal.Operand.comesFrom(FromThread) &&
      !To.run().Code[To.run().Code.operands(Awaited.Node).Expected].Diverges)
    return false;
  // A store that clears the flag wakes nobody.
  return !isTransfer(Op) || mayEnd(To.run(), Signal, Awaited);
}

/// A relaxed test of a flag is as often a hint, with no payload at all.
static bool mayBeHint(const Side &From, const Side &To) {
  const Roles &Role = To.run().Role;
  const unsigned Test = To.Flag->Node;
  return Role.wait(Test) == Wait::Test && !Role.takesLock(Test) &&
         !Role.isRetested(Test) && From.In == To.In &&
         !From.In->release(*From.Payload, *From.Flag).By &&
         !To.In->acquire(*To.Flag, *To.Payload).By;
}

/// Whether two accesses whose addresses are not known to be equal look like
/// the two ends of one payload.
static bool areAlike(const Side &From, const Side &To) {
  const Wait How = To.run().Role.wait(To.Flag->Node);
  const bool IsWhole = From.cells().Field != To.cells().Field;
  const bool AwaitsSum = How == Wait::Spin && To.event().What == Event::Read &&
                         From.run().Role.isTicket(From.Flag->Node);
  return (!IsWhole || From.event().Size != To.event().Size) &&
         (From.event().What != Event::Atomic || How == Wait::LastArrival ||
          (!IsWhole && (To.Payload->Phase > To.Flag->At || AwaitsSum))) &&
         !mayBeHint(From, To);
}

/// Whether each side waits on a count of its own, and \p To then uses the slice
/// that it goes on to write as \p From does.
static bool usesOwnSlice(const Side &From, const Side &To) {
  const Execution &Run = To.run();
  if (From.In != To.In || Run.Role.wait(To.Flag->Node) != Wait::Spin ||
      Run.Role.takesLock(To.Flag->Node) ||
      !Run.Role.isTicket(From.Flag->Node) || From.event().What != Event::Write)
    return false;
  const Action *Signal = Run.counterpart(*From.Flag, To.Flag->Who);
  const auto Data = [](const Action *A) {
    return std::pair(A->Address.Parts[Quantity::BlockData],
                     A->Address.Parts[Quantity::ThreadData]);
  };
  if (!To.Flag->Address.comesFrom(FromBlock) ||
      (Signal && Data(Signal) == Data(To.Flag)))
    return false;
  constexpr size_t MaxSearched = 4096;
  const auto Later =
      Run.Traces[To.Payload->Who].from(To.Flag->At).take_front(MaxSearched);
  // Its first use of the array tells which part of that it works on.
  const Action *First = llvm::find_if(Later, [&](const Action &Each) {
    return Run.Role.group(Each.Node).Root == To.cells().Root;
  });
  return First != Later.end() && First->Address.hasData() &&
         llvm::any_of(Later, [&](const Action &Own) {
           return Own.Node == From.Payload->Node &&
                  (Data(&Own) == Data(First) || Data(&Own) == Data(To.Payload));
         });
}

/// Whether the pointer to the payload is the thread's or its warp's own entry
/// in a shared table.
static bool usesOwnObject(const Side &Own) {
  const Quantity &Address = Own.Payload->Address;
  return Own.cells().IsFromTable && !Address.Parts[Quantity::Fixed] &&
         Address.comesFrom(FromSharedMemory) &&
         Own.run().Graph.terms().mentions(
             Own.cells().Entry,
             [](Symbol, const Term &T) { return T.isMemberOf(ThreadIndex); });
}

/// Whether the code shows that \p To is at other cells than \p From, though
/// data picks them.
static bool keepsToItself(const Side &From, const Side &To) {
  return To.In->isOwnCell(*To.Payload) || usesOwnSlice(From, To) ||
         (usesOwnObject(From) && usesOwnObject(To));
}

std::optional<Scope> meeting(const Side &From, const Side &To) {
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
        (Run.inOneWarp(Write, Use) &&
         (Write.At < Use.WarpPhase || mayBeHint(From, To))) ||
        leavesSlice(Run, Use, Write) || leavesSlice(Run, Write, Use))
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
  // Blocks that all count themselves in and then wait are at a barrier, past
  // which they read each other's cells.
  const Action *Arrival = Run.counterpart(*From.Flag, To.Flag->Who);
  const bool IsGathered =
      Run.Role.isTicket(From.Flag->Node) && Arrival &&
      Arrival->At < To.Flag->At && Arrival->Address == To.Flag->Address &&
      Arrival->Address == From.Flag->Address && To.event().reads() &&
      (isIndirect(Write, Use) || Write.Address.Parts != Use.Address.Parts);
  if (IsExact ||
      (Run.Role.wait(To.Flag->Node) == Wait::Spin && areParallel(From, To)) ||
      ((IsPicked || IsGathered ||
        Run.Role.wait(To.Flag->Node) == Wait::LastArrival) &&
       !keepsToItself(From, To) && areAlike(From, To)))
    return Scope::Device;
  return std::nullopt;
}

bool canMeet(const Side &From, const Side &To) {
  const Execution &Run = From.run();
  if (From.In != To.In || From.Payload->Who == To.Payload->Who)
    return Run.Logic.canHold({From.Payload->When, From.Flag->When});
  return Run.canBothHappen(*From.Payload, *To.Payload) &&
         Run.Logic.canHold(
             {From.Payload->When, From.Flag->When, To.Payload->When});
}

bool handsOver(const Side &From, const Side &To, Scope Beyond) {
  // A sum that a ticket's winner only adds to needs no order.
  if (To.run().Role.wait(To.Flag->Node) != Wait::Spin &&
      !To.run().Role.takesLock(To.Flag->Node) &&
      (!To.event().reads() || (To.event().What == Event::Atomic &&
                               To.run().Role.updates(To.Payload->Node))))
    return false;
  if (From.event().What == Event::Atomic && To.event().What == Event::Atomic &&
      To.run().Role.updates(To.Payload->Node))
    return false;
  // Nor do two stores of one constant.
  if (From.event().What == Event::Write && To.event().What == Event::Write &&
      From.Payload->Operand.isExact() &&
      From.Payload->Operand == To.Payload->Operand &&
      !From.Payload->Operand.Origins)
    return false;
  // Threads that hold different locks cannot be passing on one cell.
  if (To.run().Role.wait(To.Flag->Node) != Wait::Spin ||
      To.run().Role.takesLock(To.Flag->Node))
    if (From.Flag->Address.Parts[Quantity::ThreadData] &&
        To.Flag->Address.Parts[Quantity::ThreadData] &&
        From.event().isStrong() && To.event().isStrong() &&
        !isIndirect(*From.Payload, *To.Payload))
      return false;
  return meeting(From, To).value_or(Scope::Thread) < Beyond &&
         isPassedOn(From) && wakes(From, To) && canMeet(From, To);
}

bool meansToHandOver(const Side &From, const Side &To) {
  const Execution &Run = From.run();
  if (From.Payload->isInShared() || From.Flag->isInShared() ||
      From.event().What != Event::Write || To.event().What != Event::Read ||
      keepsToItself(From, To) ||
      (From.In == To.In && (Run.inOneBlock(*From.Flag, *To.Flag) ||
                            From.Payload->Epoch != To.Payload->Epoch)))
    return false;
  // A fence in the loop of a spin is a delay.
  const Protocol::Ordering Taken = To.In->acquire(*To.Flag, *To.Payload);
  const bool Acquires =
      Taken.Reach < Scope::Block && Taken.By->Node != From.Flag->Node &&
      (Taken.By == To.Flag || !To.run().Role.isInSpin(Taken.By->Node));
  return (Acquires ||
          From.In->release(*From.Payload, *From.Flag).Reach < Scope::Block) &&
         isPassedOn(From) && wakes(From, To) && canMeet(From, To);
}

} // namespace tl_atomic
