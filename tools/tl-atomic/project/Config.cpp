//===- Config.cpp - Reads .clang-tidy files and --checks ------------------===//

#include "project/Config.h"
#include "clang-tidy/GlobList.h"
#include "rules/Catalogue.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/SourceMgr.h"

using clang::tidy::ClangTidyOptions;
using clang::tidy::GlobList;

namespace tl_atomic::command {

static constexpr StringRef CheckPrefix = "tl-atomic-";

static Error unknownCheck(StringRef Name) {
  const auto *Nearest = llvm::min_element(
      allChecks(), [&](const CheckInfo &A, const CheckInfo &B) {
        return A.Name.edit_distance(Name) < B.Name.edit_distance(Name);
      });
  constexpr unsigned MaxTypos = 4;
  return failure("unknown check '" + Name + "'; " +
                 (Nearest->Name.edit_distance(Name) <= MaxTypos
                      ? "did you mean '" + Nearest->Name.str() + "'?"
                      : "see --list-checks"));
}

Expected<StringRef> findCheck(StringRef Name) {
  for (const CheckInfo &Check : allChecks())
    if (Check.Name == Name || Check.Name.substr(CheckPrefix.size()) == Name)
      return Check.Name;
  return unknownCheck(Name);
}

static Strings checksMatching(StringRef Globs) {
  const GlobList List(Globs);
  Strings Names;
  for (const CheckInfo &Check : allChecks())
    if (List.contains(Check.Name))
      Names.push_back(Check.Name.str());
  return Names;
}

static llvm::SmallVector<StringRef> splitGlobs(StringRef Globs) {
  llvm::SmallVector<StringRef> Each;
  llvm::SplitString(Globs, Each, ", \t\r\n");
  return Each;
}

/// \p Checks, a list on the command line, as globs that follow "*".
static Expected<Strings> overridesOf(StringRef Checks) {
  Strings Overrides;
  for (StringRef Glob : splitGlobs(Checks)) {
    const bool Disables = Glob.consume_front("-");
    std::string Full = Glob.str();
    if (checksMatching(Full).empty())
      Full.insert(0, CheckPrefix);
    if (checksMatching(Full).empty())
      return unknownCheck(Glob);
    // A list that starts by naming checks asks for those alone.
    if (Overrides.empty() && !Disables)
      Overrides.emplace_back("-*");
    Overrides.push_back((Disables ? "-" : "") + Full);
  }
  return Overrides;
}

Expected<std::string> expandChecks(StringRef Globs) {
  Expected<Strings> Overrides = overridesOf(Globs);
  if (!Overrides)
    return Overrides.takeError();
  return llvm::join(checksMatching("*," + llvm::join(*Overrides, ",")), ",");
}

Expected<ConfigReader> ConfigReader::create(StringRef Checks,
                                            Settings Switches) {
  ConfigReader Reader;
  Reader.Switches = std::move(Switches);
  if (Error Problem = overridesOf(Checks).moveInto(Reader.Overrides))
    return Problem;
  if (checksMatching("*," + llvm::join(Reader.Overrides, ",")).empty())
    return failure("--checks=" + Checks + " enables no check");
  return Reader;
}

/// clang-tidy's own reader goes on without a file that it cannot parse.
static Expected<ClangTidyOptions> readConfig(StringRef Path) {
  Expected<std::string> Text = readFile(Path);
  if (!Text)
    return Text.takeError();
  // Files that an older --dump-config wrote have a key that is gone.
  static const llvm::Regex Retired("^AnalyzeTemporaryDtors:.*",
                                   llvm::Regex::Newline);
  *Text = Retired.sub("", *Text);
  std::string Why;
  auto Parsed = clang::tidy::parseConfigurationWithDiags(
      {*Text, Path}, [&](const llvm::SMDiagnostic &Problem) {
        if (Why.empty())
          Why = ("line " + Twine(Problem.getLineNo()) + ": " +
                 Problem.getMessage())
                    .str();
      });
  const auto Corrupt = [&](const Twine &Cause) {
    return failure("the configuration '" + Path + "' is corrupt: " + Cause);
  };
  if (!Parsed)
    return Corrupt(Why);
  const std::string Checks = Parsed->Checks.value_or("");
  for (StringRef Glob : splitGlobs(Checks)) {
    Glob.consume_front("-");
    if (Glob.starts_with(CheckPrefix) && checksMatching(Glob).empty())
      return failure("in '" + Path + "': " + toString(unknownCheck(Glob)));
  }
  for (const auto &Filter :
       {Parsed->HeaderFilterRegex, Parsed->ExcludeHeaderFilterRegex})
    if (Filter && !Filter->empty() && !llvm::Regex(*Filter).isValid(Why))
      return Corrupt("'" + *Filter + "': " + Why);
  return *Parsed;
}

static bool enablesOurs(StringRef Checks) {
  return llvm::any_of(splitGlobs(Checks),
                      [](StringRef Glob) { return Glob.starts_with("tl-"); });
}

/// Most projects' lists start with "-*" and were written for other checks.
/// That must not turn this command off, unless the list enables some of ours.
static Strings configuredGlobs(StringRef Checks) {
  const bool Selects = enablesOurs(Checks);
  Strings Kept{"*"};
  for (const StringRef Glob : splitGlobs(Checks))
    if (Selects || Glob != "-*")
      Kept.push_back(Glob.str());
  return Kept;
}

Expected<const ClangTidyOptions *> ConfigReader::optionsFor(StringRef File) {
  const std::string Folder = llvm::sys::path::parent_path(File).str();
  if (const auto Known = ByFolder.find(Folder); Known != ByFolder.end())
    return &Known->second;

  std::vector<ClangTidyOptions> Files;
  for (const std::string &Above : ancestors(Folder)) {
    const std::string Path = joinPath(Above, ".clang-tidy");
    if (!isFile(Path))
      continue;
    Expected<ClangTidyOptions> Read = readConfig(Path);
    if (!Read)
      return Read.takeError();
    Files.push_back(std::move(*Read));
    if (!Files.back().InheritParentConfig.value_or(false))
      break;
  }
  ClangTidyOptions Options;
  unsigned Priority = 0;
  for (const ClangTidyOptions &Each : llvm::reverse(Files))
    Options.mergeWith(Each, ++Priority);

  // Nor must the header filters of other checks hide anything.
  if (Options.Checks && !Options.Checks->empty() &&
      !enablesOurs(*Options.Checks)) {
    Options.HeaderFilterRegex.reset();
    Options.ExcludeHeaderFilterRegex.reset();
  }
  Strings Globs = configuredGlobs(Options.Checks.value_or(""));
  llvm::append_range(Globs, Overrides);
  Options.Checks = llvm::join(checksMatching(llvm::join(Globs, ",")), ",");
  Options.WarningsAsErrors.reset();
  for (const auto &[Name, Value] : Switches)
    Options.CheckOptions[Name] = {Value, Priority + 1};
  if (Options.HeaderFilterRegex.value_or("").empty())
    Options.HeaderFilterRegex = ".*";
  return &(ByFolder[Folder] = std::move(Options));
}

} // namespace tl_atomic::command
