//===- Export.cpp - Writes a database for stock Clang tools ---------------===//

#include "Commands.h"
#include "Project.h"
#include "support/Console.h"
#include "support/Installation.h"
#include "support/Json.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"

namespace json = llvm::json;

namespace tl_atomic::command {

static json::Object entry(StringRef Folder, StringRef File,
                          const Strings &Command) {
  json::Array Words;
  for (const std::string &Word : Command)
    Words.push_back(asUtf8(Word));
  return json::Object{{"directory", asUtf8(Folder)},
                      {"file", asUtf8(File)},
                      {"arguments", std::move(Words)}};
}

Error exportCommands(const Options &Given) {
  if (Error Problem = verifyInstallation())
    return Problem;
  Expected<ConfigReader> Configs = ConfigReader::create(Given.Checks);
  if (!Configs)
    return Configs.takeError();
  Sources Texts;
  Surveyor Surveys(Texts);
  Project Files(Given, std::move(*Configs), Texts, Surveys);
  Expected<std::vector<const Unit *>> Units = Files.select();
  if (!Units)
    return Units.takeError();
  const std::string Path =
      joinPath(Given.ExportFolder, "compile_commands.json");
  if (realPath(Path) == realPath(Files.databasePath()))
    return failure("exporting to '" + Path +
                   "' would overwrite the build's own database");

  // clang-tidy runs every command that a file has, and clangd the first.
  json::Array Entries;
  for (const Unit *Source : *Units) {
    std::vector<Pass> Passes(Source->Targets.begin(), Source->Targets.end());
    if (Surveys.survey(*Source).NeedsHostPass)
      Passes.emplace_back();
    for (const Pass Which : Passes) {
      Strings Command{"clang++"};
      llvm::append_range(Command, passFlags(*Source, Which));
      llvm::append_values(Command, "-c", Source->File);
      Entries.push_back(entry(llvm::sys::path::parent_path(Source->File),
                              Source->File, Command));
    }
  }
  for (const DatabaseEntry *Other : Files.otherCommands())
    Entries.push_back(entry(Other->Folder, Other->File, Other->Command));

  if (const auto Failed = llvm::sys::fs::create_directories(Given.ExportFolder))
    return failure("cannot create '" + Given.ExportFolder +
                   "': " + Failed.message());
  const size_t Count = Entries.size();
  if (Error Problem = writeAtomically(Path, prettyJson(std::move(Entries))))
    return Problem;
  if (!Given.Quiet)
    llvm::errs() << "tl-atomic: wrote " << counted(Count, "command") << " to '"
                 << Path << "'\n";
  return Error::success();
}

} // namespace tl_atomic::command
