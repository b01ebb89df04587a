//===- Sides.h - Which signals and waits belong together --------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_SIDES_H
#define TL_ATOMIC_ANALYSIS_SYNC_SIDES_H

#include "analysis/sync/Protocol.h"

namespace tl_atomic {

/// One launch's end of a hand-off, with one access to its payload.
struct Side {
  const Protocol *In = nullptr;
  const Action *Flag = nullptr, *Payload = nullptr;

  const Execution &run() const { return In->Run; }
  const Group &cells() const { return run().Role.group(Payload->Node); }
  const Event &event() const { return run().event(*Payload); }
};

/// Whether \p Wanted can hold if \p Read finds what \p Store stores.
bool mayGive(const Execution &Run, const Action &Store, const Action &Read,
             Condition Wanted);

/// Whether \p Wait may be content with what \p Store stores.
inline bool mayEnd(const Execution &Run, const Action &Store,
                   const Action &Wait) {
  return mayGive(Run, Store, Wait, Wait.Succeeds);
}

/// Whether the payload of \p To is what its wait is for.
bool isAwaited(const Side &From, const Side &To);

/// Whether the write of \p From is one that its signal is there to pass on.
bool isPassedOn(const Side &From);

/// Whether the signal of \p From is one that lets \p To go on.
bool wakes(const Side &From, const Side &To);

/// The scope that holds both threads, if they meet in one cell.
std::optional<Scope> meeting(const Side &From, const Side &To);

/// Whether the two threads can both get there.
bool canMeet(const Side &From, const Side &To);

/// Whether \p From passes its payload to a thread outside the scope \p Beyond.
bool handsOver(const Side &From, const Side &To, Scope Beyond);

/// Whether an order on either side shows that \p From passes its payload to
/// another block, though the sample does not show in which cells.
bool meansToHandOver(const Side &From, const Side &To);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_SIDES_H
