//===- Coverage.h - Which atomics were judged -------------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_COVERAGE_H
#define TL_ATOMIC_ANALYSIS_COVERAGE_H

#include "analysis/AtomicCall.h"
#include "analysis/Damage.h"
#include "analysis/flow/Summaries.h"

namespace tl_atomic {

/// Every atomic that is written in user code, with what became of it.
std::vector<std::pair<clang::SourceLocation, SiteState>>
accountForSites(const UnitContext &Unit, const CallGraph &Graph,
                const Summaries &Store, llvm::ArrayRef<AtomicCall> Failures,
                const llvm::DenseSet<const clang::Stmt *> &JudgedInPatterns,
                const Damage &Harm);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_COVERAGE_H
