//===- HeaderCache.h - Precompiled prefixes on disk -------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_HEADERCACHE_H
#define TL_ATOMIC_TOOL_ENGINE_HEADERCACHE_H

#include "engine/Frontend.h"
#include "llvm/Support/MemoryBuffer.h"

namespace tl_atomic::command {

struct CacheSettings {
  std::string Folder; ///< Empty for no cache.
  uint64_t MaxBytes = 0;
};

struct CachedPrefix {
  /// Empty if the prefix cannot stand in for its headers.
  StringRef Binary;
  std::vector<FileHash> Stamps;
  Strings OtherHeaders;
  std::unique_ptr<llvm::MemoryBuffer> Storage;

  template <class F> void fields(F &Visit) { Visit(Stamps, OtherHeaders); }
};

/// Loads \p Header as precompiled for this pass, building it if it is missing,
/// stale or corrupt. Of several processes that need it, one builds it.
CachedPrefix obtainPrefix(const CacheSettings &Cache, const Unit &Source,
                          Pass Which, StringRef Header, Strings &Warnings);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_HEADERCACHE_H
