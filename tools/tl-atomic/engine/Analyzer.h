//===- Analyzer.h - Analyses units in parallel ------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_ANALYZER_H
#define TL_ATOMIC_TOOL_ENGINE_ANALYZER_H

#include "engine/Job.h"
#include "support/Process.h"

namespace tl_atomic::command {

struct AnalyzerSettings {
  WorkerLimits Workers;
  CacheSettings Cache;
  /// Whether other runs, which share the cache, see the other units.
  bool IsPartOfBuild = false;
  bool ListLibraryFiles = false;
  bool HashMeanings = false;
  bool TakeInventory = false;
};

class Analyzer {
public:
  Analyzer(AnalyzerSettings Settings, Sources &Texts, Surveyor &Surveys)
      : Settings(std::move(Settings)), Texts(Texts), Surveys(Surveys) {}

  /// One result for each unit, over all its passes, on the current text.
  std::vector<Analysis> analyze(ArrayRef<const Unit *> Units,
                                ArrayRef<CallDemands> Demands = {});

  /// Analyses those of \p Units again whose fixes were made without knowing
  /// what another unit or pass needs of the same bytes.
  void reconcile(ArrayRef<const Unit *> Units,
                 llvm::MutableArrayRef<Analysis> Results);

private:
  void planCaching(llvm::MutableArrayRef<Job> Jobs, size_t UnitCount);
  std::vector<Analysis> run(llvm::MutableArrayRef<Job> Jobs);

  AnalyzerSettings Settings;
  Sources &Texts;
  Surveyor &Surveys;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_ANALYZER_H
