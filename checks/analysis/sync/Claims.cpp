//===- Claims.cpp - Cells that have an order on one side only -------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Peers.h"

using namespace clang;

namespace tl_atomic {

/// An acquire that nothing answers is of no use, whichever cells it is for.
void findUnreleasedStore(Findings &Out, const Protocol &In,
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
  Hazard H = unreleased(Run, *Payload, Signal, nullptr);
  H.IsStrict = !Unlocks;
  H.Needed = Signal.isInShared()
                 ? Scope::Block
                 : std::min(Run.event(Signal).Visibility, Scope::Block);
  Out.add(Cause, std::move(H));
}

static bool isClaim(const Execution &Run, const Action &A) {
  return Run.event(A).performs(Operation::CompareSwap) && !A.isInShared() &&
         Run.Role.group(A.Node).Root &&
         !Run.Code[Run.Code.operands(A.Node).Operand].Diverges &&
         isUsers(Run, A.Node);
}

/// The thread takes a cell with no acquire, writes what that guards, and gives
/// it back with a release.
static void checkClaim(Findings &Out, const Protocol &In, const Action &Claim,
                       bool OthersAcquire) {
  const Execution &Run = In.Run;
  constexpr size_t Just = 256, MaxSearched = 4096;
  const ArrayRef<Action> Later = Run.Traces[Claim.Who].from(Claim.At + 1),
                         Next = Later.take_front(Just);
  const Action *Use = llvm::find_if(Next, [&](const Action &A) {
    return isPlainAndGlobal(Run, A, Event::Write) &&
           Run.Role.controls(Claim.Node, A.Node);
  });
  if (Use == Next.end())
    return;
  // Another claim that lies between is of another cell.
  const Action *Taken = In.acquire(Claim, *Use).By;
  if ((Taken && !isClaim(Run, *Taken)) ||
      !Run.Logic.canHold({Claim.When, Use->When}) ||
      llvm::none_of(Later.take_front(MaxSearched), [&](const Action &A) {
        return A.At > Use->At && Run.event(A).performs(Operation::Store) &&
               Run.event(A).Ordering == Order::Release &&
               Run.Role.group(A.Node).id() == Run.Role.group(Claim.Node).id();
      }))
    return;
  Hazard H(Hazard::NoAcquire);
  H.IsStrict = !OthersAcquire || Use->Phase > Claim.At;
  H.Wait = partyOf(Run, Claim);
  H.Second = partyOf(Run, *Use);
  H.Needed = std::min(Run.event(Claim).Visibility, Scope::Block);
  Out.add(symbol(Hazard::NoAcquire, Claim.Node), std::move(H));
}

void findUnacquiredClaims(Findings &Out, const Protocol &In) {
  const Execution &Run = In.Run;
  llvm::SmallMapVector<unsigned, const Action *, 4> Relaxed;
  llvm::SmallDenseSet<Symbol> Acquired;
  Run.forEachAction([&](const Action &A) {
    if (!isClaim(Run, A))
      return;
    if (acquires(Run.event(A).Ordering))
      Acquired.insert(Run.Role.group(A.Node).id());
    else
      Relaxed.try_emplace(A.Node, &A);
  });
  for (const auto &[Node, Claim] : Relaxed)
    checkClaim(Out, In, *Claim, Acquired.contains(Run.Role.group(Node).id()));
}

} // namespace tl_atomic
