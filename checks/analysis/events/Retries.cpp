//===- Retries.cpp - Loops around a compare-and-swap ----------------------===//

#include "analysis/events/Retries.h"

using namespace clang;

namespace tl_atomic {

namespace {

using Search = Terms::Search;
using Result = Evaluator::Result;
using Hypothesis = llvm::function_ref<Result(const Term &)>;

/// One loop around one compare-and-swap.
class RetryLoop {
public:
  RetryLoop(const Effect &Reached, const LoopSummary &Loop, const Terms &Table)
      : Swap(Reached.Happens), Core(*Reached.Core), Loop(Loop), Table(Table) {}

  /// Whether each trip tries another cell, so that nothing is retried.
  bool probes() const;
  RetryFault judge() const;

private:
  bool isInLoop(const Term &T) const { return Loop.Blocks.contains(T.Block); }
  bool isCarried(const Term &T) const {
    return T.What == Term::Loop && T.Number == Loop.Head;
  }
  bool isResult(Symbol Id) const;
  bool usesResult(Symbol Id) const;
  bool uses(Symbol Id, Symbol Part) const;
  Term findInExits(llvm::function_ref<bool(const Term &)> Test) const;
  Result carried(Symbol Id, Hypothesis Assume) const;
  bool isEndless(Hypothesis Assume) const;
  SmallVector<const Expr *> invariantTests() const;

  const Expr *nanTest() const;
  const Expr *toleranceTest() const;
  const Expr *staleTest() const;
  const Expr *lateTest() const;

  const Event &Swap;
  const Access &Core;
  const LoopSummary &Loop;
  const Terms &Table;
};

} // namespace

static bool isEquality(const Term &T) {
  return T.What == Term::Binary && BinaryOperator::isEqualityOp(T.Op) &&
         T.Where;
}

bool RetryLoop::probes() const {
  return Table.find(Swap.Address, [&](Symbol, const Term &T) {
    return (T.What == Term::Loop || T.What == Term::Fetch) && isInLoop(T)
               ? Search::Found
               : Search::Enter;
  });
}

/// Whether \p Id is the swap's result, of this trip or the one before.
bool RetryLoop::isResult(Symbol Id) const {
  return Id == Swap.Result ||
         (isCarried(Table[Id]) && Table[Id].Operands[1] == Swap.Result);
}

bool RetryLoop::uses(Symbol Id, Symbol Part) const {
  return Table.find(Id, [&](Symbol Each, const Term &T) {
    if (Each == Part)
      return Search::Found;
    return T.What == Term::Load || T.What == Term::Fetch ? Search::Skip
                                                         : Search::Enter;
  });
}

bool RetryLoop::usesResult(Symbol Id) const { return uses(Id, Swap.Result); }

Term RetryLoop::findInExits(llvm::function_ref<bool(const Term &)> Test) const {
  for (const Symbol Exit : Loop.Exits)
    if (const Symbol Found = Table.find(Exit, [&](Symbol, const Term &T) {
          return isInLoop(T) && Test(T) ? Search::Found : Search::Enter;
        }))
      return Table[Found];
  return {};
}

/// What the loop's variable \p Id settles on.
Result RetryLoop::carried(Symbol Id, Hypothesis Assume) const {
  const auto Compute = [&](unsigned Operand, Result Own) {
    return Evaluator(Table, [&](Symbol Each, const Term &T, Evaluator &) {
      return Each == Id ? Own : Assume(T);
    })(Table[Id].Operands[Operand]);
  };
  const Result First = Compute(0, std::nullopt);
  return First && Compute(1, First) == First ? First : Compute(1, std::nullopt);
}

bool RetryLoop::isEndless(Hypothesis Assume) const {
  Evaluator World(Table, [&](Symbol Id, const Term &T, Evaluator &) {
    return isCarried(T) ? carried(Id, Assume) : Assume(T);
  });
  const auto Fails = [&](Symbol Test) { return World.holds(Test) == false; };
  return llvm::all_of(Loop.Exits, Fails) && !llvm::all_of(Loop.Repeats, Fails);
}

/// The first few comparisons in the exits that are the same on every trip.
SmallVector<const Expr *> RetryLoop::invariantTests() const {
  constexpr size_t MaxTests = 3;
  const auto Varies = [&](Symbol Id, const Term &T) {
    return (T.What == Term::Opaque && !Table.has(Id)) ||
           (isInLoop(T) &&
            llvm::is_contained({Term::Opaque, Term::Extract, Term::Load,
                                Term::Fetch, Term::Loop},
                               T.What));
  };
  SmallVector<const Expr *> Tests;
  findInExits([&](const Term &T) {
    if (T.Where && BinaryOperator::isComparisonOp(T.Op) &&
        !llvm::is_contained(Tests, T.Where) &&
        !Table.mentions(T.Operands[0], Varies) &&
        !Table.mentions(T.Operands[1], Varies))
      Tests.push_back(T.Where);
    return Tests.size() == MaxTests;
  });
  return Tests;
}

const Expr *RetryLoop::nanTest() const {
  const Term Test = findInExits([](const Term &T) {
    return isEquality(T) && T.Type.isFloating() && T.TakesObserved &&
           T.Operands[0] != T.Operands[1];
  });
  const auto SeesNaN = [&](const Term &T) -> Result {
    if (!T.TakesObserved || !isInLoop(T))
      return std::nullopt;
    if (T.What == Term::IsNaN)
      return 1;
    return T.Type.isFloating() && BinaryOperator::isComparisonOp(T.Op)
               ? Result(T.Op == BO_NE)
               : std::nullopt;
  };
  return Test.Where && isEndless(SeesNaN) ? Test.Where : nullptr;
}

const Expr *RetryLoop::toleranceTest() const {
  const auto IsDifference = [&](Symbol, const Term &T) {
    const auto [L, R, None] = T.Operands;
    return T.Op == BO_Sub && T.Type.isFloating() &&
           ((isResult(L) && R == Swap.Expected) ||
            (isResult(R) && L == Swap.Expected));
  };
  // With an exact test as well, the other is a reason to give up.
  if (findInExits([&](const Term &T) {
        return isEquality(T) &&
               (isResult(T.Operands[0]) || isResult(T.Operands[1]));
      }).Where)
    return nullptr;
  return findInExits([&](const Term &T) {
           return BinaryOperator::isRelationalOp(T.Op) &&
                  (Table.mentions(T.Operands[0], IsDifference) ||
                   Table.mentions(T.Operands[1], IsDifference));
         })
      .Where;
}

const Expr *RetryLoop::staleTest() const {
  // Waiting for a lock's or a ticket's value is another matter.
  const Term Read = Table[Swap.Expected];
  if ((Read.What != Term::Load && Read.What != Term::Fetch) || isInLoop(Read) ||
      Read.Operands[0] != Swap.Address || Swap.Operand == Swap.Expected)
    return nullptr;
  const auto IsSuccessTest = [&](const Term &T) {
    const auto [L, R, None] = T.Operands;
    return isEquality(T) && ((isResult(L) && R == Swap.Expected) ||
                             (isResult(R) && L == Swap.Expected));
  };
  const Expr *Test = findInExits(IsSuccessTest).Where;
  if (!Test)
    return nullptr;
  // What let the first trip go on, and cannot change, lets all of them.
  const SmallVector<const Expr *> Fixed = invariantTests();
  for (unsigned Truths = 0; Truths < 1U << Fixed.size(); ++Truths) {
    const auto Fails = [&](const Term &T) -> Result {
      if (IsSuccessTest(T))
        return T.Op == BO_NE;
      const auto *Found = llvm::find(Fixed, T.Where);
      return Found == Fixed.end()
                 ? std::nullopt
                 : Result(Truths >> (Found - Fixed.begin()) & 1);
    };
    if (isEndless(Fails))
      return Test;
  }
  return nullptr;
}

const Expr *RetryLoop::lateTest() const {
  if (!Core.Destination.IsRealigned || !isResult(Swap.Expected))
    return nullptr;
  // The new word is the old one with a lane put in, whatever that lane held.
  const Term New = Table[Swap.Operand];
  if (New.Op != BO_Or ||
      usesResult(New.Operands[0]) == usesResult(New.Operands[1]))
    return nullptr;
  const auto TestsLane = [&](const Term &T) {
    for (const bool Side : {false, true})
      if (const Symbol Lane = T.Operands[Side], Other = T.Operands[!Side];
          isEquality(T) && !isResult(Lane) && usesResult(Lane) &&
          !usesResult(Other) && Table[Other].What == Term::Input &&
          !uses(Swap.Operand, Other))
        return true;
    return false;
  };
  if (Table.mentions(Swap.Guard,
                     [&](Symbol, const Term &T) { return TestsLane(T); }))
    return nullptr;
  return findInExits(TestsLane).Where;
}

RetryFault RetryLoop::judge() const {
  if (const Expr *Test = toleranceTest())
    return {RetryFault::Tolerance, Test};
  if (const Expr *Test = nanTest())
    return {RetryFault::EndlessOnNaN, Test};
  if (const Expr *Test = staleTest())
    return {RetryFault::Stale, Test};
  if (const Expr *Test = lateTest())
    return {RetryFault::LateComparison, Test};
  return {};
}

RetryFault judgeRetry(const Effect &Swap, const Summary &Function) {
  if (Swap.Core->Op != Operation::CompareSwap)
    return {};
  for (const LoopSummary &Each : Function.Loops) {
    if (!Each.Blocks.contains(Swap.Happens.Block))
      continue;
    const RetryLoop Loop(Swap, Each, Function.Table);
    if (Loop.probes())
      break;
    if (const RetryFault Fault = Loop.judge(); Fault.What != RetryFault::None)
      return Fault;
  }
  return {};
}

} // namespace tl_atomic
