//===- Resets.cpp - The count of a hand-made barrier ----------------------===//
//
// The last to arrive at a barrier sets its count back before it lets the
// others go on to the next.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Sides.h"

using namespace clang;

namespace tl_atomic {

void findResetFault(Findings &Out, const Protocol &In, const Action &Signal) {
  const Execution &Run = In.Run;
  const Symbol Cause = symbol(Hazard::NoRelease, Signal.Node);
  if (Signal.isInShared() || !Run.Role.isPolled(Signal.Node) ||
      !Run.Role.isLeftToWinner(Signal.Node) || !Out.wants(Cause, false))
    return;
  constexpr size_t Just = 8;
  const auto Before =
      llvm::reverse(Run.Traces[Signal.Who].before(Signal.At).take_back(Just));
  const auto Arrival = llvm::find_if(Before, [&](const Action &A) {
    return Run.Role.wait(A.Node) == Wait::LastArrival &&
           Run.Role.controls(A.Node, Signal.Node) &&
           !(A.Address == Signal.Address);
  });
  if (Arrival == Before.end())
    return;
  const auto Reset =
      std::find_if(Before.begin(), Arrival, [&](const Action &A) {
        return Run.Role.updates(A.Node) && A.Address == Arrival->Address &&
               A.When == Signal.When;
      });
  if (Reset == Arrival)
    return;
  const Protocol::Ordering Given = In.release(*Reset, Signal);
  if (Given.Reach < Scope::Block || Given.By == &Signal)
    return;
  for (const Protocol::End &Each : In.Waits) {
    const Action &Spin = *Each.Flag;
    if (Run.Role.wait(Spin.Node) != Wait::Spin ||
        Run.inOneBlock(Spin, Signal) || !(Spin.Address == Signal.Address))
      continue;
    const ArrayRef<Action> Later =
        Run.Traces[Spin.Who].from(std::max(Spin.At, Signal.At));
    const Action *Again = llvm::find_if(Later, [&](const Action &A) {
      return Run.Role.isTicket(A.Node) && A.Address == Reset->Address;
    });
    if (Again == Later.end())
      continue;
    Hazard H = describe(Given.By ? Hazard::NarrowRelease : Hazard::NoRelease,
                        {&In, &Signal, &*Reset}, {&In, &Spin, Again});
    // Two strong writes in a row are in wide use.
    H.IsStrict |= !Given.By && Run.event(*Reset).isStrong();
    if (Given.By)
      H.Short = partyOf(Run, *Given.By);
    return Out.add(Cause, std::move(H));
  }
}

} // namespace tl_atomic
