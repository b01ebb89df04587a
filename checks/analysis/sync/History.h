//===- History.h - What a thread has done to a cell before ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_HISTORY_H
#define TL_ATOMIC_ANALYSIS_SYNC_HISTORY_H

#include "analysis/sync/Execution.h"

namespace tl_atomic {

/// How a store follows from what the thread has read in the same cell.
enum class Reliance : uint8_t { None, Guard, Value };

class History {
public:
  explicit History(const Execution &Run);

  /// The same thread's previous accesses to the cell, in the same phase.
  const Action *lastRead(const Action &A) const {
    return Pasts.lookup(&A).Read;
  }
  const Action *lastWrite(const Action &A) const {
    return Pasts.lookup(&A).Write;
  }

  Reliance reliance(const Action &Write);
  /// Whether \p Write marks its cell as taken, and its thread goes on to other
  /// work only if it had found the cell free.
  bool claims(const Action &Write);
  /// Whether \p Write tests and sets a lock, which its thread frees by an
  /// atomic.
  bool isUnlockedLater(const Action &Write) const;
  /// Whether \p Write stores what it has found by way of its cell's old value,
  /// as the compression of a path does. Any thread's result will do then.
  bool shortensChain(const Action &Write);
  /// Whether the thread has set the cell of \p Write outright, as its owner
  /// does.
  bool isOwned(const Action &Write);
  /// Whether \p Write stores again what it did on an earlier trip, in cells
  /// that nothing else writes.
  bool changesNothing(const Action &Write) const {
    return Repeats.contains(&Write);
  }

  /// Whether the two threads stored the same value by this statement at first.
  bool beginAlike(const Action &A, const Action &B) const {
    const Action *One = FirstWrites.lookup({A.Who, A.Node}),
                 *Other = FirstWrites.lookup({B.Who, B.Node});
    return One && Other && One->Address.hasData() &&
           One->Operand == Other->Operand;
  }
  /// Whether the kernel updates the object of \p Node by an atomic.
  bool hasAtomics(unsigned Node) const {
    return AtomicsByRoot.contains(Run.Role.group(Node).Root);
  }
  bool isOnlyAtomic(unsigned Node) const {
    return AtomicsByRoot.lookup(Run.Role.group(Node).Root).size() == 1;
  }
  /// Whether one of those has a scope that holds other blocks.
  bool hasWideAtomics(unsigned Node) const;
  /// Whether \p Read only filters the atomics on its cell.
  bool decidesOnAtomic(const Action &Read);
  /// Whether the thread also has an atomic on the cell of \p Node whose scope
  /// holds other blocks.
  bool isMixed(unsigned Node) const {
    return WideAddresses.contains(Code.operands(Node).Address);
  }

private:
  struct Past {
    const Action *Read = nullptr, *Write = nullptr;
  };

  void findRepeats();

  const Execution &Run;
  const Program &Code;
  llvm::DenseMap<const Action *, Past> Pasts;
  llvm::DenseSet<const Action *> Repeats;
  /// By the thread and the node, for those that follow a read of their cell.
  llvm::DenseMap<std::pair<unsigned, unsigned>, const Action *> FirstWrites;
  llvm::DenseMap<std::pair<unsigned, unsigned>, Reliance> Reliances;
  llvm::DenseSet<unsigned> WideAddresses;
  llvm::DenseMap<unsigned, bool> Deciding, Claiming;
  llvm::DenseMap<Symbol, llvm::SmallVector<unsigned, 2>> AtomicsByRoot;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_HISTORY_H
