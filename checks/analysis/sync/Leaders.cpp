//===- Leaders.cpp - Whether one thread can speak for others --------------===//

#include "analysis/sync/Leaders.h"

using namespace clang;

namespace tl_atomic {

bool isPerWarp(const Execution &Run, const Action &A) {
  const Program &Code = Run.Code;
  return Code.mentions(Code.operands(A.Node).Guard, [&](unsigned Index) {
    const Program::Step &Each = Code[Index];
    return Each.is(LaneIndex) ||
           ((Each.Op == BO_Rem || Each.Op == BO_And) && Each.Diverges);
  });
}

bool keepsInStep(const Execution &Run, const Action &Payload,
                 const Action &Flag) {
  return Run.inOneWarp(Payload, Flag) &&
         (!Run.People.IsOfAnySize || isPerWarp(Run, Flag));
}

bool isApart(const Side &Own, ArrayRef<Protocol::End> Ends) {
  const Execution &Run = Own.run();
  const Action &Payload = *Own.Payload, &Flag = *Own.Flag;
  const Action &Later = Payload.At < Flag.At ? Flag : Payload;
  return Payload.Who != Flag.Who && Run.inOnePhase(Payload, Flag) &&
         !Later.HasWaited && !Run.mayBeElected(Later, Scope::Warp) &&
         (!Run.mayBeElected(Flag, Scope::Warp) ||
          !Run.counterpart(Flag, Payload.Who)) &&
         (Run.inOneWarp(Payload, Flag) || !isPerWarp(Run, Flag)) &&
         !Own.In->hasOwnEnd(Payload, Ends, Flag) &&
         Run.canBothHappen(Payload, Flag);
}

} // namespace tl_atomic
