//===- Effect.h - An atomic as its callers see it ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_EFFECT_H
#define TL_ATOMIC_ANALYSIS_EVENTS_EFFECT_H

#include "analysis/events/Event.h"

namespace tl_atomic {

/// A call on the way down to an access.
struct Step {
  clang::SourceLocation Loc;
  const clang::FunctionDecl *Callee = nullptr;
  const Step *Next = nullptr;
};

/// What is wrong with the loop that retries a compare-and-swap.
struct RetryFault {
  enum Kind : uint8_t {
    None,
    /// A floating comparison keeps it going while the cell holds a NaN.
    EndlessOnNaN,
    /// The expected value is never read again.
    Stale,
    /// A value near the expected one counts as success.
    Tolerance,
    /// An emulation for a narrow type compares only after it has swapped.
    LateComparison,
  };
  Kind What = None;
  /// The comparison at fault.
  const clang::Expr *Test = nullptr;
};

/// An access as some function up the chain sees it.
struct Effect {
  const Access *Core = nullptr;
  /// In the terms of that function.
  Event Happens;
  /// The statement of that function which leads to it.
  const clang::Stmt *Entry = nullptr;
  /// Null if the access is in that function itself.
  const Step *Path = nullptr;
  /// The innermost statement in user code on the way.
  const clang::Stmt *Anchor = nullptr;
  const clang::FunctionDecl *AnchorFunction = nullptr;
  /// The fences on some path to it, and on some path from it.
  Order FenceBefore = Order::Relaxed, FenceAfter = Order::Relaxed;
  std::optional<UnmetOrder> Unmet;
  RetryFault Retry;

  /// Stays the same for all callers, so that a fault is reported once.
  using Cause = std::pair<const clang::Stmt *, const clang::Stmt *>;
  Cause cause() const { return {Core->Node, Anchor}; }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_EFFECT_H
