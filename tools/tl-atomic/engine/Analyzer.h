//===- Analyzer.h - Analyses units in parallel ------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_ANALYZER_H
#define TL_ATOMIC_TOOL_ENGINE_ANALYZER_H

#include "engine/HeaderCache.h"
#include "engine/Survey.h"
#include "support/Process.h"

namespace tl_atomic::command {

struct AnalyzerSettings {
  WorkerLimits Workers;
  CacheSettings Cache;
  /// Whether to parse even the units whose own code has no atomic.
  bool ParseAll = false;
  bool ListLibraryFiles = false;
};

class Analyzer {
public:
  Analyzer(AnalyzerSettings Settings, Sources &Texts, Surveyor &Surveys)
      : Settings(std::move(Settings)), Texts(Texts), Surveys(Surveys) {}

  /// One result for each unit, over all its passes, on the current text.
  std::vector<Analysis> analyze(ArrayRef<const Unit *> Units);

private:
  struct Job;

  std::vector<Job> plan(ArrayRef<const Unit *> Units,
                        std::vector<Analysis> &Results);
  Analysis work(const Job &Task);
  Analysis parse(const Job &Task);

  AnalyzerSettings Settings;
  Sources &Texts;
  Surveyor &Surveys;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_ANALYZER_H
