//===- Hazard.h - A synchronisation fault and its witness -------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_HAZARD_H
#define TL_ATOMIC_ANALYSIS_SYNC_HAZARD_H

#include "analysis/events/EventGraph.h"
#include "analysis/events/Threads.h"

namespace tl_atomic {

/// What one thread does, and where.
struct Party {
  /// Null if the hazard has no such party.
  const EventGraph::Place *At = nullptr;
  const Event *Does = nullptr;
  Thread Who;
  /// The cell, quoted.
  std::string Cell;

  explicit operator bool() const { return At; }
};

struct Hazard {
  /// Each check has a run of these.
  enum Kind : uint8_t {
    /// First's scope leaves out the thread of Second.
    NarrowAtomic,
    /// So does that of Short, which releases First or acquires for Second.
    NarrowRelease,
    NarrowAcquire,
    /// The host polls for Signal, at Host.
    HiddenFromHost,
    /// Short is a system fence, and Signal has a narrower scope.
    HiddenFromPeer,
    /// Signal releases to its block, in which nothing reads it.
    UnseenRelease,
    /// Wait spins with block scope, in which nothing writes its cell.
    UnseenWait,
    /// First and Second use one flag in two entries of a table of buffers, and
    /// only Second has system scope.
    NarrowForPeer,

    /// First is handed to Second by Signal and Wait.
    NoRelease,
    NoAcquire,
    /// First comes after Signal.
    AfterSignal,

    /// Nothing orders First and Second.
    Unordered,
    /// No barrier lies between First and Signal, or Wait and Second, which are
    /// of different threads.
    EarlySignal,
    EarlyUse,

    /// First stores what it has computed from Short, and Second comes between.
    PlainUpdate,
    /// Second reads the counter that Signal and First add to.
    RereadCounter,
    /// First and Second have both won the min or max in Wait.
    WinnerStore,
    /// The read First decides on an atomic, and races with Second.
    TestBeforeAtomic,
    VolatileBesideAtomic,

    /// First and Second add the same total.
    RepeatedUpdate,

    /// Nothing has written the cell of First; Host allocates it, if anything.
    Uninitialized,

    /// First takes a lock, which Signal frees on other paths.
    LockKept,
    StaleExpected,
    /// First lacks the lock that Wait takes for Second.
    Unguarded,

    /// First is the plain load that a loop waits on.
    PlainSpin,
    /// First is a plain store to the flag that Second spins on.
    PlainSignal,
    /// First waits for Second, of a block that may not be running.
    NotResident,
    IndexOrder,
  };

  explicit Hazard(Kind What) : What(What) {}

  Kind What;
  bool IsStrict = false;
  Party First, Second, Signal, Wait;
  /// The fence or other step that falls short.
  Party Short;
  Launch Shape;
  const clang::Stmt *Host = nullptr;
  /// The scope that would do.
  Scope Needed = Scope::Device;
  /// The two cells are the same only for some data.
  bool DependsOnData = false;
  /// All threads of a block go the same way from the one party to the other.
  bool IsUniform = false;
  /// The value that frees the lock.
  int64_t Free = 0;
};

/// What a pair of accesses amounts to, if the threads can both get there.
struct Ruling {
  Hazard::Kind What;
  bool IsStrict = false;
  /// The hazard's First is the later access.
  bool Swaps = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_HAZARD_H
