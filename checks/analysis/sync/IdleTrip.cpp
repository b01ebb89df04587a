//===- IdleTrip.cpp - Whether a loop can run on the spot ------------------===//

#include "analysis/sync/IdleTrip.h"

using namespace clang;

namespace tl_atomic {

bool movesIn(const Program &Code, unsigned Index, unsigned Loop) {
  const auto IsVariable = [&](unsigned Each) {
    return Code[Each].What == Term::Loop && Code[Each].Loop == Loop + 1;
  };
  return Code.mentions(Index, IsVariable, /*ThroughLoads=*/true);
}

/// Whether each trip gives the loop's \p Variable what it loads from one cell.
static bool isReloaded(const Program &Code, unsigned Variable) {
  const Program::Step &Own = Code[Variable];
  const auto IsFresh = [&](unsigned Each) {
    return Code[Each].What == Term::Load && Code[Each].Loop >= Own.Loop;
  };
  return Code.mentions(Own.Inputs[1], IsFresh) &&
         !movesIn(Code, Own.Inputs[1], Own.Loop - 1);
}

IdleTrip::IdleTrip(const Execution &Run, unsigned Index) : Code(Run.Code) {
  const Program::Loop &Loop = Code.loops()[Index];
  Tests.insert(Loop.Repeated);
  const auto IsObscure = [&](unsigned Each) {
    return Code[Each].isObscure() && !Code[Each].IsClock;
  };
  const bool Writes =
      llvm::any_of(llvm::seq(Loop.Begin, Loop.End),
                   [&](unsigned Node) { return Run.Role.updates(Node); });
  unsigned Steps = 0;
  const auto RulesOut = [&](unsigned Each) {
    const Program::Step &S = Code[Each];
    if (++Steps > MaxSteps)
      return true;
    if (S.What != Term::Loop || S.Loop <= Index)
      return S.Loop > Index && IsObscure(Each);
    // An inner loop runs the same way again, unless what ends it has changed.
    if (S.Loop > Index + 1) {
      Tests.insert(Code.loops()[S.Loop - 1].Repeated);
      return Writes || S.Loop > Loop.InnerEnd;
    }
    return !isReloaded(Code, Each) && Carried.insert(Each) &&
           !mayKeep(S.Inputs[1], Each);
  };
  for (size_t Next = 0; IsPossible && Next < Tests.size(); ++Next)
    IsPossible = !Code.mentions(Tests[Next], RulesOut, /*ThroughLoads=*/true) &&
                 !Code.mentions(Tests[Next], IsObscure);
}

/// Whether the step \p Next leaves the loop's \p Variable as it is, or gives it
/// what one cell holds, or the time.
static bool isIdleValue(const Program &Code, unsigned Next, unsigned Variable) {
  const Program::Step &Value = Code[Code.peel(Next)];
  const unsigned Loop = Code[Variable].Loop;
  return Code.peel(Next) == Variable || Value.IsClock ||
         (Value.What == Term::Load && Value.Loop >= Loop &&
          !movesIn(Code, Next, Loop - 1));
}

bool IdleTrip::mayKeep(unsigned Next, unsigned Variable, unsigned Depth) {
  const Program::Step &Choice = Code[Code.peel(Next)];
  if (Choice.What != Term::Select || Depth == MaxChoices) {
    const bool IsIdle = isIdleValue(Code, Next, Variable);
    Progresses |= !IsIdle;
    return IsIdle;
  }
  const bool Then = mayKeep(Choice.Inputs[1], Variable, Depth + 1),
             Else = mayKeep(Choice.Inputs[2], Variable, Depth + 1);
  if (Then || Else)
    Tests.insert(Choice.Inputs[0]);
  return Then || Else;
}

Condition IdleTrip::keeps(unsigned Next, unsigned Variable, Valuation &Value,
                          Conditions &Logic, unsigned Depth) const {
  const Program::Step &Choice = Code[Code.peel(Next)];
  if (Choice.What != Term::Select || Depth == MaxChoices)
    return isIdleValue(Code, Next, Variable) ? Always : Never;
  const Condition Test = truthOf(Value(Choice.Inputs[0]), Logic);
  const auto Arm = [&](unsigned Which) {
    return keeps(Choice.Inputs[Which], Variable, Value, Logic, Depth + 1);
  };
  return Logic.either(Logic.both(Test, Arm(1)),
                      Logic.both(negate(Test), Arm(2)));
}

Condition IdleTrip::condition(Valuation &Value, Conditions &Logic) const {
  Condition All = truthOf(Value(Tests.front()), Logic);
  for (const unsigned Each : Carried)
    All = Logic.both(All, keeps(Code[Each].Inputs[1], Each, Value, Logic));
  return All;
}

} // namespace tl_atomic
