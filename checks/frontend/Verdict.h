//===- Verdict.h - What a pass tells the command ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_VERDICT_H
#define TL_ATOMIC_FRONTEND_VERDICT_H

#include <cstdint>
#include <string>
#include <vector>

namespace tl_atomic {

/// As in clang::tooling::DiagnosticMessage.
struct FilePosition {
  std::string FilePath;
  unsigned FileOffset = 0;
};

/// What became of an atomic in user code.
enum class SiteState : uint8_t {
  Judged,
  NoInstantiation,
  Error,
  CompilerSpecific,
  DepthLimit,
  UnknownApi,
};

struct SiteVerdict {
  FilePosition Place;
  SiteState State = SiteState::Judged;
};

/// The instantiations and callers that one finding stands for.
struct FindingContexts {
  std::string Check;
  FilePosition Place;
  std::vector<std::string> Names;
};

/// All that clang-tidy's diagnostics cannot carry.
struct Verdict {
  /// The errors that a finding explains.
  std::vector<FilePosition> ExplainedErrors;
  /// Whether the other errors kept device code from the analysis.
  bool LostDeviceCode = true;
  std::vector<SiteVerdict> Sites;
  std::vector<FindingContexts> Contexts;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_VERDICT_H
