//===- Damage.h - What errors have kept from the analysis -------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_DAMAGE_H
#define TL_ATOMIC_ANALYSIS_DAMAGE_H

#include "analysis/calls/CallGraph.h"
#include "frontend/UnitContext.h"

namespace tl_atomic {

struct Damage {
  /// The user's tokens that are missing from the AST, or from one of their
  /// instantiations.
  std::vector<TokenLog::Span> Lost;
  /// Whether device code is among them, or would have been instantiated by
  /// them.
  bool LosesDeviceCode = false;
};

/// For the errors of \p Unit but those that are \p Explained.
Damage assessDamage(const UnitContext &Unit,
                    const llvm::DenseSet<const CompileError *> &Explained,
                    const CallGraph &Graph, const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_DAMAGE_H
