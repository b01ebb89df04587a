//===- HeaderCache.h - Precompiled prefixes on disk -------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_HEADERCACHE_H
#define TL_ATOMIC_TOOL_ENGINE_HEADERCACHE_H

#include "engine/Frontend.h"
#include "llvm/Support/Chrono.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tl_atomic::command {

struct CacheSettings {
  std::string Folder; ///< Empty for no cache.
  uint64_t MaxBytes = 0;
  /// The entries that were used since then are this run's.
  llvm::sys::TimePoint<> Started = std::chrono::system_clock::now();
};

struct CachedPrefix : Manifest {
  /// Empty if the prefix cannot stand in for its headers.
  StringRef Binary;
  uint64_t Hash = 0;
  std::unique_ptr<llvm::MemoryBuffer> Storage;
};

/// Loads the last layer of \p Run, building it if it is missing, stale or
/// corrupt. Of several processes that need it, one builds it.
CachedPrefix obtainPrefix(const CacheSettings &Cache, const Compilation &Run,
                          Strings &Warnings);

/// Counts a use of the prefix \p Name, over all runs and up to \p Limit.
unsigned countUse(const CacheSettings &Cache, size_t Name, unsigned Limit);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_HEADERCACHE_H
