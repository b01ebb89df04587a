//===- Database.cpp - Reads compilation databases -------------------------===//

// Clang's own reader parses JSON as YAML, rejects keys that it does not know
// and cannot say where a file is corrupt.

#include "project/Database.h"
#include "project/Shell.h"
#include "support/Json.h"
#include "support/Process.h"
#include "llvm/Support/Path.h"

namespace json = llvm::json;
namespace path = llvm::sys::path;

namespace tl_atomic::command {

static constexpr StringRef DatabaseName = "compile_commands.json";

// NOLINTNEXTLINE(misc-use-internal-linkage): llvm::json finds it by its type.
bool fromJSON(const json::Value &Value, DatabaseEntry &Entry, json::Path At) {
  json::ObjectMapper Fields(Value, At);
  std::string Line;
  if (!Fields || !Fields.map("directory", Entry.Folder) ||
      !Fields.map("file", Entry.File) ||
      !Fields.mapOptional("arguments", Entry.Command))
    return false;
  if (!Entry.Command.empty())
    return true;
  if (!Fields.map("command", Line))
    return false;
  Entry.Command = splitCommand(Line);
  return true;
}

static Error addEntries(Database &To, StringRef Path,
                        Expected<std::string> Text) {
  if (!Text)
    return Text.takeError();
  const auto Corrupt = [&](Error Why) {
    return failure("the compilation database '" + Path +
                   "' is corrupt: " + toString(std::move(Why)));
  };
  Expected<json::Value> Value = parseJson(*Text);
  if (!Value)
    return Corrupt(Value.takeError());
  std::vector<DatabaseEntry> Entries;
  json::Path::Root Root("entries");
  if (!fromJSON(*Value, Entries, Root))
    return Corrupt(Root.getError());
  const std::string Home = absolutePath(path::parent_path(Path));
  for (DatabaseEntry &Entry : Entries) {
    // Ninja lists phony steps too.
    if (Entry.Command.empty())
      continue;
    Entry.Folder = absolutePath(Entry.Folder, Home);
    Entry.File = absolutePath(Entry.File, Entry.Folder);
    To.Entries.push_back(std::move(Entry));
  }
  return Error::success();
}

/// setuptools builds an extension in build/temp.PLATFORM.
static Strings ninjaFolders(StringRef Folder) {
  if (isFile(joinPath(Folder, "build.ninja")))
    return {Folder.str()};
  Strings Folders = listFolder(Folder);
  llvm::erase_if(Folders, [](StringRef Each) {
    return !path::filename(Each).starts_with("temp.") ||
           !isFile(joinPath(Each, "build.ninja"));
  });
  return Folders;
}

Expected<Database> loadDatabase(StringRef Path) {
  Database Loaded{isFolder(Path) ? joinPath(Path, DatabaseName) : Path.str(),
                  {}};
  if (!isFolder(Path) || isFile(Loaded.Path)) {
    if (Error Problem =
            addEntries(Loaded, Loaded.Path, readFile(Loaded.Path, MaxDataMiB)))
      return Problem;
    return Loaded;
  }
  const Strings Folders = ninjaFolders(Path);
  if (Folders.empty())
    return failure("there is no " + DatabaseName + " or build.ninja in '" +
                   Path +
                   "'; configure with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON, or "
                   "record the build with Bear");
  for (const std::string &Folder : Folders) {
    Loaded.Path = joinPath(Folder, "build.ninja");
    if (Error Problem =
            addEntries(Loaded, Loaded.Path,
                       runProgram({"ninja", "-C", Folder, "-t", "compdb"})))
      return Problem;
  }
  return Loaded;
}

std::string discoverDatabase(StringRef Folder) {
  for (const std::string &Above : ancestors(Folder))
    for (const std::string &Place : {Above, joinPath(Above, "build")})
      if (isFile(joinPath(Place, DatabaseName)))
        return joinPath(Place, DatabaseName);
  return {};
}

} // namespace tl_atomic::command
