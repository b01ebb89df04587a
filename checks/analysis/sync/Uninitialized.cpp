//===- Uninitialized.cpp - Atomic updates of unwritten memory -------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/HostCode.h"

using namespace clang;

namespace tl_atomic {

/// Whether the result of \p A depends on what its cell held.
static bool accumulates(const Execution &Run, const Action &A) {
  const Event &E = Run.event(A);
  return E.What == Event::Atomic && Run.Role.updates(A.Node) &&
         (!isTransfer(E.Core->Op) || E.performs(Operation::CompareSwap)) &&
         !(E.performs(Operation::And) && A.Operand == Quantity::exact(0)) &&
         E.Core->Destination.Spaces != Remote &&
         (!E.Core->Instruction || E.Core->Instruction->isPlain());
}

/// Whether the kernel may write the object of \p Update before it, by any
/// thread.
static bool mayBeWritten(const Execution &Run, const Action &Update) {
  const Group &Cells = Run.Role.group(Update.Node);
  // What comes later may be in another thread's arm, until a barrier of all.
  unsigned End = Run.Graph.nodes().size();
  for (const Action &A : Run.Traces[Update.Who].from(Update.At))
    if (Update.isInShared() && Run.event(A).What == Event::Barrier &&
        Run.event(A).Visibility == Scope::Block && A.Node > Update.Node &&
        !Run.Code[Run.Code.operands(A.Node).Guard].Diverges)
      End = std::min(End, A.Node);
  return llvm::any_of(llvm::seq(End), [&](unsigned Node) {
    const Event &E = Run.Graph[Node];
    if (E.What == Event::Opaque)
      return true;
    if (!E.writes() ||
        (E.What == Event::Atomic && !E.performs(Operation::Store) &&
         !E.performs(Operation::Exchange) && !E.performs(Operation::And)))
      return false;
    const bool IsElsewhere =
        E.Object && E.Spaces == (Update.isInShared() ? Global : Shared);
    return Node != Update.Node &&
           (Run.Role.group(Node).overlaps(Cells) ||
            (!IsElsewhere && (!E.Spaces || E.Spaces == Remote ||
                              !hasNamedRoot(E, Run.Graph.terms()))));
  });
}

void findUninitialized(Findings &Out, const CallGraph::Node &Kernel) {
  const Execution &Run = Out.Run;
  llvm::DenseSet<Symbol> Seen;
  Run.forEachAction([&](const Action &A) {
    const Event &E = Run.event(A);
    const Symbol Cells = Run.Role.group(A.Node).id();
    if (!accumulates(Run, A) || !Cells || !Seen.insert(Cells).second)
      return;
    const Term Object = Run.Graph.terms()[E.Object];
    Hazard H(Hazard::Uninitialized);
    if (const auto *Parameter = dyn_cast_or_null<ParmVarDecl>(Object.Named);
        Parameter && Object.What == Term::Input) {
      for (const CallGraph::Edge &Caller : Kernel.Callers) {
        Launch Each;
        Each.Where = dyn_cast<CUDAKernelCallExpr>(Caller.Call);
        if (const Expr *Given = Each.argument(Parameter); Given && !H.Host) {
          H.Host = freshAllocation(Caller, Given);
          H.Shape = Each;
        }
      }
    }
    const bool IsOwnShared = Object.What == Term::Variable && Object.Number &&
                             isKernel(Kernel.Function);
    if ((!IsOwnShared && !H.Host) || mayBeWritten(Run, A) ||
        !Run.Logic.canHold({A.When}))
      return;
    H.First = partyOf(Run, A);
    Out.add(symbol(Hazard::Uninitialized, Cells), std::move(H));
  });
}

} // namespace tl_atomic
