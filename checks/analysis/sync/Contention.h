//===- Contention.h - Signs that threads update one cell --------*- C++ -*-===//
//
// Threads that index an array by data may each have a cell to themselves, as
// with a permutation. Often the code shows that they do not.
//
//===----------------------------------------------------------------------===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_CONTENTION_H
#define TL_ATOMIC_ANALYSIS_SYNC_CONTENTION_H

#include "analysis/sync/History.h"

namespace tl_atomic {

class Contention {
public:
  Contention(const Execution &Run, History &Past) : Run(Run), Past(Past) {}

  /// Whether the code shows that the plain update \p Write, at an index that
  /// data picks, is to a cell that \p Other updates too.
  bool expectsToMeet(const Action &Write, const Action &Other, Overlap How);
  /// Whether the code shows that no wait makes the threads take turns at the
  /// plain sum \p Write, which the thread of \p Other does too.
  bool isCommonSum(const Action &Write, const Action &Other);

  /// Whether the launch may leave the plain update \p Write to a single thread,
  /// and nothing in the kernel says otherwise.
  bool mayRunAlone(const Action &Write, const Action &Other) const;

private:
  bool hasRepeatingIndex(const Action &Write, Overlap How, Scope Among);

  const Execution &Run;
  History &Past;
  llvm::DenseMap<Symbol, bool> Known;
};

/// Whether what \p Read finds in a counter says where its thread writes next.
bool reservesRoom(const Execution &Run, const Action &Read);

/// Whether it adds atomically to a cell at a fixed distance from that of \p
/// Write.
bool hasAtomicTwin(const Execution &Run, const Action &Write);

/// Whether the thread of \p Write goes on to spin on that cell, and has not
/// before.
bool arrives(const Execution &Run, const Action &Write);

/// Whether \p Write stores what \p Read has found, plus or minus something.
bool addsTo(const Execution &Run, const Action &Read, const Action &Write);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_CONTENTION_H
