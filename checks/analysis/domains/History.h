//===- History.h - How a value came about -----------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DOMAINS_HISTORY_H
#define TL_ATOMIC_ANALYSIS_DOMAINS_HISTORY_H

#include "analysis/domains/Lattice.h"

namespace tl_atomic {

struct HistoryFacts {
  /// Lost its fraction in a conversion that nobody wrote.
  May IsTruncated;
  /// Got its meaning through a pointer that IsCastBlindly.
  Must IsReadBlindly;
  /// A vector that was loaded from a misaligned address.
  Must IsReadMisaligned;
  /// Can be the result of a compare-and-swap.
  May IsObserved;
  /// A kernel's argument, or part of one, whose pointers are to global memory.
  Must IsFromHost;

  static auto fields() {
    using H = HistoryFacts;
    return std::tuple(&H::IsTruncated, &H::IsReadBlindly, &H::IsReadMisaligned,
                      &H::IsObserved, &H::IsFromHost);
  }
  static HistoryFacts join(const HistoryFacts &A, const HistoryFacts &B) {
    return lattice::joinFields(A, B);
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DOMAINS_HISTORY_H
