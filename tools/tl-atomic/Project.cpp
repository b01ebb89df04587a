//===- Project.cpp - The units that the command line stands for -----------===//

#include "Project.h"
#include "project/Command.h"
#include "project/Scan.h"
#include "project/Torch.h"
#include "support/Console.h"
#include "support/Files.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace tl_atomic::command {

Expected<Database> Project::findDatabase() const {
  if (!Given.Pending.empty())
    return Database{"the compiler's command line", Given.Pending};
  std::string Path = Given.Database;
  if (Path.empty() && !Given.HasCompilerFlags) {
    const std::string First =
        absolutePath(Given.Paths.empty() ? "." : Given.Paths.front());
    Path = discoverDatabase(isFolder(First) ? First : path::parent_path(First));
  }
  if (!Path.empty())
    return loadDatabase(Path);
  if (Given.Paths.empty())
    return failure("nothing to analyse; name files or folders, or a build "
                   "with -p (see --help)");
  return Database();
}

Error Project::openDatabase() {
  if (Error Problem = findDatabase().moveInto(Build))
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
  auto Command = readCommand(Entry.Command, Entry.File, Entry.Folder);
  if (!llvm::sys::fs::exists(Entry.File)) {
    if (const auto Read = llvm::expectedToOptional(std::move(Command));
        isCudaSource(Entry.File) || (Read && *Read))
      printWarning("skipping '" + Entry.File + "', which is in '" + Build.Path +
                   "' but does not exist");
    return EntryUnits[&Entry] = nullptr;
  }
  const auto InEntry = [&](Error Problem) {
    return failure(toString(std::move(Problem)) + " (for '" + Entry.File +
                   "' in '" + Build.Path + "')");
  };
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
    if (isFile(Entry.File) && !isCudaSource(Entry.File) &&
        path::extension(Entry.File).starts_with(".c") &&
        llvm::expectedToOptional(unitOf(Entry)) == nullptr)
      Others.push_back(&Entry);
  return Others;
}

std::vector<const Unit *> Project::hostUnits() {
  std::vector<const Unit *> All;
  for (const DatabaseEntry *Entry : otherCommands())
    if (const auto New = llvm::expectedToOptional(
            Factory.createForHost(Entry->File, Entry->Command, Entry->Folder)))
      All.push_back(intern(*New));
  return All;
}

Expected<bool>
Project::addFromBuild(llvm::function_ref<bool(StringRef)> Wanted) {
  std::map<StringRef, bool> IsCompiled;
  for (const auto [Entry, Real] : llvm::zip_equal(Build.Entries, RealFiles)) {
    if (!Wanted(Real))
      continue;
    Expected<Unit *> Found = unitOf(Entry);
    if (!Found)
      return Found.takeError();
    IsCompiled[Real] |= *Found != nullptr;
    if (*Found)
      Selected.insert(*Found);
  }
  for (const auto &[File, Compiled] : IsCompiled)
    if (!Compiled && isCudaSource(File) && isFile(File))
      printWarning("no command in '" + Build.Path + "' compiles '" + File +
                   "' as CUDA");
  return llvm::is_contained(llvm::make_second_range(IsCompiled), true);
}

bool Project::infersFlags(const Loose &File) const {
  return Build.Path.empty() &&
         (!Given.HasCompilerFlags ||
          (!File.Folder.empty() &&
           llvm::none_of(Given.Build.CompilerFlags, [](StringRef Flag) {
             return Flag.starts_with("-I") || Flag.starts_with("-isystem");
           })));
}

Flags Project::flagsOf(const Loose &File) const {
  // A file that the build does not know is most like its nearest neighbour.
  Flags Command;
  size_t Nearness = 0;
  for (const DatabaseEntry &Entry : Build.Entries) {
    const size_t Shared = std::mismatch(File.File.begin(), File.File.end(),
                                        Entry.File.begin(), Entry.File.end())
                              .first -
                          File.File.begin();
    if (Shared <= Nearness)
      continue;
    const auto Read = llvm::expectedToOptional(
        readCommand(Entry.Command, Entry.File, Entry.Folder));
    if (Read && *Read) {
      Command = **Read;
      Nearness = Shared;
    }
  }
  if (!File.Folder.empty() && !Given.HasCompilerFlags)
    llvm::append_values(Command.Clang, "-I" + File.Folder,
                        "-I" + joinPath(File.Folder, "include"));
  if (infersFlags(File))
    Command.DefaultArchitectures = torchArchitectures();
  return Command;
}

Expected<std::vector<const Unit *>> Project::unitsOf(ArrayRef<Loose> Files) {
  std::vector<Unit> Plain;
  for (const Loose &Each : Files) {
    if (Error Problem = Factory.create(Each.File, flagsOf(Each), /*Folder=*/{})
                            .moveInto(Plain.emplace_back()))
      return Problem;
    if (infersFlags(Each))
      Guesses.learn(Plain.back(), checkoutOf(Each.Folder.empty()
                                                 ? path::parent_path(Each.File)
                                                 : StringRef(Each.Folder)));
  }
  std::vector<const Unit *> Made;
  for (auto [Each, Source] : llvm::zip_equal(Files, Plain)) {
    if (infersFlags(Each)) {
      Flags Command = flagsOf(Each);
      if (Error Problem =
              addFlags(Command, Guesses.flagsFor(Source), {}, Spelling::Nvcc))
        return Problem;
      if (Error Problem =
              Factory.create(Each.File, Command, {}).moveInto(Source))
        return Problem;
    }
    Made.push_back(intern(Source));
  }
  return Made;
}

Error Project::addFolder(const std::string &Folder) {
  Expected<Scan> Found = scanFolder(Folder);
  if (!Found)
    return Found.takeError();
  std::set<StringRef> Covered;
  for (const Unit *Each : Selected)
    Covered.insert(Each->RealFile);
  for (const std::string &File : Found->Files)
    if (!Covered.count(realPath(File)))
      (isHeader(File) ? Headers : LooseSources).push_back({File, Folder, {}});
  if (!Found->Skipped.empty() && Given.Database.empty())
    printNote("leaving out the vendored or linked code in " +
              listed(Found->Skipped) + "; name a folder to analyse it");
  return Error::success();
}

Error Project::addPath(StringRef Typed) {
  const std::string Path = absolutePath(Typed);
  const std::string Real = realPath(Path);
  if (!isFolder(Path))
    if (Error Problem = readFile(Typed).takeError())
      return Problem;
  Expected<bool> IsBuilt =
      addFromBuild([&](StringRef File) { return isInside(File, Real); });
  if (!IsBuilt)
    return IsBuilt.takeError();
  if (isFolder(Path))
    return addFolder(Path);
  if (!*IsBuilt)
    (isHeader(Path) ? Headers : LooseSources).push_back({Path, {}, {}});
  return Error::success();
}

Error Project::addSources() {
  // With -p, a folder stands for what the build compiles of it.
  std::vector<Loose> Unbuilt;
  if (!Given.Database.empty()) {
    const auto IsFound = [](const Loose &Each) { return !Each.Folder.empty(); };
    llvm::copy_if(LooseSources, std::back_inserter(Unbuilt), IsFound);
    llvm::erase_if(LooseSources, IsFound);
  }
  Expected<std::vector<const Unit *>> Made = unitsOf(LooseSources);
  if (!Made)
    return Made.takeError();

  // A source that another one includes is a header in all but name.
  std::set<StringRef> Included;
  if (llvm::any_of(llvm::concat<Loose>(LooseSources, Unbuilt),
                   [](const Loose &Each) { return !Each.Folder.empty(); }))
    for (const Unit *Source : llvm::concat<const Unit *const>(Selected, *Made))
      for (const std::string &File : Surveys.survey(*Source).UserFiles)
        if (File != Source->RealFile)
          Included.insert(File);
  for (const auto [Each, Source] : llvm::zip_equal(LooseSources, *Made)) {
    if (!Each.Folder.empty() && Included.count(Source->RealFile))
      Headers.push_back(Each);
    else
      Selected.insert(Source);
  }
  Strings Lacking;
  for (const Loose &Each : Unbuilt)
    if (!Included.count(realPath(Each.File)))
      Lacking.push_back(Each.File);
  if (!Lacking.empty())
    printWarning("not analysing " + counted(Lacking.size(), "file") +
                 " that '" + Build.Path + "' lacks: " + listed(Lacking));
  return Error::success();
}

/// A commit hook names every header, and one that is plain C++ matters only to
/// the CUDA files that include it.
bool Project::isPlainHeader(const Loose &Header) {
  return Header.Folder.empty() && !Given.HasCompilerFlags &&
         !StringRef(Header.File).ends_with_insensitive(".cuh") &&
         !Surveys.includes().outlineOf(realPath(Header.File)).HasDeviceCode;
}

Expected<std::vector<const Unit *>> Project::possibleIncluders() {
  std::vector<const Unit *> Known = buildUnits();
  llvm::append_range(Known, Selected);
  const auto Plain = llvm::find_if(
      Headers, [&](const Loose &Each) { return isPlainHeader(Each); });
  if (!Build.Path.empty() || Plain == Headers.end())
    return Known;
  const std::string Root = checkoutOf(path::parent_path(Plain->File));
  Expected<Scan> Found = scanFolder(Root);
  if (!Found)
    return Found.takeError();
  std::vector<Loose> Files;
  for (const std::string &File : Found->Files)
    if (isCudaSource(File) && llvm::none_of(Selected, [&](const Unit *Each) {
          return Each->File == File;
        }))
      Files.push_back({File, Root, {}});
  Expected<std::vector<const Unit *>> Made = unitsOf(Files);
  if (Made)
    llvm::append_range(*Made, Known);
  return Made;
}

/// A header is best analysed as it is used: it may not stand alone, and its
/// templates have no types until then.
Error Project::addHeaders() {
  if (Headers.empty())
    return Error::success();
  Expected<std::vector<const Unit *>> Known = possibleIncluders();
  if (!Known)
    return Known.takeError();
  std::map<std::string, std::vector<const Unit *>> Includers;
  for (const Unit *Source : *Known)
    for (const std::string &File : Surveys.survey(*Source).UserFiles)
      Includers[File].push_back(Source);
  std::vector<Loose> Alone;
  for (Loose &Header : Headers) {
    Header.Includers = Includers[realPath(Header.File)];
    Selected.insert(Header.Includers.begin(), Header.Includers.end());
    if (!Header.Includers.empty())
      continue;
    if (isPlainHeader(Header)) {
      HasPlainHeader = true;
      printNote("skipping '" + Header.File +
                "': it has no device code, and no CUDA file includes it");
    } else if (Header.Folder.empty() || Given.Database.empty()) {
      Alone.push_back(Header);
    }
  }
  Expected<std::vector<const Unit *>> Made = unitsOf(Alone);
  if (!Made)
    return Made.takeError();
  Selected.insert(Made->begin(), Made->end());
  return Error::success();
}

Expected<std::vector<const Unit *>> Project::select() {
  if (Error Problem = openDatabase())
    return Problem;
  if (Given.Paths.empty())
    if (Error Problem =
            addFromBuild([](StringRef) { return true; }).takeError())
      return Problem;
  for (const std::string &Path : Given.Paths)
    if (Error Problem = addPath(Path))
      return Problem;
  if (Error Problem = addSources())
    return Problem;
  if (Error Problem = addHeaders())
    return Problem;
  if (Selected.empty() && !HasPlainHeader)
    return failure(
        "there is no CUDA file to analyse in '" +
        (Given.Paths.empty() ? Build.Path : llvm::join(Given.Paths, "', '")) +
        "'");
  if (const std::string Assumed = Guesses.describe(); !Assumed.empty())
    printNote("no build was found, so these are assumed: " + Assumed);
  std::vector<const Unit *> Sorted;
  for (const auto &Each : Units)
    if (Selected.count(&Each.second))
      Sorted.push_back(&Each.second);
  return Sorted;
}

Expected<std::vector<const Unit *>>
Project::selectUnread(ArrayRef<const Unit *> Analyzed,
                      ArrayRef<Analysis> Results) {
  std::set<StringRef> Read;
  std::set<const Unit *> Whole;
  for (const auto [Source, Result] : llvm::zip_equal(Analyzed, Results)) {
    for (const FileHash &File : Result.UserFiles)
      Read.insert(File.Path);
    if (!Result.WasCutShort)
      Whole.insert(Source);
  }
  std::vector<Loose> Alone;
  Strings Unread;
  for (const Loose &Header : Headers) {
    if (Read.count(realPath(Header.File)) || isPlainHeader(Header) ||
        (Header.Includers.empty() && Given.Database.empty()) ||
        !llvm::all_of(Header.Includers,
                      [&](const Unit *Each) { return Whole.count(Each); }))
      continue;
    if (!Header.Folder.empty())
      Unread.push_back(Header.File);
    else if (!Header.Includers.empty())
      Alone.push_back(Header);
  }
  if (!Unread.empty())
    printWarning("not analysing " + counted(Unread.size(), "header") +
                 " that no unit reads: " + listed(Unread));
  return unitsOf(Alone);
}

} // namespace tl_atomic::command
