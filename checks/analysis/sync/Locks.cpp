//===- Locks.cpp - Faults in taking and freeing locks ---------------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

namespace {

/// From an attempt at a lock to the last write that frees it.
struct Section {
  const Action *Takes = nullptr;
  SmallVector<const Action *, 2> Frees;
  SmallVector<Condition, 2> Traps;

  bool holds(const Action &A) const {
    return A.At > Takes->At && A.At < Frees.back()->At;
  }
};

} // namespace

static std::vector<Section> sectionsOf(const Execution &Run) {
  constexpr size_t MaxSections = 256, MaxLength = 4096;
  std::vector<Section> All;
  Run.forEachAction([&](const Action &Takes) {
    if (!Run.Role.takesLock(Takes.Node) || All.size() == MaxSections)
      return;
    Section New{&Takes, {}, {}};
    for (const Action &A :
         Run.Traces[Takes.Who].from(Takes.At + 1).take_front(MaxLength)) {
      if (Run.event(A).What == Event::Halt)
        New.Traps.push_back(A.When);
      if (!Run.Role.updates(A.Node) ||
          !Run.Role.group(A.Node).overlaps(Run.Role.group(Takes.Node)))
        continue;
      if (!Run.Role.takesLock(A.Node))
        New.Frees.push_back(&A);
      else if (A.Node == Takes.Node || A.Address == Takes.Address)
        break;
    }
    if (!New.Frees.empty())
      All.push_back(std::move(New));
  });
  return All;
}

static void findKept(Findings &Out, const Section &Held) {
  const Execution &Run = Out.Run;
  const Action &Takes = *Held.Takes;
  const unsigned Loop = Run.Graph.nodes()[Takes.Node].Loop;
  SmallVector<Condition> Keeps{Takes.When, Takes.Succeeds,
                               Run.Traces[Takes.Who].Facts};
  const Action *Frees = nullptr;
  for (const Action *A : Held.Frees) {
    // The ways out of a loop are told apart only if there is just one.
    const unsigned Other = Run.Graph.nodes()[A->Node].Loop;
    const bool IsAfterSpin = Loop != EventGraph::None &&
                             Run.Code.loops()[Loop].Parent == Other &&
                             Run.Code.loops()[Loop].Exits.size() == 1;
    if ((Other != Loop && !IsAfterSpin) || (A->GuardOrigins & FromUnknown))
      return;
    if (A->Address == Takes.Address &&
        A->Operand == Quantity::exact(Run.Role.freeValue(Takes.Node)) &&
        Run.Logic.canHold({Takes.When, Takes.Succeeds, A->When}))
      Frees = A;
    Keeps.push_back(negate(A->When));
  }
  // A release on the way out of a loop lies beyond the trips that are run.
  bool IsFreedBeyond = false;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &) {
    IsFreedBeyond |=
        Node > Held.Frees.back()->Node && Run.Role.updates(Node) &&
        Run.Role.group(Node).overlaps(Run.Role.group(Takes.Node)) &&
        Run.Graph.nodes()[Held.Frees.back()->Node].Loop != EventGraph::None;
  });
  for (const Condition Trap : Held.Traps)
    Keeps.push_back(negate(Trap));
  // The other bits of a word hide whether its lock was taken.
  if (!Frees || IsFreedBeyond || Run.event(Takes).performs(Operation::Or) ||
      !Run.Logic.canHold(Keeps))
    return;
  Hazard H(Hazard::LockKept);
  // A claim that is tried once may be given back only when it is of no use.
  H.IsStrict = Run.Role.wait(Takes.Node) != Wait::Spin &&
               !releases(Run.event(*Frees).Ordering) &&
               Run.event(Frees[-1]).What != Event::Fence;
  H.First = partyOf(Run, Takes);
  H.Signal = partyOf(Run, *Frees);
  Out.add(symbol(Hazard::LockKept, Takes.Node), std::move(H));
}

static void findStaleExpected(Findings &Out, const Action &Takes) {
  const Execution &Run = Out.Run;
  const Program::Operands &Uses = Run.Code.operands(Takes.Node);
  const Program::Step &Expected = Run.Code[Run.Code.peel(Uses.Expected)];
  if (Expected.What != Term::Loop ||
      Run.Code.peel(Expected.Inputs[1]) != Uses.Result ||
      Run.Role.wait(Takes.Node) != Wait::Spin ||
      Run.Code[Uses.Operand].Carrier >= Expected.Loop)
    return;
  Hazard H(Hazard::StaleExpected);
  H.First = partyOf(Run, Takes);
  H.Free = Run.Role.freeValue(Takes.Node);
  Out.add(symbol(Hazard::StaleExpected, Takes.Node), std::move(H));
}

static void findUnguarded(Findings &Out, ArrayRef<Section> Sections) {
  const Execution &Run = Out.Run;
  const auto Around = [&](const Action &A, bool OfOwnThread) {
    const Section *Found = llvm::find_if(Sections, [&](const Section &Each) {
      return (OfOwnThread ? Each.Takes->Who == A.Who
                          : Run.inOneBlock(*Each.Takes, A)) &&
             Each.holds(A) && Run.Role.follows(Each.Takes->Node, A.Node);
    });
    return Found == Sections.end() ? nullptr : Found;
  };
  const auto Try = [&](const Action &Bare, const Action &Guarded) {
    const bool IsStrict = !Run.Role.updates(Bare.Node);
    const Symbol Cause = symbol(Hazard::Unguarded, Bare.Node);
    if (Run.event(Bare).What == Event::Atomic &&
        Run.event(Guarded).What == Event::Atomic)
      return;
    if (!Out.wants(Cause, IsStrict) || Run.Role.isFlag(Bare.Node) ||
        Run.Role.mayBeOrderedWithoutLocks(Bare.Node) ||
        Run.Role.mayBeOrderedWithoutLocks(Guarded.Node) ||
        Run.mayBeElected(Bare, Scope::Device))
      return;
    const Section *Held = Around(Guarded, true);
    if (!Held || Around(Bare, false) || !Run.canBothHappen(Bare, Guarded))
      return;
    Hazard H(Hazard::Unguarded);
    H.IsStrict = IsStrict;
    H.First = partyOf(Run, Bare);
    H.Second = partyOf(Run, Guarded);
    H.Wait = partyOf(Run, *Held->Takes);
    Out.add(Cause, std::move(H));
  };
  forEachOverlap(Run, [&](const Action &A, const Action &B, Overlap How) {
    if (How != Overlap::Exact || !Run.inOnePhase(A, B))
      return;
    Try(A, B);
    Try(B, A);
  });
}

void findLockFaults(Findings &Out) {
  if (!Out.Run.Role.hasWaits())
    return;
  Out.Run.forEachAction([&](const Action &A) {
    if (Out.Run.Role.takesLock(A.Node))
      findStaleExpected(Out, A);
  });
  const std::vector<Section> Sections = sectionsOf(Out.Run);
  for (const Section &Each : Sections)
    findKept(Out, Each);
  if (!Sections.empty())
    findUnguarded(Out, Sections);
}

} // namespace tl_atomic
