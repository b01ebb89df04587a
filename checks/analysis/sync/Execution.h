//===- Execution.h - What the sample threads of a launch do -----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_EXECUTION_H
#define TL_ATOMIC_ANALYSIS_SYNC_EXECUTION_H

#include "analysis/sync/Crowd.h"
#include "analysis/sync/Quantity.h"
#include "analysis/sync/Roles.h"
#include "analysis/sync/Wakers.h"

namespace tl_atomic {

/// A place in the program, with the trip of each loop around it. It is the same
/// in all threads, and grows in program order.
using Time = uint64_t;

/// No access crosses from one aligned stretch of 16 bytes into the next.
constexpr unsigned StretchBits = 4;

/// The origins by which a test may single a thread out.
constexpr uint16_t Elections = FromUnknown | FromStrongRead | FromActiveLanes;

/// An event as one thread performs it, on one trip.
struct Action {
  unsigned Node = 0;
  /// The index in the crowd.
  unsigned Who = 0;
  Time At = 0;
  /// The thread's last barrier of the grid, of its block and of its warp.
  Time Epoch = 0, Phase = 0, WarpPhase = 0;
  /// The phases of the block that it spans, since its path leaves out the
  /// barriers between them.
  Time FirstPhase = 0, LastPhase = 0;
  /// The thread's last fence.
  Time Fenced = 0;
  /// Within those phases, it has spun or run code that may synchronise; and
  /// code follows by which its warp may signal.
  bool HasWaited = false, WillSignal = false;
  /// It has set a flag itself since its last barrier or spin.
  bool HasSignalled = false;
  /// What must hold for the thread to get here, and the Origin of that.
  Condition When = Always;
  uint16_t GuardOrigins = 0;
  /// Those of its Elections that can tell the threads of one block apart.
  uint16_t OwnOrigins = 0;
  /// That the extents which were taken to be large so far are.
  Condition Assumed = Always;
  /// For a wait: that what it reads ends the spin, or takes the lock.
  Condition Succeeds = Always;
  /// The Quantity::subject() of what it reads.
  uint64_t Result = 0;
  /// For a spin that only reads, Operand stands for its Roles::targets().
  Quantity Address, Operand;

  bool isInShared() const { return Address.comesFrom(IntoSharedMemory); }
};

struct Trace {
  /// In program order. Where the inputs decide a branch, both arms are there.
  std::vector<Action> Actions;
  /// The indices of those that spin, or run code that may synchronise.
  llvm::SmallVector<unsigned> Waits;
  /// That each loop has ended.
  Condition Facts = Always;

  auto waits() const {
    return llvm::map_range(Waits, [this](unsigned Index) -> const Action & {
      return Actions[Index];
    });
  }
  /// The actions before \p Moment, and those from then on.
  llvm::ArrayRef<Action> before(Time Moment) const {
    return {Actions.data(), from(Moment).data()};
  }
  llvm::ArrayRef<Action> from(Time Moment) const {
    const auto IsEarlier = [&](const Action &A) { return A.At < Moment; };
    return llvm::ArrayRef(Actions).drop_front(
        llvm::partition_point(Actions, IsEarlier) - Actions.begin());
  }
};

/// How two addresses are related.
enum class Overlap : uint8_t {
  Apart,
  /// They meet if two indices that cannot be computed are the same.
  ByUnknown,
  /// They meet if what two blocks have loaded is the same.
  ByBlockData,
  /// They meet if what the threads have loaded is the same, or is zero.
  ByThreadData,
  Exact,
};

/// One launch of a kernel, run symbolically for a few of its threads.
class Execution {
public:
  Execution(const EventGraph &Graph, const Program &Code, const Launch &Shape,
            bool WantsStrict);

  const Event &event(const Action &A) const { return Graph[A.Node]; }
  const SampleThread &thread(const Action &A) const {
    return People.Threads[A.Who];
  }
  bool inOneBlock(const Action &A, const Action &B) const {
    return thread(A).BlockId == thread(B).BlockId;
  }
  bool inOneWarp(const Action &A, const Action &B) const {
    return thread(A).WarpId == thread(B).WarpId;
  }

  Overlap overlap(const Action &A, const Action &B) const;
  /// Whether the code shows that it expects the two threads of \p A and \p B.
  bool isWitness(const Action &A, const Action &B) const;
  /// Whether two threads can perform \p A and \p B in one launch.
  bool canBothHappen(const Action &A, const Action &B) const;
  /// Whether no barrier of their block or warp lies between them.
  bool inOnePhase(const Action &A, const Action &B) const;
  /// Whether two threads come to one step on a common cell, and have only
  /// waited on cells that their own data picks, as for the locks of two keys.
  bool waitApart(const Action &A, const Action &B) const;
  /// Whether nothing at all may order \p A and \p B.
  bool areConcurrent(const Action &A, const Action &B) const;
  /// Whether \p A may be left to a thread that others have agreed on.
  /// The others are those of its warp, block or device.
  bool mayBeElected(const Action &A, Scope Among) const;
  /// The narrowest of these that holds both threads.
  Scope around(const Action &A, const Action &B) const {
    if (inOneWarp(A, B))
      return Scope::Warp;
    return inOneBlock(A, B) ? Scope::Block : Scope::Device;
  }

  /// What thread \p Who does at the moment of \p A; null if nothing.
  const Action *counterpart(const Action &A, unsigned Who) const;
  /// Whether another thread of its block does the same.
  bool isCollective(const Action &A) const;

  template <class F> void forEachAction(F Visit) const {
    for (const Trace &Each : Traces)
      for (const Action &A : Each.Actions)
        Visit(A);
  }

  const EventGraph &Graph;
  const Program &Code;
  Launch Shape;
  Roles Role;
  Crowd People;
  mutable Conditions Logic;
  /// One for each thread of the crowd; none if they would be too long.
  std::vector<Trace> Traces;

private:
  bool isPassedByBoth(const Action &Wait, const Action &First,
                      const Action &Second) const;
  bool mayWaitFor(const Action &First, const Action &Second) const;

  Wakers Signals;
  /// The waits that are in no trace.
  llvm::SmallVector<unsigned> Unsampled;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_EXECUTION_H
