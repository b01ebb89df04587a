//===- Repeats.cpp - Totals that several threads add ----------------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

/// The results of the reads from shared cells in which a block sums.
static llvm::DenseSet<unsigned> blockSums(const Execution &Run) {
  const Program &Code = Run.Code;
  llvm::DenseMap<unsigned, Symbol> Loads;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.What == Event::Read && E.Spaces == Shared)
      Loads[Code.operands(Node).Result] = Run.Role.group(Node).id();
  });
  llvm::DenseSet<Symbol> Summed;
  Run.forEachAction([&](const Action &A) {
    if (!A.isInShared() || !Run.Role.updates(A.Node))
      return;
    const Symbol Cells = Run.Role.group(A.Node).id();
    const Program::Step &Stored =
        Code[Code.peel(Code.operands(A.Node).Operand)];
    if (Run.Role.isTicket(A.Node) || A.Operand.comesFrom(FromReduction) ||
        (Stored.Op == BO_Add && llvm::any_of(Stored.Inputs, [&](unsigned Each) {
           return Each && Loads.lookup(Code.peel(Each)) == Cells;
         })))
      Summed.insert(Cells);
  });
  llvm::DenseSet<unsigned> Sums;
  for (const auto &[Result, Cells] : Loads)
    if (Cells && Summed.contains(Cells))
      Sums.insert(Result);
  return Sums;
}

/// Whether step \p Index may be the size of a warp or a block, or a multiple.
static bool mayBeSize(const Program &Code, unsigned Index, unsigned Depth = 0) {
  constexpr unsigned MaxFactors = 4;
  const Program::Step &Each = Code[Code.peel(Index)];
  if (Each.Op == BO_Mul && Depth < MaxFactors)
    return mayBeSize(Code, Each.Inputs[0], Depth + 1) ||
           mayBeSize(Code, Each.Inputs[1], Depth + 1);
  const auto Has = [&](std::initializer_list<Term::Kind> Kinds) {
    return Code.mentions(Index, [&](unsigned Part) {
      return llvm::is_contained(Kinds, Code[Part].What);
    });
  };
  return Has({Term::Builtin}) ||
         (!Has({Term::Input, Term::Load, Term::Exchange}) &&
          Code.firstValue(Index).value_or(WarpSize) >= WarpSize);
}

/// Whether each thread adds only its share of the total, in \p Operand.
static bool isShare(const Program &Code, unsigned Operand) {
  const auto IsTotal = [&](unsigned Index) {
    return Code[Index].What == Term::Load || Code[Index].What == Term::Exchange;
  };
  return Code.mentions(Operand, [&](unsigned Index) {
    const auto [Total, Divisor, Unused] = Code[Index].Inputs;
    return Code[Index].Op == BO_Div && mayBeSize(Code, Divisor) &&
           Code.mentions(Total, IsTotal);
  });
}

void findRepeatedUpdates(Findings &Out) {
  const Execution &Run = Out.Run;
  const Program &Code = Run.Code;
  std::optional<llvm::DenseSet<unsigned>> Sums;
  for (const Action &A : Run.Traces.front().Actions) {
    const Event &E = Run.event(A);
    const Symbol Cause = symbol(Hazard::RepeatedUpdate, A.Node);
    if (!(E.performs(Operation::Add) || E.performs(Operation::Sub)) ||
        !A.Operand.comesFrom(FromReduction | FromSharedMemory) ||
        Run.mayBeElected(A, Scope::Warp) || !Out.wants(Cause, false))
      continue;
    if (!Sums)
      Sums = blockSums(Run);
    const unsigned Operand = Code.operands(A.Node).Operand;
    const bool IsOfBlock = Code.mentions(Operand, [&](unsigned Each) {
      return Sums->contains(Each) || (Code[Each].What == Term::Exchange &&
                                      Code[Each].Number == BlockTotal);
    });
    if ((!IsOfBlock && !A.Operand.comesFrom(FromReduction)) ||
        isShare(Code, Operand))
      continue;
    for (unsigned Who = 1; Who < Run.Traces.size(); ++Who) {
      const Action *B = Run.counterpart(A, Who);
      if (!B || !Run.inOneBlock(A, *B) || !(A.Operand == B->Operand) ||
          Run.overlap(A, *B) != Overlap::Exact ||
          (A.When != B->When && (A.GuardOrigins & FromData)) ||
          !Run.canBothHappen(A, *B))
        continue;
      Hazard H(Hazard::RepeatedUpdate);
      H.First = partyOf(Run, A);
      H.Second = partyOf(Run, *B);
      H.Needed = IsOfBlock ? Scope::Block : Scope::Warp;
      Out.add(Cause, std::move(H));
    }
  }
}

} // namespace tl_atomic
