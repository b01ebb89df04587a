//===- Overlaps.cpp - Pairs up the accesses to one cell -------------------===//

#include "analysis/sync/Detectors.h"

namespace tl_atomic {

// Of a thread's reads, and of its writes, to one stretch of memory between two
// barriers. With this bound the cost is linear.
constexpr unsigned MaxAlike = 24;
constexpr unsigned StretchBits = 4;

using Visitor =
    llvm::function_ref<void(const Action &, const Action &, Overlap)>;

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
    if (A->Who == B->Who || Run.inOneBlock(*A, *B) == AmongBlocks)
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
      Stretches[symbol(Object, A.Address.Offset >> StretchBits,
                       AmongBlocks ? A.Epoch : A.Phase)]
          .push_back(&A);
    });
    for (const auto &[Key, Stretch] : Stretches)
      if (Stretch.front()->Who != Stretch.back()->Who)
        pairUp(Run, Stretch, AmongBlocks, Visit);
  }
}

} // namespace tl_atomic
