//===- Verdicts.h - What two accesses to one cell amount to -----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_VERDICTS_H
#define TL_ATOMIC_ANALYSIS_SYNC_VERDICTS_H

#include "analysis/sync/Contention.h"
#include "analysis/sync/Hazard.h"

namespace tl_atomic {

class Judge {
public:
  Judge(const Execution &Run, History &Past)
      : Run(Run), Code(Run.Code), Past(Past), Crowding(Run, Past) {}

  /// \p A is the earlier one.
  std::optional<Ruling> judge(const Action &A, const Action &B, Overlap How);
  /// The atomic min or max whose result lets the thread go on to \p Write.
  const Action *wonExtreme(const Action &Write) const;
  /// Whether the cell is in shared memory, or serves one block as if it were.
  bool isBlocksOwn(const Action &A, const Action &B, Overlap How) const;

private:
  bool isBracketed(unsigned Node);
  bool isSifted(const Action &A) const;
  bool isPickedOut(const Action &A) const;
  bool fillsVacancy(const Action &A, const Action &Other);
  bool isSlot(const Action &Read);

  bool isKeptInStep(const Action &A, const Action &B) const;
  bool takesBack(const Action &Write, const Action &Ticket);
  bool isElected(const Action &A, const Action &Rival);
  bool surelyMeet(const Action &A, const Action &B, Overlap How) const;
  /// Whether \p Read picks from a shared table by data, once its thread has
  /// done its part of updating that by other data.
  bool gathers(const Action &Read, const Action &Atomic) const;
  bool isBlocksTable(const Action &Read, const Action &Atomic) const;
  bool keepsToOwnBits(const Action &Read, const Action &Atomic);

  std::optional<Ruling> judgeUpdates(const Action &A, const Action &B,
                                     Overlap How);
  std::optional<Ruling> judgeWithAtomic(const Action &Plain,
                                        const Action &Atomic, Overlap How);
  std::optional<Ruling> judgeWrites(const Action &A, const Action &B,
                                    Overlap How);
  std::optional<Ruling> judgeRead(const Action &Read, const Action &Write,
                                  Overlap How);
  std::optional<Ruling> classify(const Action &A, const Action &B, Overlap How);

  const Execution &Run;
  const Program &Code;
  History &Past;
  Contention Crowding;
  llvm::DenseMap<unsigned, bool> Slots, Bracketed, SortedSearches, Masked;
  mutable llvm::DenseMap<unsigned, bool> Sifted, PickedOut;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_VERDICTS_H
