//===- Config.h - Reads .clang-tidy files and --checks ----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_CONFIG_H
#define TL_ATOMIC_TOOL_PROJECT_CONFIG_H

#include "clang-tidy/ClangTidyOptions.h"
#include "support/Basics.h"
#include <map>

namespace tl_atomic::command {

/// The check that \p Name stands for, with or without "tl-atomic-".
Expected<StringRef> findCheck(StringRef Name);

/// The full names of the checks that a list such as "scope,cas-*" selects.
Expected<std::string> expandChecks(StringRef Globs);

class ConfigReader {
public:
  using Settings = std::map<std::string, std::string>;

  /// \p Checks is the value of --checks, and \p Switches are the options that
  /// the command line sets.
  static Expected<ConfigReader> create(StringRef Checks,
                                       Settings Switches = {});

  /// The options for \p File. Their Checks lists the enabled checks by name,
  /// and is empty if there are none.
  Expected<const clang::tidy::ClangTidyOptions *> optionsFor(StringRef File);

private:
  Strings Overrides;
  Settings Switches;
  std::map<std::string, clang::tidy::ClangTidyOptions> ByFolder;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_CONFIG_H
