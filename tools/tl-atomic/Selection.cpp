//===- Selection.cpp - Narrows a run to a shard or a change ---------------===//

#include "Selection.h"
#include "support/Files.h"
#include "support/Process.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;

namespace tl_atomic::command {

void keepShard(std::vector<const Unit *> &Units, unsigned Index,
               unsigned Count) {
  std::map<StringRef, size_t> Numbers;
  for (const Unit *Each : Units)
    Numbers.emplace(Each->RealFile, Numbers.size());
  llvm::erase_if(Units, [&](const Unit *Each) {
    return Numbers[Each->RealFile] % Count != Index - 1;
  });
}

static Expected<std::string> gitLine(StringRef Folder, Strings Words) {
  Words.insert(Words.begin(), {"git", "-C", Folder.str()});
  Expected<std::string> Output = runProgram(Words);
  if (Output && StringRef(*Output).ends_with("\n"))
    Output->pop_back();
  return Output;
}

static Expected<std::set<std::string>> changedFiles(StringRef Near,
                                                    StringRef Revision) {
  Expected<std::string> Top = gitLine(".", {"rev-parse", "--show-toplevel"});
  if (!Top) {
    llvm::consumeError(Top.takeError());
    Top = gitLine(Near, {"rev-parse", "--show-toplevel"});
  }
  if (!Top)
    return Top.takeError();
  std::optional<std::string> Base = llvm::expectedToOptional(
      gitLine(*Top, {"rev-parse", "--verify", "--end-of-options",
                     Revision.str() + "^{commit}"}));
  if (!Base)
    return failure("Git does not know that revision; in a shallow clone, fetch "
                   "it first");
  // What only the other branch changed is no part of this one's change.
  Base = llvm::expectedToOptional(gitLine(*Top, {"merge-base", *Base, "HEAD"}))
             .value_or(*Base);

  std::set<std::string> Files;
  for (const Strings &Query :
       {Strings{"diff", "--name-only", "--no-renames", "-z", *Base, "--"},
        Strings{"ls-files", "--others", "--exclude-standard", "-z"}}) {
    Expected<std::string> Names = gitLine(*Top, Query);
    if (!Names)
      return Names.takeError();
    for (const StringRef Name : llvm::split(*Names, '\0'))
      if (!Name.empty())
        Files.insert(realPath(joinPath(*Top, Name)));
  }
  return Files;
}

/// Whether a macro of the unit can make an include of \p File.
static bool mayCompute(StringRef File, const Unit &Source,
                       const Survey &Surveyed, IncludeGraph &Graph) {
  const StringRef Extension = path::extension(File);
  if (Surveyed.HasComputedInclude &&
      (Extension.starts_with(".h") || Extension.starts_with(".in") ||
       Extension == ".cuh"))
    return true;
  const auto Names = [&](StringRef Text) {
    return Text.contains(path::filename(File));
  };
  return llvm::any_of(Source.Flags, Names) ||
         llvm::any_of(Surveyed.UserFiles, [&](const std::string &Own) {
           return llvm::any_of(
               Graph.outlineOf(Own).Directives, [&](const Directive &Line) {
                 return Line.What == Directive::Kind::Macro && Names(Line.Text);
               });
         });
}

static bool isAffected(const Unit &Source, const std::set<std::string> &Changed,
                       Surveyor &Surveys) {
  const Survey &Surveyed = Surveys.survey(Source);
  if (llvm::any_of(Changed, [&](const std::string &File) {
        return Surveyed.UserFiles.count(File) ||
               (path::filename(File) == ".clang-tidy" &&
                isInside(Source.RealFile, path::parent_path(File)));
      }))
    return true;
  if (Changed.empty())
    return false;
  const Reach Read = Surveys.includes().walk(
      Source.File, headerSearch(passFlags(Source, Source.Targets.front())),
      [](const FoundHeader &) { return true; });
  return llvm::any_of(Changed, [&](const std::string &File) {
    // A submodule shows as its folder.
    if (isFolder(File))
      return llvm::any_of(Read.Files.keys(),
                          [&](StringRef Each) { return isInside(Each, File); });
    if (!isFile(File))
      return llvm::any_of(Read.Names.keys(), [&](StringRef Name) {
        return path::filename(Name) == path::filename(File);
      });
    return Read.Files.contains(File) ||
           (Read.HasComputedInclude &&
            mayCompute(File, Source, Surveyed, Surveys.includes()));
  });
}

Error keepChanged(std::vector<const Unit *> &Units, StringRef Revision,
                  Surveyor &Surveys) {
  auto Changed =
      changedFiles(path::parent_path(Units.front()->RealFile), Revision);
  if (!Changed)
    return failure("--changed-since " + Revision + ": " +
                   toString(Changed.takeError()));
  llvm::erase_if(Units, [&](const Unit *Source) {
    return !isAffected(*Source, *Changed, Surveys);
  });
  return Error::success();
}

} // namespace tl_atomic::command
