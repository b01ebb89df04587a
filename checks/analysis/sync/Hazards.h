//===- Hazards.h - The synchronisation faults of a unit ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_HAZARDS_H
#define TL_ATOMIC_ANALYSIS_SYNC_HAZARDS_H

#include "analysis/flow/Summaries.h"
#include "analysis/sync/Hazard.h"
#include "llvm/ADT/StringMap.h"

namespace tl_atomic {

struct SyncOptions {
  bool WantsStrict = false;
  /// By the kernels' names, the launches that the unit does not show.
  llvm::StringMap<Launch> Launches;
};

/// Runs each of the user's kernels, and each function that no kernel calls.
class Hazards {
public:
  Hazards(Summaries &Store, const SyncOptions &Options);

  llvm::ArrayRef<Hazard> all() const { return All; }
  /// The kernels that are too large to be run.
  llvm::ArrayRef<const clang::FunctionDecl *> refused() const {
    return Refused;
  }

private:
  std::vector<Hazard> All;
  /// Those that the hazards point into.
  std::vector<std::shared_ptr<const EventGraph>> Graphs;
  std::vector<const clang::FunctionDecl *> Refused;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_HAZARDS_H
