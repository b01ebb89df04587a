//===- Options.h - The command line -----------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_OPTIONS_H
#define TL_ATOMIC_TOOL_OPTIONS_H

#include "engine/Analyzer.h"
#include "project/Database.h"
#include "project/UnitFactory.h"

namespace tl_atomic::command {

enum ExitStatus : std::uint8_t { Clean = 0, HasFindings = 1, Incomplete = 2 };

enum class Format : std::uint8_t { Text, Json, Sarif, GitHub, GitLab };

enum class Action : std::uint8_t {
  Lint,
  ExportCommands,
  Doctor,
  ListChecks,
  Explain,
  PrintIncludeDir,
  PrintCudaHome,
  /// The request, such as --help, is already answered.
  Nothing,
};

struct Options {
  Action What = Action::Lint;
  Strings Paths;
  std::string Database;
  /// The compiler's command that is about to run, in place of a database.
  std::vector<DatabaseEntry> Pending;
  /// Whether "--" was given, which says that there is no database to look for.
  bool HasCompilerFlags = false;
  Overrides Build;
  std::string Checks;
  /// The checks' options that flags set.
  std::map<std::string, std::string> Switches;
  std::string ChangedSince;
  unsigned Shard = 1;
  unsigned ShardCount = 1;

  bool Fix = false;
  bool Diff = false;
  bool UnsafeFixes = false;
  bool EditsOnlyNamed = false;

  Format Output = Format::Text;
  std::optional<bool> Color;
  bool Quiet = false;
  bool ShowsTime = false;
  bool FailOnUnjudged = false;
  std::string Baseline;
  std::string WriteBaseline;
  std::string Depfile;
  std::string ExportFolder;
  std::string ExplainedCheck;

  AnalyzerSettings Engine;
};

Expected<Options> parseOptions(ArrayRef<const char *> Words);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_OPTIONS_H
