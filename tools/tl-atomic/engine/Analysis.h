//===- Analysis.h - The result of analysing a unit --------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_ANALYSIS_H
#define TL_ATOMIC_TOOL_ENGINE_ANALYSIS_H

#include "engine/Finding.h"
#include "frontend/Verdict.h"

namespace tl_atomic::command {

struct FileHash {
  std::string Path;
  uint64_t Hash = 0;

  template <class F> void fields(F &Visit) { Visit(Path, Hash); }
};

struct Place {
  std::string File;
  unsigned Offset = 0;

  template <class F> void fields(F &Visit) { Visit(File, Offset); }
  bool operator<(const Place &Other) const {
    return std::tie(File, Offset) < std::tie(Other.File, Other.Offset);
  }
};

/// An atomic in the user's code.
struct Site {
  Place At;
  SiteState State = SiteState::Judged;

  template <class F> void fields(F &Visit) { Visit(At, State); }
};

/// An entry of the inventory.
struct ListedSite {
  Place At;
  SiteFacts Facts;
  Strings Passes;

  template <class F> void fields(F &Visit) { Visit(At, Facts, Passes); }
};

/// As SpelledCall.
struct CallDemands {
  Place At;
  uint8_t Demands = 0;
  bool HasFix = false;

  template <class F> void fields(F &Visit) { Visit(At, Demands, HasFix); }
};

/// The result of one pass, or of all passes over a unit.
struct Analysis {
  std::vector<Finding> Findings;
  /// The errors that no finding explains.
  std::vector<Finding> Errors;
  std::vector<Place> ExplainedErrors;
  std::vector<Site> Sites;
  std::vector<CallDemands> Calls;
  Meanings Meant;
  std::vector<ListedSite> Inventory;
  /// The user's files, as they were read.
  std::vector<FileHash> UserFiles;
  Strings LibraryFiles;
  Strings Warnings;
  /// Whether the errors kept device code from the checks.
  bool LostDeviceCode = false;
  /// Whether parsing gave up or lacked a header, so that no edit can be judged.
  bool WasCutShort = false;
  /// The CPU time from the end of parsing on.
  double CheckSeconds = 0;

  template <class F> void fields(F &Visit) {
    Visit(Findings, Errors, ExplainedErrors, Sites, Calls, Meant, Inventory,
          UserFiles, LibraryFiles, Warnings, LostDeviceCode, WasCutShort,
          CheckSeconds);
  }

  static Analysis failed(const std::string &File, const Twine &Why) {
    Analysis Result;
    Result.Errors.emplace_back().Main = {Why.str(), File, 0, 0, 0, true};
    Result.WasCutShort = Result.LostDeviceCode = true;
    return Result;
  }
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_ANALYSIS_H
