//===- Conditions.h - Formulas over unknowns --------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_CONDITIONS_H
#define TL_ATOMIC_ANALYSIS_SYNC_CONDITIONS_H

#include "llvm/ADT/ArrayRef.h"
#include "llvm/ADT/DenseMap.h"
#include <vector>

namespace tl_atomic {

/// A formula in a Conditions table. Its lowest bit negates it.
using Condition = uint32_t;
inline constexpr Condition Always = 0, Never = 1;

inline Condition negate(Condition C) { return C ^ 1; }

/// Conjunctions and negations of bounds on numbers, each known by a hash.
/// Different numbers are taken to be independent.
class Conditions {
public:
  Condition equals(uint64_t Subject, int64_t Number) {
    return intern({Equal, Subject, Number});
  }
  Condition atMost(uint64_t Subject, int64_t Number) {
    return intern({AtMost, Subject, Number});
  }
  Condition both(Condition A, Condition B);
  Condition either(Condition A, Condition B) {
    return negate(both(negate(A), negate(B)));
  }

  /// Whether some numbers satisfy \p All. If that is hard to tell, they do not.
  bool canHold(llvm::ArrayRef<Condition> All) const {
    return solve(All).value_or(false);
  }
  /// Whether the two surely do not hold together.
  bool excludes(Condition A, Condition B) const {
    return !solve({A, B}).value_or(true);
  }

  /// The first few numbers that \p C bounds.
  llvm::SmallVector<uint64_t> subjectsOf(Condition C) const;

private:
  enum Kind : uint8_t { True, Both, Equal, AtMost };
  struct Formula {
    Kind What = True;
    /// For Both, the two operands.
    uint64_t Subject = 0;
    int64_t Number = 0;
    /// For a bound, the place of its subject in Subjects.
    unsigned Unknown = 0;
  };
  class Search;

  Condition intern(Formula F);
  std::optional<bool> solve(llvm::ArrayRef<Condition> All) const;

  std::vector<Formula> Formulas{1};
  /// By the hash of the formula.
  llvm::DenseMap<uint64_t, Condition> Known;
  llvm::DenseMap<uint64_t, unsigned> Subjects;
  mutable llvm::DenseMap<uint64_t, std::optional<bool>> Answers;
  // A search's tables, by condition and by unknown. It leaves them zero, so its
  // cost does not grow with them.
  mutable std::vector<uint8_t> IsAssumed;
  mutable std::vector<unsigned> LastBound;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_CONDITIONS_H
