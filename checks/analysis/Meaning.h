//===- Meaning.h - What code means, apart from its spelling -----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_MEANING_H
#define TL_ATOMIC_ANALYSIS_MEANING_H

#include "analysis/calls/CallGraph.h"
#include "analysis/calls/CallSite.h"
#include "frontend/Verdict.h"

namespace tl_atomic {

/// Hashes the user's expressions, so that they can be compared with those of
/// the fixed text. \p Faulty are the nodes that findings are about.
Meanings hashMeanings(const CallGraph &Graph, CallSites &Sites,
                      const Vocabulary &Words,
                      const llvm::DenseSet<const clang::Stmt *> &Faulty);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_MEANING_H
