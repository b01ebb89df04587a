//===- Survey.h - What a unit's own code holds, with no parse ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_SURVEY_H
#define TL_ATOMIC_TOOL_ENGINE_SURVEY_H

#include "engine/Outline.h"
#include "engine/Prefix.h"
#include "project/Unit.h"
#include "support/Sources.h"
#include "llvm/ADT/StringMap.h"
#include <set>

namespace tl_atomic::command {

/// Follows every include in users' code, whatever its #if, and none in a
/// library. So it takes a millisecond, and holds for all targets.
struct Survey {
  std::set<std::string> UserFiles; ///< Real paths.
  Strings MissingIncludes;
  bool HasComputedInclude = false;
  /// Whether the unit may include a header of its own that was not found.
  bool NeedsPreprocessor = false;
  bool MentionsAtomics = false;
  bool NeedsHostPass = false;
  /// The library includes that come before any of the user's code.
  std::vector<PrefixStep> Prefix;
};

class Surveyor {
public:
  explicit Surveyor(Sources &Texts) : Texts(Texts) {}

  const Survey &survey(const Unit &Source);
  /// Drops what is known of \p File, whose text has changed.
  void forget(const std::string &File);

private:
  class Walk;

  const Outline &outlineOf(const std::string &File);
  /// The real path of a regular file; empty if there is none.
  const std::string &lookUp(StringRef Path);

  Sources &Texts;
  llvm::StringMap<Outline> Outlines;
  llvm::StringMap<std::string> RealPaths;
  std::map<const Unit *, Survey> Surveys;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_SURVEY_H
