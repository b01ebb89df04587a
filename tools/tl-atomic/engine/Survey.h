//===- Survey.h - What a unit's own code holds, with no parse ---*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_SURVEY_H
#define TL_ATOMIC_TOOL_ENGINE_SURVEY_H

#include "engine/Includes.h"
#include "engine/Prefix.h"
#include "project/Unit.h"
#include <set>

namespace tl_atomic::command {

/// Follows every include in users' code, whatever its #if, and none in a
/// library. So it takes a millisecond, and holds for all targets.
struct Survey {
  std::set<std::string> UserFiles; ///< Real paths.
  bool HasComputedInclude = false;
  /// Whether the host pass may find what no device pass does.
  bool NeedsHostPass = false;
  /// The library includes that come before any of the user's code.
  std::vector<PrefixStep> Prefix;
  /// All the includes that the main file starts with.
  std::vector<PrefixStep> OwnPrefix;
};

class Surveyor {
public:
  explicit Surveyor(Sources &Texts) : Graph(Texts) {}

  const Survey &survey(const Unit &Source);
  /// Drops what is known of \p File, whose text has changed.
  void forget(const std::string &File);
  IncludeGraph &includes() { return Graph; }

private:
  class Walk;

  IncludeGraph Graph;
  std::map<const Unit *, Survey> Surveys;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_SURVEY_H
