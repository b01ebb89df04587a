//===- Linear.h - Addresses as sums -----------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_LINEAR_H
#define TL_ATOMIC_ANALYSIS_SPEED_LINEAR_H

#include "analysis/domains/Term.h"
#include <map>

namespace tl_atomic {

/// A constant plus multiples of terms that are no such sums themselves. Indices
/// are taken not to overflow.
struct Linear {
  std::map<Symbol, uint64_t> Factors;
  uint64_t Constant = 0;

  static Linear of(Symbol Id, const Terms &Table);

  /// By how much this exceeds \p Other, if that is the same for all inputs.
  std::optional<int64_t> beyond(const Linear &Other) const {
    if (Factors != Other.Factors)
      return std::nullopt;
    return static_cast<int64_t>(Constant - Other.Constant);
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_LINEAR_H
