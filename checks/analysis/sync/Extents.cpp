//===- Extents.cpp - Shared cells that meet for one value of an extent ----===//
//
// "s[n - 1]" is the cell of thread 32 if n is 33. Such a value is a witness
// only if a guard holds the extent against the index, since it may as well say
// where the next array in a buffer begins.
//
//===----------------------------------------------------------------------===//

#include "analysis/sync/Detectors.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p Shifted is to the cell of \p Direct for some value of an extent
/// in its index.
static bool meetsForSomeExtent(const Execution &Run, const Action &Shifted,
                               const Action &Direct) {
  const int64_t Size = Run.event(Direct).Size,
                Bytes = Direct.Address.Offset - Shifted.Address.Offset;
  const uint64_t Distance =
      Shifted.Address.subject() - Direct.Address.subject();
  if (!Distance || !Size || Size != Run.event(Shifted).Size || Bytes <= 0 ||
      Bytes % Size)
    return false;
  Conditions &Logic = Run.Logic;
  for (const Condition When : {Direct.When, Shifted.When})
    for (const uint64_t Subject : Logic.subjectsOf(When)) {
      Quantity Extent;
      Extent.Parts[Quantity::Fixed] =
          Subject * Size == Distance ? Subject : -Subject;
      if (Extent.subject() * Size != Distance)
        continue;
      const auto Is = [&](BinaryOperatorKind Op, int64_t Number) {
        return truthOf(calculateQuantity(Op, Extent, Quantity::exact(Number),
                                         {Scalar::S64}, Logic),
                       Logic);
      };
      // The one stays below the extent, or the other within the block's cells.
      const int64_t Own = Direct.Address.Offset / Size;
      return (Logic.excludes(Direct.When, Is(BO_LT, Own)) ||
              Logic.excludes(Shifted.When,
                             Is(BO_GT, Run.People.BlockExtent[0]))) &&
             Logic.canHold({Direct.When, Shifted.When, Direct.Assumed,
                            Shifted.Assumed, Is(BO_EQ, Bytes / Size)});
    }
  return false;
}

void forEachExtentOverlap(
    const Execution &Run,
    llvm::function_ref<void(const Action &, const Action &)> Visit) {
  // Each thread's first access by a statement stands for its others. With this
  // bound the cost is linear.
  constexpr size_t MaxAccesses = 64;
  llvm::MapVector<Symbol, SmallVector<const Action *>> Meetings;
  llvm::DenseSet<Symbol> Seen;
  Run.forEachAction([&](const Action &A) {
    if (!A.isInShared() || Run.thread(A).BlockId != 0 ||
        A.Address.Parts[Quantity::ThreadData] ||
        !Seen.insert(symbol(A.Who, A.Node, A.Address.subject())).second)
      return;
    if (auto &Accesses = Meetings[symbol(Run.Role.group(A.Node).id(), A.Phase)];
        Accesses.size() < MaxAccesses)
      Accesses.push_back(&A);
  });
  for (const auto &[Key, Accesses] : Meetings)
    for (const Action *Direct : Accesses) {
      if (!Run.Role.updates(Direct->Node) ||
          !Direct->Address.comesFrom(FromThread))
        continue;
      for (const Action *Shifted : Accesses)
        if (Direct->At < Shifted->At && Direct->Who != Shifted->Who &&
            !Run.Role.updates(Shifted->Node) &&
            meetsForSomeExtent(Run, *Shifted, *Direct))
          Visit(*Direct, *Shifted);
    }
}

} // namespace tl_atomic
