//===- Summary.h - What a function does with given arguments ----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_SUMMARY_H
#define TL_ATOMIC_ANALYSIS_EVENTS_SUMMARY_H

#include "analysis/events/Effect.h"
#include "llvm/ADT/DenseSet.h"

namespace tl_atomic {

struct LoopSummary {
  unsigned Head = 0;
  /// The head too, and the blocks of inner loops.
  llvm::DenseSet<unsigned> Blocks;
  /// The conditions under which a trip leaves the loop, and starts another.
  llvm::SmallVector<Symbol, 2> Exits, Repeats;
  /// The condition of entering it, and that under which its head leaves it.
  Symbol Guard = 0, EndsAtHead = 0;
};

/// A block of the control-flow graph that can be reached.
struct BlockSummary {
  unsigned Id = 0;
  /// Without the edges that the arguments rule out.
  llvm::SmallVector<unsigned, 2> Successors;
  std::vector<Event> Events;
};

struct Summary {
  const clang::FunctionDecl *Function = nullptr;
  /// Those who look into callees add the callees' terms.
  mutable Terms Table;
  /// Each comes after its predecessors, back edges aside.
  std::vector<BlockSummary> Blocks;
  unsigned ExitBlock = 0;
  /// Inner ones first.
  std::vector<LoopSummary> Loops;

  /// The atomics of the function and its callees.
  std::vector<Effect> Effects;
  /// The fences and barriers on some path through it or its callees.
  Order Fence = Order::Relaxed;
  bool HasBarrier = false;
  bool HasEvents = false;
  /// Whether it may change memory that other threads see.
  bool Writes = false;
  bool NeverReturns = false;
  /// Tests the low bits of an address, so callers may deal with misalignment.
  bool InspectsAddresses = false;

  Value Result;
  /// The cells of the inputs that the function changes.
  llvm::SmallVector<std::pair<Symbol, SharedValue>, 1> Written;

  template <class F> void forEachEvent(F Visit) const {
    for (const BlockSummary &Block : Blocks)
      for (const Event &E : Block.Events)
        Visit(E);
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_SUMMARY_H
