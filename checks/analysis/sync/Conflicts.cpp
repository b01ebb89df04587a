//===- Conflicts.cpp - Accesses to one cell that nothing orders -----------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Doubts.h"
#include "analysis/sync/Verdicts.h"
#include "analysis/sync/Wraps.h"

using namespace clang;

namespace tl_atomic {

namespace {

class Conflicts {
public:
  explicit Conflicts(Findings &Out)
      : Out(Out), Run(Out.Run), Past(Run), Pairs(Run, Past) {}
  void find();

private:
  void findNarrowLinks();
  void findDoubtfulSlices();
  void findWrappedUpdates();
  void findScatteredUpdates();
  void report(const Action &A, const Action &B, Overlap How, Ruling Found);

  Findings &Out;
  const Execution &Run;
  History Past;
  Judge Pairs;
  llvm::DenseMap<Symbol, unsigned> Tries;
};

} // namespace

void Conflicts::report(const Action &A, const Action &B, Overlap How,
                       Ruling Found) {
  const Action &First = Found.Swaps ? B : A, &Second = Found.Swaps ? A : B;
  const auto AnchorOf = [&](const Action &Each) {
    return Run.Graph.nodes()[Each.Node].Anchor;
  };
  // A library is trusted to order what one call of it does.
  if (Found.What == Hazard::Unordered && AnchorOf(A) == AnchorOf(B) &&
      AnchorOf(A)->Node != Run.event(A).Node)
    return;
  const Symbol Cells = symbol(Run.Role.group(A.Node).id(), Hazard::Unordered);
  const bool LacksBarrier = Found.What == Hazard::Unordered;
  // One barrier mends all that a block does wrong between two others.
  const Symbol Cause = !LacksBarrier ? symbol(Found.What, First.Node)
                       : Pairs.isBlocksOwn(A, B, How) ? symbol(A.Phase)
                                                      : Cells;
  constexpr unsigned MaxTries = 8;
  if (!Out.wants(Cause, Found.IsStrict) ||
      (LacksBarrier && !Out.wants(Cells, Found.IsStrict)) ||
      !Run.isWitness(A, B) ||
      ++Tries[symbol(A.Node, B.Node, Found.IsStrict, Run.around(A, B))] >
          MaxTries ||
      !Run.canBothHappen(A, B) || needsSplitBlock(Run, A, B))
    return;

  Hazard H(Found.What);
  H.IsStrict = Found.IsStrict;
  H.First = partyOf(Run, First);
  H.Second = partyOf(Run, Second);
  H.DependsOnData = How != Overlap::Exact;
  H.Needed = Run.inOneBlock(A, B) ? Scope::Block : Scope::Device;
  H.IsUniform = Run.inOneBlock(A, B) && isUniformAround(Run, A, B);
  if (Found.What == Hazard::PlainUpdate)
    H.Short = partyOf(Run, *Past.lastRead(First));
  else if (Found.What == Hazard::RereadCounter)
    H.Signal = partyOf(Run, *Past.lastWrite(Second));
  else if (Found.What == Hazard::WinnerStore)
    H.Wait = partyOf(Run, *Pairs.wonExtreme(First));
  Out.add(Cause, std::move(H));
  if (Cause != Cells && !LacksBarrier)
    Out.explain(Cells, Found.IsStrict);
}

/// Blocks that take their places by ticket, and wait on the cell before their
/// own, wait for each other.
void Conflicts::findNarrowLinks() {
  const auto IsNarrow = [&](const Action &A) {
    return Run.event(A).What == Event::Atomic &&
           Run.event(A).Visibility >= Scope::Block;
  };
  Run.forEachAction([&](const Action &A) {
    if (!Run.event(A).isStrong() || !Run.Role.updates(A.Node) ||
        A.isInShared() || A.Who != 0 || A.Address.comesFrom(FromUnknown) ||
        !Run.Role.isFlag(A.Node) || !Run.Role.isPlacedByTicket(A.Node))
      return;
    for (const Action &Wait : Run.Traces[A.Who].Actions) {
      if (Run.Role.wait(Wait.Node) == Wait::None ||
          (!IsNarrow(A) && !IsNarrow(Wait)) ||
          Wait.Address.Parts != A.Address.Parts ||
          Wait.Address.Offset >= A.Address.Offset)
        continue;
      for (const unsigned Who : llvm::seq<unsigned>(Run.Traces.size()))
        if (const Action *Other = Run.counterpart(Wait, Who);
            Other && !Run.inOneBlock(A, *Other) &&
            !(Other->Address == Wait.Address))
          return report(A, *Other, Overlap::ByBlockData,
                        {Hazard::NarrowAtomic, /*IsStrict=*/false,
                         /*Swaps=*/!IsNarrow(A)});
    }
  });
}

/// Whether the thread may take a wider atomic in place of \p Narrow, as a
/// library does whose user says who shares a queue.
static bool hasWideAlternative(const Execution &Run, const Action &Narrow) {
  return llvm::any_of(Run.Traces[Narrow.Who].Actions, [&](const Action &A) {
    return A.Address == Narrow.Address && Run.event(A).What == Event::Atomic &&
           Run.event(A).Visibility < Scope::Block &&
           Run.Logic.excludes(A.When, Narrow.When);
  });
}

/// Atomics of block scope on global cells, where no two blocks of the sample
/// meet, but others may.
void Conflicts::findDoubtfulSlices() {
  const Program &Code = Run.Code;
  const auto Folds = [&](unsigned Index) {
    return (Code[Index].folds() ||
            (Code[Index].IsPure && Code[Index].Type.isInteger())) &&
           Code.usesBlockIndex(Code[Index].Inputs[0]);
  };
  // The next ticket, which may be another block's, gives the same cell.
  const auto FoldsTickets = [&](unsigned Index) {
    return Code[Index].folds() && Code.usesFetch(Code[Index].Inputs[0]);
  };
  llvm::SmallDenseSet<unsigned> Seen;
  Run.forEachAction([&](const Action &A) {
    const Event &E = Run.event(A);
    if (E.What != Event::Atomic || E.Visibility < Scope::Block ||
        A.isInShared() || !Seen.insert(A.Node).second)
      return;
    const unsigned Address = Code.operands(A.Node).Address;
    const bool HasWide = Past.hasWideAtomics(A.Node);
    if (!HasWide &&
        (!Run.Role.updates(A.Node) ||
         (A.Address.comesFrom(FromBlock) && !Code.mentions(Address, Folds))))
      return;
    // A pointer that was loaded leads there as a rule.
    const bool IsMixed = HasWide && !hasWideAlternative(Run, A);
    if (E.Spaces != Global &&
        (E.Spaces || !IsMixed || !A.Address.comesFrom(FromData)))
      return;
    const bool IsSure =
        Run.Role.updates(A.Node) &&
        (E.Spaces || !A.Address.comesFrom(FromSharedMemory)) &&
        !Run.Role.isLeftToWinner(A.Node) &&
        (A.Address.comesFrom(FromBlock)
             ? !Run.Shape.Grid[0] && onlyWraps(Code, Address)
             : Code.mentions(Address, FoldsTickets) &&
                   (IsMixed || Run.Role.isPlacedByTicket(A.Node)));
    for (const unsigned Who : llvm::seq<unsigned>(Run.Traces.size()))
      if (const Action *Other = Run.counterpart(A, Who);
          Other && !Run.inOneBlock(A, *Other)) {
        // A count in one cell for all blocks is not what a lock guards.
        const bool IsCommon =
            Other->Address == A.Address && Run.Role.isTicket(A.Node) &&
            Run.Role.mayHoldLock(A.Node) && Run.Role.isUsed(A.Node);
        return report(A, *Other, IsCommon ? Overlap::Exact : Overlap::ByUnknown,
                      {Hazard::NarrowAtomic, !IsSure && !IsCommon});
      }
  });
}

/// Plain updates that meet only in a block beyond the sample.
void Conflicts::findWrappedUpdates() {
  if (Run.People.isOneBlock() || Run.Shape.MayBeSingle)
    return;
  llvm::SmallDenseSet<unsigned> Seen;
  for (const Action &A : Run.Traces.front().Actions) {
    if (A.isInShared() || Run.event(A).What != Event::Write ||
        !Seen.insert(A.Node).second || A.Address.hasData() ||
        Past.reliance(A) != Reliance::Value || Run.Role.mayBeOrdered(A.Node) ||
        (A.GuardOrigins & Elections) || !dropsQuotient(Run.Code, A.Node))
      continue;
    Hazard H(Hazard::PlainUpdate);
    H.First = H.Second = partyOf(Run, A);
    H.Second.Who.IsInLaterBlock = true;
    H.Short = partyOf(Run, *Past.lastRead(A));
    Out.add(symbol(Hazard::PlainUpdate, A.Node), std::move(H));
  }
}

/// Plain updates at an index that is computed in a way that may repeat, as an
/// atomic beside them shows.
void Conflicts::findScatteredUpdates() {
  llvm::SmallDenseSet<unsigned> Seen;
  for (const Action &A : Run.Traces.front().Actions) {
    if (Run.event(A).What != Event::Write ||
        !A.Address.Parts[Quantity::ThreadData] || !Seen.insert(A.Node).second ||
        Past.reliance(A) != Reliance::Value || Run.Role.mayHoldLock(A.Node) ||
        Run.Role.isControlled(A.Node) || Past.isOwned(A) ||
        !hasAtomicTwin(Run, A))
      continue;
    for (const unsigned Who : llvm::seq<unsigned>(1, Run.Traces.size()))
      if (const Action *Other = Run.counterpart(A, Who);
          Other && (!A.isInShared() || Run.inOneBlock(A, *Other)))
        report(A, *Other, Overlap::ByThreadData, {Hazard::PlainUpdate});
  }
}

void Conflicts::find() {
  findNarrowLinks();
  // A lost update is also a race, and says more. A barrier of the block
  // does not mend a race among blocks, so that comes first.
  struct Race {
    const Action *A, *B;
    Overlap How;
    Ruling Found;
  };
  std::vector<Race> Races;
  const auto Consider = [&](const Action &A, const Action &B, Overlap How) {
    const std::optional<Ruling> Found = Pairs.judge(A, B, How);
    if (!Found || (Found->IsStrict && !Out.WantsStrict))
      return;
    if (Found->What == Hazard::Unordered)
      Races.push_back({&A, &B, How, *Found});
    else
      report(A, B, How, *Found);
  };
  forEachOverlap(Run, Consider);
  forEachExtentOverlap(Run, [&](const Action &A, const Action &B) {
    Consider(A, B, Overlap::Exact);
  });
  llvm::sort(Races, [&](const Race &L, const Race &R) {
    const auto Rank = [&](const Race &Each) {
      return std::tuple(Each.Found.IsStrict, Run.inOneBlock(*Each.A, *Each.B),
                        Run.inOneWarp(*Each.A, *Each.B), Each.B->At,
                        ~Each.A->At, Each.A->Who, Each.B->Who);
    };
    return Rank(L) < Rank(R);
  });
  for (const Race &Each : Races)
    report(*Each.A, *Each.B, Each.How, Each.Found);
  findDoubtfulSlices();
  findWrappedUpdates();
  findScatteredUpdates();
}

void findConflicts(Findings &Out) { Conflicts(Out).find(); }

} // namespace tl_atomic
