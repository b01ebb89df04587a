//===- Wakers.h - Which signals can end a wait ------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_WAKERS_H
#define TL_ATOMIC_ANALYSIS_SYNC_WAKERS_H

#include "analysis/sync/Roles.h"

namespace tl_atomic {

/// A wait orders only what comes before a signal that leads to its end, be that
/// by way of other threads' waits.
class Wakers {
public:
  Wakers(const EventGraph &Graph, const Program &Code, const Roles &Role);

  /// Whether \p Wait may be for a signal that follows \p Node. If the wait
  /// \p IsEarlier, later trips of a loop around both do not count.
  bool mayAwait(unsigned Wait, unsigned Node, bool IsEarlier) const;

private:
  const EventGraph &Graph;
  const Program &Code;
  /// For each wait, the last node that signals to it.
  llvm::MapVector<unsigned, unsigned> Last;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_WAKERS_H
