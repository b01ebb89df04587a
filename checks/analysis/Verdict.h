//===- Verdict.h - Which compiler errors are accounted for ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_VERDICT_H
#define TL_ATOMIC_ANALYSIS_VERDICT_H

#include <string>
#include <vector>

namespace tl_atomic {

/// A compiler error's position, as in clang::tooling::DiagnosticMessage.
struct ErrorPosition {
  std::string FilePath;
  unsigned FileOffset;
};

/// The errors of the unit last analysed on this thread that a finding explains,
/// or that Clang raises and nvcc does not. Any other error means that the
/// analysis may be incomplete.
std::vector<ErrorPosition> takeExplainedErrors();

void publishExplainedErrors(std::vector<ErrorPosition> Errors);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_VERDICT_H
