//===- HeaderCache.cpp - Precompiled prefixes on disk ---------------------===//

// An entry is one file, so that it appears and vanishes in one step: the
// binary, the manifest, the binary's size, and a hash of all that.

#include "engine/HeaderCache.h"
#include "engine/Invocation.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "support/Process.h"
#include "support/Wire.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/CachePruning.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/xxhash.h"
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace fs = llvm::sys::fs;

namespace tl_atomic::command {

/// llvm::pruneCache deletes only files whose names start as these do.
static std::string entryPath(const CacheSettings &Cache,
                             const Compilation &Run) {
  Strings Parts{std::to_string(stampOf(installation().Executable)),
                std::to_string(stampOf(installation().ClangLibrary)),
                invocationIdentity(passFlags(*Run.Source, Run.Which))};
  for (const Layer &Each : Run.Layers)
    llvm::append_values(Parts, Each.Path, Each.Text, encode(Each.Hash));
  for (const Repair &Each : Run.Repairs)
    Parts.push_back(encode(Each.What) + encode(Each.First) + encode(Each.Last));
  const llvm::XXH128_hash_t Key =
      llvm::xxh3_128bits(llvm::arrayRefFromStringRef(encode(Parts)));
  return joinPath(Cache.Folder, "llvmcache-" + llvm::utohexstr(Key.high64) +
                                    llvm::utohexstr(Key.low64));
}

/// The binary can be hundreds of megabytes, so it is not copied.
static llvm::SmallVector<char, 0> pack(BuiltPrefix Built) {
  llvm::SmallVector<char, 0> Bytes = std::move(Built.Binary);
  const uint64_t Size = Bytes.size();
  llvm::append_range(Bytes, encode<Manifest>(Built) + encode(Size));
  llvm::append_range(
      Bytes, encode(llvm::xxh3_64bits(StringRef(Bytes.data(), Bytes.size()))));
  return Bytes;
}

static std::optional<CachedPrefix>
unpack(std::unique_ptr<llvm::MemoryBuffer> Storage) {
  StringRef Bytes = Storage->getBuffer();
  const auto TakeNumber = [&] {
    const StringRef Tail = Bytes.take_back(sizeof(uint64_t));
    Bytes = Bytes.drop_back(Tail.size());
    return decode<uint64_t>(Tail).value_or(0);
  };
  const uint64_t Hash = TakeNumber();
  if (Hash != llvm::xxh3_64bits(Bytes))
    return std::nullopt;
  const uint64_t Size = TakeNumber();
  std::optional<CachedPrefix> Entry = decode<CachedPrefix>(Bytes.substr(Size));
  if (Entry) {
    Entry->Binary = Bytes.take_front(Size);
    Entry->Hash = Hash;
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

/// A run that needs more than the bound keeps what it has. If it went on to
/// evict that, the next run would find nothing.
static bool hasRoom(const CacheSettings &Cache) {
  uint64_t Total = 0, Largest = 0;
  for (const std::string &Path : listFolder(Cache.Folder)) {
    fs::file_status Status;
    if (fs::status(Path, Status) ||
        Status.getLastModificationTime() < Cache.Started)
      continue;
    Total += Status.getSize();
    Largest = std::max(Largest, Status.getSize());
  }
  return Total + Largest <= Cache.MaxBytes;
}

unsigned countUse(const CacheSettings &Cache, size_t Name, unsigned Limit) {
  // The count is the size of a file that is pruned like an entry.
  const std::string Path =
      joinPath(Cache.Folder, "llvmcache-uses-" + llvm::utohexstr(Name));
  uint64_t Count = 0;
  if (fs::file_size(Path, Count))
    std::ignore = fs::create_directories(Cache.Folder);
  if (Count < Limit) {
    std::error_code Failed;
    llvm::raw_fd_ostream Out(Path, Failed, fs::OF_Append);
    if (!Failed)
      Out << '.';
    Out.flush();
    Out.clear_error();
  }
  return Count + 1;
}

CachedPrefix obtainPrefix(const CacheSettings &Cache, const Compilation &Run,
                          Strings &Warnings) {
  const std::string Path = entryPath(Cache, Run);
  if (std::optional<CachedPrefix> Entry = load(Path, Warnings))
    return std::move(*Entry);
  if (!hasRoom(Cache))
    return {};

  const auto Warn = [&](const std::string &Why) {
    Warnings.push_back("cannot write to the cache '" + Cache.Folder +
                       "': " + Why);
  };
  int Lock = -1;
  std::error_code Failed = fs::create_directories(Cache.Folder);
  if (!Failed)
    Failed = fs::openFileForWrite(Path + ".lock", Lock, fs::CD_OpenAlways);
  if (!Failed)
    Failed = fs::lockFile(Lock);
  const llvm::scope_exit Unlock([&] { ::close(Lock); });
  if (Failed) {
    Warn(Failed.message());
    return {};
  }
  if (std::optional<CachedPrefix> Entry = load(Path, Warnings))
    return std::move(*Entry);

  // A process of its own gives the memory back. If it crashes, so will the
  // parse without it, and that is reported.
  runInWorkers(
      1, {},
      [&](size_t) {
        const auto Bytes = pack(precompile(Run));
        const std::error_code Unstored =
            store(Path, StringRef(Bytes.data(), Bytes.size()));
        return Unstored ? Unstored.message() : "";
      },
      [&](size_t, Expected<std::string> Why) {
        if (!Why)
          llvm::consumeError(Why.takeError());
        else if (!Why->empty())
          Warn(*Why);
      });
  CachedPrefix Entry = load(Path, Warnings).value_or(CachedPrefix());
  std::ignore = fs::remove(Path + ".lock");
  llvm::CachePruningPolicy Policy;
  Policy.Interval = std::chrono::seconds(0);
  Policy.MaxSizeBytes = Cache.MaxBytes;
  Policy.MaxSizePercentageOfAvailableSpace = 0;
  llvm::pruneCache(Cache.Folder, Policy);
  return Entry;
}

} // namespace tl_atomic::command
