//===- Job.h - One pass over one unit ---------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_JOB_H
#define TL_ATOMIC_TOOL_ENGINE_JOB_H

#include "engine/HeaderCache.h"
#include "engine/Survey.h"

namespace tl_atomic::command {

/// What a worker makes of a job.
struct Attempt {
  Analysis Result;
  /// The repairs that the errors call for.
  std::vector<Repair> Wanted;
  bool UsedLibraries = false;
  bool UsedOwnPrefix = false;

  template <class F> void fields(F &Visit) {
    Visit(Result, Wanted, UsedLibraries, UsedOwnPrefix);
  }
};

/// A job is tried again, in a new process, until nothing would do better.
struct Job {
  const Unit *Source = nullptr;
  const Survey *Surveyed = nullptr;
  Pass Which;
  /// How many steps of the library prefix to take from the cache, if any.
  std::optional<size_t> CachedSteps;
  bool CachesOwnPrefix = false;
  std::vector<Repair> Repairs;
  unsigned RepairRounds = 0;
  ArrayRef<CallDemands> Demands;
  bool WantsMeanings = false;
  bool WantsInventory = false;

  Attempt attempt(const CacheSettings &Cache, const Sources &Texts) const;
  /// Changes the job in the light of \p Last; false if \p Last stands.
  bool improve(const Attempt &Last);
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_JOB_H
