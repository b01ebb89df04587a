//===- Overlaps.cpp - Pairs up the accesses to one cell -------------------===//

#include "analysis/sync/Detectors.h"

namespace tl_atomic {

// Of a thread's reads, and of its writes, to one stretch of memory between two
// barriers. With this bound the cost is linear.
constexpr unsigned MaxAlike = 24;

using Visitor =
    llvm::function_ref<void(const Action &, const Action &, Overlap)>;

/// Of one thread's two accesses to a shared table, one is by its number and the
/// other by data. Then data may also pick the elements of other threads, unless
/// each has a table of its own.
static void meetInTable(const Execution &Run, const Action &A, const Action &B,
                        Visitor Visit) {
  const Action &Indexed = A.Address.hasData() ? A : B,
               &Direct = A.Address.hasData() ? B : A;
  if (A.Who != 0 || !A.isInShared() ||
      Run.event(Indexed).What != Event::Atomic || Direct.Address.hasData() ||
      Run.overlap(A, B) != Overlap::ByThreadData)
    return;
  for (const unsigned Who : llvm::seq<unsigned>(1, Run.Traces.size())) {
    const Action *Other = Run.counterpart(Direct, Who),
                 *Own = Run.counterpart(Indexed, Who);
    if (!Other || !Own || !Run.inOneBlock(A, *Other) ||
        Run.overlap(*Other, *Own) != Overlap::Apart ||
        Other->Address.Parts != Direct.Address.Parts ||
        Own->Address.Parts[Quantity::Fixed] ==
            Indexed.Address.Parts[Quantity::Fixed])
      continue;
    if (Other->At < Indexed.At)
      Visit(*Other, Indexed, Overlap::ByThreadData);
    else
      Visit(Indexed, *Other, Overlap::ByThreadData);
  }
}

static void pairUp(const Execution &Run, llvm::ArrayRef<const Action *> Stretch,
                   bool AmongBlocks, Visitor Visit) {
  llvm::SmallVector<const Action *> Reads, Writes;
  llvm::SmallDenseMap<unsigned, unsigned, 16> Counts;
  llvm::SmallDenseSet<Symbol, 16> Seen;
  for (const Action *A : Stretch) {
    const bool Updates = Run.Role.updates(A->Node);
    if (Seen.insert(symbol(A->Who, A->Node, A->Address.Offset, A->WarpPhase))
            .second &&
        ++Counts[(A->Who * 2) + Updates] <= MaxAlike)
      (Updates ? Writes : Reads).push_back(A);
  }
  const auto Try = [&](const Action *A, const Action *B) {
    if (A->Who == B->Who && !AmongBlocks)
      return meetInTable(Run, *A, *B, Visit);
    if (Run.inOneBlock(*A, *B) == AmongBlocks)
      return;
    if (B->At < A->At)
      std::swap(A, B);
    if (const Overlap How = Run.overlap(*A, *B); How != Overlap::Apart)
      Visit(*A, *B, How);
  };
  for (const auto &[Index, Write] : llvm::enumerate(Writes)) {
    for (const Action *Other : llvm::drop_begin(Writes, Index + 1))
      Try(Write, Other);
    for (const Action *Other : Reads)
      Try(Write, Other);
  }
}

/// Data may pick any element of a shared table for an atomic, also where the
/// trips that are run use only its far end.
static void meetAtFarEnd(const Execution &Run, Visitor Visit) {
  llvm::SmallDenseMap<Symbol, const Action *> Scatters;
  const auto TableOf = [](const Action &A) {
    return symbol(A.Address.Parts[Quantity::Fixed], A.Phase);
  };
  for (const Action &A : Run.Traces.front().Actions)
    if (A.isInShared() && Run.event(A).What == Event::Atomic &&
        A.Address.Parts[Quantity::ThreadData])
      Scatters.try_emplace(TableOf(A), &A);
  if (Scatters.empty())
    return;
  llvm::SmallDenseSet<unsigned> Seen;
  for (const Action &Direct : Run.Traces.front().Actions) {
    const Action *Own =
        Direct.isInShared() ? Scatters.lookup(TableOf(Direct)) : nullptr;
    if (!Own || Direct.Address.hasData() || !Seen.insert(Direct.Node).second ||
        Direct.At < Own->At || Run.event(Direct).What != Event::Read)
      continue;
    for (const unsigned Who : llvm::seq<unsigned>(1, Run.Traces.size()))
      if (const Action *Other = Run.counterpart(*Own, Who);
          Other && !Run.inOneWarp(*Other, *Own) &&
          Other->Address.Offset == Own->Address.Offset &&
          Run.overlap(*Other, Direct) == Overlap::ByThreadData)
        Visit(*Other, Direct, Overlap::ByThreadData);
  }
}

void forEachOverlap(const Execution &Run, Visitor Visit) {
  llvm::DenseSet<Symbol> Written;
  Run.forEachAction([&](const Action &A) {
    if (Run.Role.updates(A.Node))
      Written.insert(symbol(A.Address.Parts[Quantity::Fixed]));
  });
  for (const bool AmongBlocks : {false, true}) {
    llvm::MapVector<Symbol, llvm::SmallVector<const Action *, 2>> Stretches;
    Run.forEachAction([&](const Action &A) {
      const uint64_t Object = A.Address.Parts[Quantity::Fixed];
      if (!Run.event(A).isAccess() || (AmongBlocks && A.isInShared()) ||
          !Written.contains(symbol(Object)))
        return;
      // Only their groups tell loaded pointers apart.
      const Symbol Root = Object ? 0 : Run.Role.group(A.Node).Root;
      const auto Add = [&](Time Phase) {
        Stretches[symbol(Object, Root, A.Address.Offset >> StretchBits, Phase)]
            .push_back(&A);
      };
      Add(AmongBlocks ? A.Epoch : A.Phase);
      for (const Time Other : {A.FirstPhase, A.LastPhase})
        if (!AmongBlocks && Other != A.Phase)
          Add(Other);
    });
    for (const auto &[Key, Stretch] : Stretches)
      if (Stretch.front()->Who != Stretch.back()->Who ||
          Stretch.front()->Who == 0)
        pairUp(Run, Stretch, AmongBlocks, Visit);
  }
  meetAtFarEnd(Run, Visit);
}

} // namespace tl_atomic
