//===- Job.cpp - One pass over one unit -----------------------------------===//

#include "engine/Job.h"
#include "frontend/Library.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"

namespace tl_atomic::command {

/// A repair can bring the next error to light.
constexpr unsigned MaxRepairRounds = 6;

static bool holdsMainFile(const Manifest &Entry, const Unit &Source) {
  return llvm::any_of(Entry.Stamps,
                      [Main = stampOf(Source.File)](const FileHash &File) {
                        return File.Hash == Main;
                      });
}

namespace {

/// Puts what the cache has under a parse.
class Stacker {
public:
  Stacker(const Job &Task, const CacheSettings &Cache, const Sources &Texts)
      : Task(Task), Cache(Cache), Texts(Texts) {
    Run.Source = Task.Source;
    Run.Which = Task.Which;
    Run.Demands = Task.Demands;
    Run.WantsMeanings = Task.WantsMeanings;
    Run.WantsInventory = Task.WantsInventory;
  }
  Attempt run();

private:
  bool push(std::string Path, ArrayRef<PrefixStep> Steps, bool IsOwn);
  bool wantsRepairs() const {
    return Task.RepairRounds < MaxRepairRounds &&
           llvm::any_of(
               Made.Wanted,
               [&](const Repair &Each) {
                 return !llvm::is_contained(Task.Repairs, Each);
               });
  }

  const Job &Task;
  const CacheSettings &Cache;
  const Sources &Texts;
  Compilation Run;
  std::vector<CachedPrefix> Entries;
  std::vector<FileHash> UserFiles;
  Strings Warnings;
  Attempt Made;
};

} // namespace

bool Stacker::push(std::string Path, ArrayRef<PrefixStep> Steps, bool IsOwn) {
  Run.Layers.push_back({std::move(Path), prefixHeader(Steps), {}, 0});
  CachedPrefix Entry = obtainPrefix(Cache, Run, Warnings);
  std::vector<FileHash> Own;
  for (const FileHash &File : Entry.OtherHeaders)
    if (isUserHeader(File.Path, Task.Source->File))
      Own.push_back({realPath(File.Path), File.Hash});
  const bool Fits = (IsOwn || Own.empty()) &&
                    llvm::none_of(Own,
                                  [&](const FileHash &File) {
                                    return Texts.edited().count(File.Path);
                                  }) &&
                    !holdsMainFile(Entry, *Task.Source);
  if (Fits)
    llvm::append_range(Made.Wanted, Entry.Wanted);
  if (!Fits || Entry.Binary.empty()) {
    Run.Layers.pop_back();
    return false;
  }
  Run.Layers.back().Binary = Entry.Binary;
  Run.Layers.back().Hash = Entry.Hash;
  Entries.push_back(std::move(Entry));
  UserFiles = std::move(Own);
  return true;
}

Attempt Stacker::run() {
  llvm::copy_if(Task.Repairs, std::back_inserter(Run.Repairs),
                [](const Repair &Each) { return !Each.IsInUserCode; });
  // The empty prefix, Clang's CUDA headers alone, suits every unit.
  if (const std::optional<size_t> Steps = Task.CachedSteps)
    Made.UsedLibraries =
        push(PrefixPath.str(),
             ArrayRef(Task.Surveyed->Prefix).take_front(*Steps), false) ||
        (*Steps > 0 && !wantsRepairs() && push(PrefixPath.str(), {}, false));
  // Beside the main file, it finds the same headers.
  if (Made.UsedLibraries && Task.CachesOwnPrefix)
    Made.UsedOwnPrefix =
        push(joinPath(llvm::sys::path::parent_path(Task.Source->File),
                      ".tl-atomic-prefix.h"),
             Task.Surveyed->OwnPrefix, true);
  if (wantsRepairs())
    return std::move(Made);

  Run.Repairs = Task.Repairs;
  Analysis &Result = Made.Result = runChecks(Run, Texts, Made.Wanted);
  llvm::append_range(Result.UserFiles, UserFiles);
  for (const CachedPrefix &Entry : Entries)
    for (const FileHash &File : Entry.Stamps)
      if (File.Hash > 1)
        Result.LibraryFiles.push_back(File.Path);
  Result.Warnings = std::move(Warnings);
  return std::move(Made);
}

Attempt Job::attempt(const CacheSettings &Cache, const Sources &Texts) const {
  return Stacker(*this, Cache, Texts).run();
}

/// A header with no include guard is read twice if it is in the prefix.
static bool mayBlameCache(const Analysis &Result) {
  return llvm::any_of(Result.Errors, [&](const Finding &Problem) {
    return (Problem.Main.File.empty() ||
            StringRef(Problem.Main.Text).contains("redefinition")) &&
           llvm::none_of(Result.UserFiles, [&](const FileHash &File) {
             return File.Path == Problem.Main.File;
           });
  });
}

bool Job::improve(const Attempt &Last) {
  const size_t Known = Repairs.size();
  if (RepairRounds < MaxRepairRounds)
    for (const Repair &Each : Last.Wanted)
      if (!llvm::is_contained(Repairs, Each))
        Repairs.push_back(Each);
  const bool HasNewRepairs = Repairs.size() > Known;
  RepairRounds += HasNewRepairs;
  // What an error costs is judged by the tokens, which a prefix does not keep.
  if (HasNewRepairs || (Last.UsedOwnPrefix && !Last.Result.Errors.empty())) {
    CachesOwnPrefix = false;
    return true;
  }
  if (!Last.UsedLibraries || !mayBlameCache(Last.Result))
    return false;
  CachedSteps = CachedSteps > 0U ? std::optional<size_t>(0) : std::nullopt;
  return true;
}

} // namespace tl_atomic::command
