//===- Conditions.cpp - Formulas over unknowns ----------------------------===//

#include "analysis/sync/Conditions.h"
#include "llvm/ADT/Hashing.h"
#include "llvm/ADT/STLExtras.h"

namespace tl_atomic {

Condition Conditions::intern(Formula F) {
  const auto [Entry, IsNew] = Known.try_emplace(
      llvm::hash_combine(F.What, F.Subject, F.Number) / 2, Formulas.size() * 2);
  if (!IsNew)
    return Entry->second;
  if (F.What >= Equal)
    F.Unknown =
        Subjects.try_emplace(F.Subject, Subjects.size() + 1).first->second;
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

llvm::SmallVector<uint64_t> Conditions::subjectsOf(Condition C) const {
  constexpr size_t MaxSearched = 32;
  llvm::SmallVector<uint64_t> Found;
  llvm::SmallVector<uint64_t, MaxSearched> Work{C};
  for (size_t Next = 0; Next < std::min(Work.size(), MaxSearched); ++Next) {
    const Formula &F = Formulas[Work[Next] / 2];
    if (F.What == Both)
      Work.append({F.Subject, static_cast<uint64_t>(F.Number)});
    else if (F.What != True)
      Found.push_back(F.Subject);
  }
  return Found;
}

/// A tableau: assumes what follows, and tries each side of a disjunction.
class Conditions::Search {
public:
  Search(const Conditions &Table, llvm::ArrayRef<Condition> All)
      : Formulas(Table.Formulas), IsAssumed(Table.IsAssumed),
        LastBound(Table.LastBound) {
    IsAssumed.resize(Formulas.size() * 2);
    LastBound.resize(Table.Subjects.size() + 1);
    for (const Condition C : All)
      assume(C);
  }
  ~Search() { retract(0); }

  /// All before \p Next is consistent, and all before \p Open is satisfied.
  bool run(size_t Next, size_t Open) {
    for (; Next < Assumed.size(); ++Next)
      if (++Steps > MaxSteps || !expand(Assumed[Next].What))
        return false;
    for (; Open < Next; ++Open) {
      const Formula &F = Formulas[Assumed[Open].What / 2];
      const Condition Sides[] = {negate(F.Subject), negate(F.Number)};
      if (F.What != Both || Assumed[Open].What % 2 == 0 ||
          IsAssumed[Sides[0]] || IsAssumed[Sides[1]])
        continue;
      return llvm::any_of(Sides, [&](Condition Side) {
        retract(Next);
        assume(Side);
        return run(Next, Open + 1);
      });
    }
    return true;
  }

  bool hasGivenUp() const { return Steps > MaxSteps; }

private:
  static constexpr unsigned MaxSteps = 2048;

  struct Assumption {
    Condition What;
    /// The place of the bound before it on the same unknown, plus one.
    unsigned Earlier;
  };

  void assume(Condition C) {
    if (std::exchange(IsAssumed[C], true))
      return;
    unsigned &Last = LastBound[Formulas[C / 2].Unknown];
    Assumed.push_back({C, Last});
    Last = Assumed.size();
  }

  void retract(size_t Kept) {
    while (Assumed.size() > Kept) {
      const Assumption Last = Assumed.pop_back_val();
      IsAssumed[Last.What] = false;
      LastBound[Formulas[Last.What / 2].Unknown] = Last.Earlier;
    }
  }

  bool expand(Condition C) {
    const Formula &F = Formulas[C / 2];
    if (C == Never || IsAssumed[negate(C)])
      return false;
    if (F.What == Both && C % 2 == 0) {
      assume(F.Subject);
      assume(F.Number);
    }
    return F.What < Equal || hasValue(F.Unknown);
  }

  bool hasValue(unsigned Unknown) const {
    int64_t Low = INT64_MIN, High = INT64_MAX;
    llvm::SmallVector<int64_t> Excluded;
    for (unsigned At = LastBound[Unknown]; At; At = Assumed[At - 1].Earlier) {
      const Condition C = Assumed[At - 1].What;
      const Formula &F = Formulas[C / 2];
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
  std::vector<uint8_t> &IsAssumed;
  std::vector<unsigned> &LastBound;
  llvm::SmallVector<Assumption, 64> Assumed;
  unsigned Steps = 0;
};

std::optional<bool> Conditions::solve(llvm::ArrayRef<Condition> All) const {
  const auto [Entry, IsNew] = Answers.try_emplace(llvm::hash_value(All) / 2);
  if (!IsNew)
    return Entry->second;
  Search Attempt(*this, All);
  if (const bool Holds = Attempt.run(0, 0); Holds || !Attempt.hasGivenUp())
    Entry->second = Holds;
  return Entry->second;
}

} // namespace tl_atomic
