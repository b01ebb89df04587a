//===- Peers.h - Which flags are shared with a peer or the host -*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_PEERS_H
#define TL_ATOMIC_ANALYSIS_SYNC_PEERS_H

#include "analysis/sync/Protocol.h"
#include <deque>

namespace tl_atomic {

/// A flag that the unit waits on and never sets, or sets and never reads, is
/// shared with a peer GPU or the host.
class Peers {
public:
  explicit Peers(const std::deque<Protocol> &Launches);

  bool isIncoming(const Execution &Run, unsigned Node) const;
  bool isOutgoing(const Execution &Run, unsigned Node) const;
  bool isWritten(const Group &Cells) const {
    return Writers.contains(Cells.id());
  }
  bool isRead(const Group &Cells) const { return Read.contains(Cells.id()); }
  /// Whether the thread of \p Store waits for another value in that flag, which
  /// nothing in the unit stores.
  bool isRequest(const Execution &Run, const Action &Store) const;
  /// Whether the thread of \p Signal goes straight on to wait for a peer's.
  bool greets(const Execution &Run, const Action &Signal) const;
  /// Whether \p Signal is relaxed, though the unit reads such cells with
  /// acquire.
  bool lacksOwnRelease(const Execution &Run, const Action &Signal) const;
  /// Whether some kernel acquires from a peer, and none releases to one.
  bool onlyAcquires() const { return OnlyAcquires; }

private:
  /// By all the launches.
  llvm::DenseSet<Symbol> Read, Acquired;
  llvm::DenseMap<Symbol, llvm::SmallPtrSet<const clang::Stmt *, 2>> Writers;
  /// The groups that are written, each with its slotOf().
  llvm::DenseSet<Symbol> Slots;
  bool OnlyAcquires = false;
};

/// Whether \p Node is to a flag in a table of buffers, where another entry may
/// be a peer's.
bool isPeersFlag(const Execution &Run, unsigned Node);

/// Whether the user has asked for \p Node itself, and not for some work of a
/// library that has it as a step.
bool isUsers(const Execution &Run, unsigned Node);

/// Whether the two are to one flag, in buffers of which a table holds some.
bool areOneFlag(const Execution &Run, unsigned A, unsigned B);

bool isPlainAndGlobal(const Execution &Run, const Action &A, Event::Kind What);

/// The last plain write to global memory before \p Signal: its thread's own, or
/// one that a barrier has made it wait for.
const Action *lastWriteBefore(const Execution &Run, const Action &Signal);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_PEERS_H
