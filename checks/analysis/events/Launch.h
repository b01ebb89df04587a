//===- Launch.h - The shapes that a kernel is launched in -------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_LAUNCH_H
#define TL_ATOMIC_ANALYSIS_EVENTS_LAUNCH_H

#include "analysis/calls/CallGraph.h"
#include <array>

namespace tl_atomic {

struct Launch {
  /// Each is zero if it is not a constant.
  std::array<int64_t, 3> Block{}, Grid{};
  /// From __launch_bounds__; zero without it.
  int64_t MaxThreads = 0;
  /// It may be meant for a single block: it is in a wrapper whose callers
  /// choose the whole shape, or its grid is a choice of which one arm is 1.
  bool MayBeSingle = false;
  /// It stands in an arm of an "if" that a constant rules out.
  bool IsDisabled = false;
  /// Null if no launch is in sight.
  const clang::CallExpr *Where = nullptr;
  /// The call that passes the kernel to the function which launches it, if any.
  const clang::CallExpr *Through = nullptr;
  /// What constant() gives for each parameter.
  llvm::SmallVector<std::optional<int64_t>, 0> Numbers;

  /// Null if the launch does not show it.
  const clang::Expr *argument(const clang::ParmVarDecl *Parameter) const;
  /// The integer that all launches of this shape pass, if there is one.
  std::optional<int64_t> constant(const clang::ParmVarDecl *Parameter) const;
};

/// Reads a grid and a block such as "64x4/128", in which '?' is an extent that
/// is not known.
std::optional<Launch> parseLaunch(llvm::StringRef Text);

/// The distinct launches of \p Function. With none in sight, or if it is no
/// kernel, there is one whose shape is unknown.
llvm::SmallVector<Launch, 1> launchesOf(const CallGraph::Node &Function);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_LAUNCH_H
