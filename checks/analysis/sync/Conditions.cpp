//===- Conditions.cpp - Formulas over unknowns ----------------------------===//

#include "analysis/sync/Conditions.h"
#include "llvm/ADT/SetVector.h"

namespace tl_atomic {

Condition Conditions::intern(Formula F) {
  const auto [Entry, IsNew] =
      Known.try_emplace({F.What, F.Subject, F.Number}, Formulas.size() * 2);
  if (IsNew)
    Formulas.push_back(F);
  return Entry->second;
}

Condition Conditions::both(Condition A, Condition B) {
  if (A > B)
    std::swap(A, B);
  if (A == Never || A == negate(B))
    return Never;
  return A == Always || A == B ? B : intern({Both, A, B});
}

/// A tableau: assumes what follows, and tries each side of a disjunction.
class Conditions::Search {
public:
  Search(const Conditions &Table, llvm::ArrayRef<Condition> All)
      : Formulas(Table.Formulas), Assumed(All.begin(), All.end()) {}

  /// All before \p Next is consistent, and all before \p Open is satisfied.
  bool run(size_t Next, size_t Open) {
    for (; Next < Assumed.size(); ++Next)
      if (++Steps > MaxSteps || !expand(Assumed[Next]))
        return false;
    for (; Open < Next; ++Open) {
      const Formula &F = Formulas[Assumed[Open] / 2];
      const Condition Sides[] = {negate(F.Subject), negate(F.Number)};
      if (F.What != Both || Assumed[Open] % 2 == 0 ||
          Assumed.contains(Sides[0]) || Assumed.contains(Sides[1]))
        continue;
      return llvm::any_of(Sides, [&](Condition Side) {
        while (Assumed.size() > Next)
          Assumed.pop_back();
        Assumed.insert(Side);
        return run(Next, Open + 1);
      });
    }
    return true;
  }

private:
  static constexpr unsigned MaxSteps = 2048;

  bool expand(Condition C) {
    const Formula &F = Formulas[C / 2];
    if (C == Never || Assumed.contains(negate(C)))
      return false;
    if (F.What == Both && C % 2 == 0) {
      Assumed.insert(F.Subject);
      Assumed.insert(F.Number);
    }
    return F.What < Equal || hasValue(F.Subject);
  }

  bool hasValue(uint64_t Subject) const {
    int64_t Low = INT64_MIN, High = INT64_MAX;
    llvm::SmallVector<int64_t> Excluded;
    for (const Condition C : Assumed) {
      const Formula &F = Formulas[C / 2];
      if (F.What < Equal || F.Subject != Subject)
        continue;
      if (C % 2 == 0)
        High = std::min(High, F.Number);
      if (F.What == Equal && C % 2 == 0)
        Low = std::max(Low, F.Number);
      else if (F.What == Equal)
        Excluded.push_back(F.Number);
      else if (C % 2 == 1)
        Low = std::max(Low, F.Number + (F.Number < INT64_MAX));
    }
    while (Low < High && llvm::is_contained(Excluded, Low))
      ++Low;
    return Low <= High && !llvm::is_contained(Excluded, Low);
  }

  llvm::ArrayRef<Formula> Formulas;
  llvm::SmallSetVector<Condition, 32> Assumed;
  unsigned Steps = 0;
};

bool Conditions::canHold(llvm::ArrayRef<Condition> All) const {
  return Search(*this, All).run(0, 0);
}

} // namespace tl_atomic
