//===- Emulations.h - Retry loops that do one operation ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_EMULATIONS_H
#define TL_ATOMIC_ANALYSIS_SPEED_EMULATIONS_H

#include "analysis/events/EventGraph.h"

namespace tl_atomic {

/// A compare-and-swap loop that never leaves early, and does Op on a Type.
struct Emulation {
  const clang::FunctionDecl *Function = nullptr;
  /// The statement of Function that leads to the swap.
  const clang::Stmt *Entry = nullptr;
  /// The innermost one in user code, and the functions on the way there.
  const clang::Stmt *Swap = nullptr;
  llvm::SmallVector<const clang::FunctionDecl *, 1> Through;

  Operation Op = Operation::Add;
  Element Type;
  Order Ordering = Order::Relaxed;
  Scope Visibility = Scope::Device;

  /// Function takes a pointer and a value, and does nothing else. If not, the
  /// loop is a statement of Function.
  bool IsWholeFunction = false;
  /// That function returns what the cell held.
  bool ReturnsOld = false;
};

/// The emulations in \p Graph's root, whatever its arguments are.
llvm::SmallVector<Emulation, 1> findEmulations(const EventGraph &Graph,
                                               const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_EMULATIONS_H
