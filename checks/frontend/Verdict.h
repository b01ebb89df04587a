//===- Verdict.h - What a pass tells the command ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_VERDICT_H
#define TL_ATOMIC_FRONTEND_VERDICT_H

#include <cstdint>
#include <string>
#include <tuple>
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
  /// Of a kernel, not of an atomic: it was not searched for races.
  KernelSize,
};

struct SiteVerdict {
  FilePosition Place;
  SiteState State = SiteState::Judged;
};

/// What one thread does on the way to a race.
struct ThreadFlow {
  std::string Thread;
  std::vector<std::pair<FilePosition, std::string>> Steps;
};

/// The instantiations and callers that one finding stands for.
struct FindingContexts {
  std::string Check;
  FilePosition Place;
  std::vector<std::string> Names;
  /// Where its message says "target" and the pass's name; zero if it does not.
  unsigned TargetOffset = 0;
  std::vector<ThreadFlow> Flows;
};

/// What a pass needs of any edit to the calls that are spelled in one place.
enum Demand : uint8_t {
  /// The old value is used, or a fence after the call may need the read.
  ReadsCell = 1 << 0,
  /// A built-in takes the call on every target.
  ReachesBuiltin = 1 << 1,
  ReachesOwnOverload = 1 << 2,
  DoesNotCompile = 1 << 3,
};

struct SpelledCall {
  FilePosition Place;
  uint8_t Demands = 0;
  /// Whether a fix was made for it, which meets those demands.
  bool HasFix = false;
};

/// Hashes of what the user's expressions mean, wherever they are spelled.
struct Meanings {
  struct Named {
    uint64_t Hash = 0;
    std::string Function;
    template <class F> void fields(F &Visit) { Visit(Hash, Function); }
  };
  std::vector<uint64_t> All;
  /// The largest expressions with no finding and no error; a fix must keep
  /// them.
  std::vector<Named> Kept;
  /// Those in, or around, a finding.
  std::vector<uint64_t> Faulty;

  template <class F> void fields(F &Visit) { Visit(All, Kept, Faulty); }
};

/// What the analysis holds true of an atomic, a fence or a barrier. A fact that
/// does not apply, or is not known, is empty.
struct SiteFacts {
  std::string Kind, Operation, Type, Ordering, Visibility, Space,
      Implementation;

  auto tied() const {
    return std::tie(Kind, Operation, Type, Ordering, Visibility, Space,
                    Implementation);
  }
  template <class F> void fields(F &Visit) {
    Visit(Kind, Operation, Type, Ordering, Visibility, Space, Implementation);
  }
};

/// All that clang-tidy's diagnostics cannot carry.
struct Verdict {
  /// The errors that a finding explains.
  std::vector<FilePosition> ExplainedErrors;
  /// Whether the other errors kept device code from the analysis.
  bool LostDeviceCode = true;
  std::vector<SiteVerdict> Sites;
  std::vector<FindingContexts> Contexts;
  std::vector<SpelledCall> Calls;
  Meanings Meant;
  std::vector<std::pair<FilePosition, SiteFacts>> Inventory;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_VERDICT_H
