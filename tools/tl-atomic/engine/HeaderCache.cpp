//===- HeaderCache.cpp - Precompiled prefixes on disk ---------------------===//

// An entry is one file, so that it appears and vanishes in one step: the
// binary, the manifest, the binary's size, and a hash of all that.

#include "engine/HeaderCache.h"
#include "engine/Invocation.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "support/Wire.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/SmallVectorMemoryBuffer.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace tl_atomic::command {

/// llvm::pruneCache deletes only files whose names start as these do.
static std::string entryPath(const CacheSettings &Cache, const Unit &Source,
                             Pass Which, StringRef Header) {
  const Strings Parts{std::to_string(stampOf(installation().Executable)),
                      std::to_string(stampOf(installation().ClangLibrary)),
                      invocationIdentity(passFlags(Source, Which)),
                      Source.BuiltByClang ? "clang" : "nvcc", Header.str()};
  const llvm::XXH128_hash_t Key =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(encode(Parts)));
  return joinPath(Cache.Folder, "llvmcache-" + llvm::utohexstr(Key.high64) +
                                    llvm::utohexstr(Key.low64));
}

/// The binary can be hundreds of megabytes, so it is not copied.
static CachedPrefix pack(BuiltPrefix Built) {
  const std::string Manifest =
      encode(CachedPrefix{{}, Built.Stamps, Built.OtherHeaders, {}});
  llvm::SmallVector<char, 0> &Bytes = Built.Binary;
  const uint64_t Size = Bytes.size();
  llvm::append_range(Bytes, Manifest + encode(Size));
  llvm::append_range(
      Bytes, encode(llvm::xxh3_64bits(StringRef(Bytes.data(), Bytes.size()))));
  auto Storage = std::make_unique<llvm::SmallVectorMemoryBuffer>(
      std::move(Bytes), /*RequiresNullTerminator=*/false);
  const StringRef Binary = Storage->getBuffer().take_front(Size);
  return {Binary, std::move(Built.Stamps), std::move(Built.OtherHeaders),
          std::move(Storage)};
}

static std::optional<CachedPrefix>
unpack(std::unique_ptr<llvm::MemoryBuffer> Storage) {
  StringRef Bytes = Storage->getBuffer();
  const auto TakeNumber = [&] {
    const StringRef Tail = Bytes.take_back(sizeof(uint64_t));
    Bytes = Bytes.drop_back(Tail.size());
    return decode<uint64_t>(Tail).value_or(0);
  };
  if (const uint64_t Hash = TakeNumber(); Hash != llvm::xxh3_64bits(Bytes))
    return std::nullopt;
  const uint64_t Size = TakeNumber();
  std::optional<CachedPrefix> Entry = decode<CachedPrefix>(Bytes.substr(Size));
  if (Entry) {
    Entry->Binary = Bytes.take_front(Size);
    Entry->Storage = std::move(Storage);
  }
  return Entry;
}

static std::optional<CachedPrefix> load(const std::string &Path,
                                        Strings &Warnings) {
  auto Storage = llvm::MemoryBuffer::getFile(Path, /*IsText=*/false,
                                             /*RequiresNullTerminator=*/false);
  if (!Storage)
    return std::nullopt;
  std::optional<CachedPrefix> Entry = unpack(std::move(*Storage));
  if (!Entry) {
    Warnings.push_back("the cache entry '" + Path +
                       "' was corrupt, and is rebuilt");
    return std::nullopt;
  }
  if (llvm::any_of(Entry->Stamps, [](const FileHash &File) {
        return stampOf(File.Path) != File.Hash;
      }))
    return std::nullopt;
  // The least recently used entries go first, even where reads leave no trace.
  ::utimensat(AT_FDCWD, Path.c_str(), nullptr, 0);
  return Entry;
}

/// The draft of a killed run is pruned like any entry.
static std::error_code store(const std::string &Path, StringRef Bytes) {
  const std::string Draft = Path + "." + std::to_string(::getpid());
  std::error_code Failed;
  llvm::raw_fd_ostream Out(Draft, Failed);
  if (Failed)
    return Failed;
  Out << Bytes;
  Out.close();
  Failed = Out.error();
  Out.clear_error();
  // The rename fails if another run has pruned the draft, which is its right.
  if (Failed || fs::rename(Draft, Path))
    std::ignore = fs::remove(Draft);
  return Failed;
}

CachedPrefix obtainPrefix(const CacheSettings &Cache, const Unit &Source,
                          Pass Which, StringRef Header, Strings &Warnings) {
  const std::string Path = entryPath(Cache, Source, Which, Header);
  if (std::optional<CachedPrefix> Entry = load(Path, Warnings))
    return std::move(*Entry);

  const auto Warn = [&](std::error_code Failed) {
    Warnings.push_back("cannot write to the cache '" + Cache.Folder +
                       "': " + Failed.message());
  };
  int Lock = -1;
  std::error_code Failed = fs::create_directories(Cache.Folder);
  if (!Failed)
    Failed = fs::openFileForWrite(Path + ".lock", Lock, fs::CD_OpenAlways);
  if (!Failed)
    Failed = fs::lockFile(Lock);
  const llvm::scope_exit Unlock([&] { ::close(Lock); });
  if (Failed) {
    Warn(Failed);
    return {};
  }
  if (std::optional<CachedPrefix> Entry = load(Path, Warnings))
    return std::move(*Entry);

  CachedPrefix Entry = pack(precompile(Source, Which, Header));
  if (const std::error_code Unstored = store(Path, Entry.Storage->getBuffer()))
    Warn(Unstored);
  std::ignore = fs::remove(Path + ".lock");
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.MaxSizeBytes = Cache.MaxBytes;
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  llvm::pruneCache(Cache.Folder, Policy);
  return Entry;
}

} // namespace tl_atomic::command
