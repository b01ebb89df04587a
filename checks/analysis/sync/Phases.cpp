//===- Phases.cpp - What lies between a thread's barriers -----------------===//

#include "analysis/sync/Phases.h"

namespace tl_atomic {

/// Whether one of \p Moments is after \p From and before \p To.
static bool hasBetween(llvm::ArrayRef<Time> Moments, Time From, Time To) {
  const Time *Next = llvm::upper_bound(Moments, From);
  return Next != Moments.end() && *Next < To;
}

void Phases::place(llvm::MutableArrayRef<Action> Actions,
                   const Conditions &Logic) const {
  constexpr size_t MaxSkipped = 16;
  size_t Own = 0, First = 0, Last = 0;
  const Action *Before = nullptr;
  for (Action &A : Actions) {
    while (Barriers[Own].At < A.Phase)
      ++Own;
    // A barrier that the path only may leave out still counts.
    const auto IsLeftOut = [&](size_t Index) {
      const Condition When = Barriers[Index].When;
      return A.When != Always && When != Always && When != A.When &&
             Logic.excludes(A.When, When);
    };
    if (!Before || Before->Phase != A.Phase || Before->When != A.When) {
      First = Last = Own;
      while (Own - First < MaxSkipped && IsLeftOut(First))
        --First;
      while (Last - Own < MaxSkipped && Last + 1 < Barriers.size() &&
             IsLeftOut(Last + 1))
        ++Last;
    }
    A.FirstPhase = Barriers[First].At;
    A.LastPhase = Barriers[Last].At;
    A.HasWaited = hasBetween(Waits, A.FirstPhase, A.At);
    A.WillSignal =
        hasBetween(Signals, A.At,
                   Last + 1 < Barriers.size() ? Barriers[Last + 1].At : ~0ULL);
    Before = &A;
  }
}

} // namespace tl_atomic
