//===- Frontend.h - The runs of Clang that a worker makes -------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_FRONTEND_H
#define TL_ATOMIC_TOOL_ENGINE_FRONTEND_H

#include "engine/Finding.h"
#include "project/Unit.h"
#include "support/Sources.h"

namespace tl_atomic::command {

struct FileHash {
  std::string Path;
  uint64_t Hash = 0;

  template <class F> void fields(F &Visit) { Visit(Path, Hash); }
};

/// The result of one pass, or of all passes over a unit.
struct Analysis {
  std::vector<Finding> Findings;
  /// The errors that no finding explains.
  std::vector<Finding> Errors;
  /// The user's files, as they were read.
  std::vector<FileHash> UserFiles;
  Strings LibraryFiles;
  Strings Warnings;
  bool HasExplainedErrors = false;
  /// Whether parsing gave up, so that even the findings are in doubt.
  bool WasCutShort = false;
  bool WasParsed = false;

  template <class F> void fields(F &Visit) {
    Visit(Findings, Errors, UserFiles, LibraryFiles, Warnings,
          HasExplainedErrors, WasCutShort, WasParsed);
  }

  static Analysis failed(const std::string &File, const Twine &Why);
};

/// A precompiled prefix, and the text that it was made from.
struct LoadedPrefix {
  StringRef Header;
  StringRef Binary;
};

/// Runs the checks on the current text of \p Source.
Analysis runChecks(const Unit &Source, Pass Which, const Sources &Texts,
                   const LoadedPrefix *Prefix);

/// Only finds the files that \p Source includes, and those that are missing.
Analysis preprocess(const Unit &Source, Pass Which, const Sources &Texts);

/// A path's state on disk. It differs after any change, and is 0 for no file.
uint64_t stampOf(const std::string &Path);

struct BuiltPrefix {
  /// Empty if the prefix has errors, or would change the unit's meaning.
  llvm::SmallVector<char, 0> Binary;
  /// Every path that was looked at, found or not, with its stamp.
  std::vector<FileHash> Stamps;
  /// The headers that were not found in a system folder.
  Strings OtherHeaders;
};

BuiltPrefix precompile(const Unit &Source, Pass Which, StringRef Header);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_FRONTEND_H
