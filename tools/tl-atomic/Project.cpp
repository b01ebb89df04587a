//===- Project.cpp - The units that the command line stands for -----------===//

#include "Project.h"
#include "analysis/Library.h"
#include "project/TileLang.h"
#include "support/Console.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace tl_atomic::command {

static bool isHeader(StringRef File) {
  return llvm::is_contained({".cuh", ".h", ".hh", ".hpp", ".hxx", ".inl"},
                            path::extension(File));
}

/// Adds the .cu and .cuh files below \p Folder that are the project's own.
static Error scan(StringRef Folder, StringRef Top, Strings &Files) {
  if (std::error_code Failed;
      llvm::sys::fs::directory_iterator(Folder, Failed), Failed)
    return failure("cannot read '" + Folder + "': " + Failed.message());
  for (const std::string &Path : listFolder(Folder)) {
    const StringRef Name = path::filename(Path);
    if (Name.starts_with(".") || Name == "CMakeFiles" ||
        isVendoredPath(relativePath(Path, Top)))
      continue;
    if (isFolder(Path) && !llvm::sys::fs::is_symlink_file(Path)) {
      if (Error Problem = scan(Path, Top, Files))
        return Problem;
    } else if ((Name.ends_with(".cu") || Name.ends_with(".cuh")) &&
               // Despite its name, TileLang's launcher is not CUDA.
               !(Name == "host_kernel.cu" && isInTileLangCache(Path))) {
      Files.push_back(Path);
    }
  }
  return Error::success();
}

Error Project::openDatabase() {
  std::string Path = Given.Database;
  if (Path.empty() && !Given.HasCompilerFlags) {
    const std::string First =
        absolutePath(Given.Paths.empty() ? "." : Given.Paths.front());
    Path = discoverDatabase(isFolder(First) ? First : path::parent_path(First));
  }
  if (Path.empty())
    return Given.Paths.empty()
               ? failure("nothing to analyse; name files or folders, or a "
                         "build with -p (see --help)")
               : Error::success();
  if (Error Problem = loadDatabase(Path).moveInto(Build))
    return Problem;
  for (const DatabaseEntry &Entry : Build.Entries)
    RealFiles.push_back(realPath(Entry.File));
  return Error::success();
}

Unit *Project::intern(const Unit &New) {
  auto Key = std::tuple(New.RealFile, New.Flags, New.Targets);
  Unit &Kept = Units.try_emplace(std::move(Key), New).first->second;
  Kept.IsDeviceOnly &= New.IsDeviceOnly;
  return &Kept;
}

/// Null for an entry that is not CUDA, or is stale.
Expected<Unit *> Project::unitOf(const DatabaseEntry &Entry) {
  if (const auto Known = EntryUnits.find(&Entry); Known != EntryUnits.end())
    return Known->second;
  if (!llvm::sys::fs::exists(Entry.File)) {
    if (path::extension(Entry.File) == ".cu")
      printWarning("skipping '" + Entry.File + "', which is in '" + Build.Path +
                   "' but does not exist");
    return EntryUnits[&Entry] = nullptr;
  }
  const auto InEntry = [&](Error Problem) {
    return failure(toString(std::move(Problem)) + " (for '" + Entry.File +
                   "' in '" + Build.Path + "')");
  };
  auto Command = readCommand(Entry.Command, Entry.File, Entry.Folder);
  if (!Command)
    return InEntry(Command.takeError());
  if (!*Command)
    return EntryUnits[&Entry] = nullptr;
  Expected<Unit> New = Factory.create(Entry.File, **Command, Entry.Folder);
  if (!New)
    return InEntry(New.takeError());
  return EntryUnits[&Entry] = intern(*New);
}

std::vector<const Unit *> Project::buildUnits() {
  std::vector<const Unit *> All;
  std::set<const Unit *> Seen{nullptr};
  for (const DatabaseEntry &Entry : Build.Entries)
    if (const auto Found = llvm::expectedToOptional(unitOf(Entry));
        Found && Seen.insert(*Found).second)
      All.push_back(*Found);
  return All;
}

std::vector<const DatabaseEntry *> Project::otherCommands() {
  std::vector<const DatabaseEntry *> Others;
  for (const DatabaseEntry &Entry : Build.Entries)
    if (isFile(Entry.File) && path::extension(Entry.File) != ".cu" &&
        path::extension(Entry.File).starts_with(".c") &&
        llvm::expectedToOptional(unitOf(Entry)) == nullptr)
      Others.push_back(&Entry);
  return Others;
}

Expected<bool> Project::addFromBuild(llvm::function_ref<bool(StringRef)> Wanted,
                                     bool IsNamed) {
  bool Added = false;
  for (const auto [Entry, Real] : llvm::zip_equal(Build.Entries, RealFiles)) {
    if (!Wanted(Real))
      continue;
    Expected<Unit *> Found = unitOf(Entry);
    if (!Found)
      return Found.takeError();
    if (!*Found)
      continue;
    (*Found)->IsNamed |= IsNamed;
    Selected.insert(*Found);
    Added = true;
  }
  return Added;
}

Error Project::addAlone(StringRef File, StringRef Folder) {
  // With -p, a folder stands for what the build compiles of it.
  if (!Folder.empty() && !Given.Database.empty())
    return Error::success();

  // A file that the build does not know is most like its nearest neighbour.
  Flags Command;
  size_t Nearness = 0;
  for (const DatabaseEntry &Entry : Build.Entries) {
    const size_t Shared = std::mismatch(File.begin(), File.end(),
                                        Entry.File.begin(), Entry.File.end())
                              .first -
                          File.begin();
    if (Shared <= Nearness)
      continue;
    const auto Read = llvm::expectedToOptional(
        readCommand(Entry.Command, Entry.File, Entry.Folder));
    if (Read && *Read) {
      Command = **Read;
      Nearness = Shared;
    }
  }
  if (!Folder.empty() && !Given.HasCompilerFlags)
    llvm::append_values(Command.Clang, "-I" + Folder.str(),
                        "-I" + joinPath(Folder, "include"));
  Expected<Unit> New = Factory.create(File, Command, /*Folder=*/{});
  if (!New)
    return New.takeError();
  Unit *Kept = intern(*New);
  Kept->IsNamed |= Folder.empty();
  Selected.insert(Kept);
  return Error::success();
}

Error Project::addPath(StringRef Typed) {
  const std::string Path = absolutePath(Typed);
  const std::string Real = realPath(Path);
  const bool IsNamed = !isFolder(Path);
  if (IsNamed)
    if (Error Problem = readFile(Typed).takeError())
      return Problem;
  Expected<bool> IsBuilt = addFromBuild(
      [&](StringRef File) { return isInside(File, Real); }, IsNamed);
  if (!IsBuilt)
    return IsBuilt.takeError();

  if (IsNamed)
    return *IsBuilt ? Error::success() : addUnbuilt(Path, /*Folder=*/{});

  Strings Files;
  if (Error Problem = scan(Path, Path, Files))
    return Problem;
  std::set<StringRef> Covered;
  for (const Unit *Each : Selected)
    Covered.insert(Each->RealFile);
  for (const std::string &File : Files)
    if (!Covered.count(realPath(File)))
      if (Error Problem = addUnbuilt(File, Path))
        return Problem;
  return Error::success();
}

Error Project::addUnbuilt(StringRef File, StringRef Folder) {
  if (!isHeader(File))
    return addAlone(File, Folder);
  Headers.emplace_back(File, Folder);
  return Error::success();
}

/// A header is best analysed as it is used: it may not stand alone, and its
/// templates have no types until then.
Error Project::addHeaders() {
  if (Headers.empty())
    return Error::success();
  std::map<std::string, std::vector<const Unit *>> Includers;
  std::vector<const Unit *> Known = buildUnits();
  llvm::append_range(Known, Selected);
  for (const Unit *Source : Known)
    for (const std::string &File : Surveys.survey(*Source).UserFiles)
      Includers[File].push_back(Source);
  for (const auto &[Header, Folder] : Headers) {
    const std::vector<const Unit *> &Users = Includers[realPath(Header)];
    Selected.insert(Users.begin(), Users.end());
    if (Users.empty())
      if (Error Problem = addAlone(Header, Folder))
        return Problem;
  }
  return Error::success();
}

Expected<std::vector<const Unit *>> Project::select() {
  if (Error Problem = openDatabase())
    return Problem;
  if (Given.Paths.empty())
    if (Error Problem =
            addFromBuild([](StringRef) { return true; }, /*IsNamed=*/false)
                .takeError())
      return Problem;
  for (const std::string &Path : Given.Paths)
    if (Error Problem = addPath(Path))
      return Problem;
  if (Error Problem = addHeaders())
    return Problem;
  if (Selected.empty())
    return failure(
        "there is no CUDA file to analyse in '" +
        (Given.Paths.empty() ? Build.Path : llvm::join(Given.Paths, "', '")) +
        "'");
  std::vector<const Unit *> Sorted;
  for (const auto &Each : Units)
    if (Selected.count(&Each.second))
      Sorted.push_back(&Each.second);
  return Sorted;
}

} // namespace tl_atomic::command
