//===- Fixer.h - Applies fixes until none is left ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_FIX_FIXER_H
#define TL_ATOMIC_TOOL_FIX_FIXER_H

#include "engine/Analyzer.h"
#include "fix/EditSet.h"
#include "fix/Harm.h"
#include <functional>

namespace tl_atomic::command {

/// Edits in memory, and analyses each result. Nothing is written before every
/// unit that reads an edited file has been seen to parse as well as it did,
/// and to mean the same wherever it had no finding.
class Fixer {
public:
  /// Merges the units' findings, and drops those that are not to be reported.
  using Selector = std::function<std::vector<Finding>(ArrayRef<Analysis>)>;

  Fixer(Analyzer &Engine, Surveyor &Surveys, Sources &Texts, Selector Select,
        FixSafety Least)
      : Engine(Engine), Surveys(Surveys), Texts(Texts),
        Select(std::move(Select)), Least(Least) {}

  /// Takes and updates the \p Results of \p Units. \p Others are the project's
  /// remaining units: they are not fixed, but a fix must not break them.
  void run(ArrayRef<const Unit *> Units, std::vector<Analysis> &Results,
           ArrayRef<const Unit *> Others);

  /// Writes the edited files, and updates \p Results for any that it cannot.
  /// Returns the errors.
  Strings write(std::vector<Analysis> &Results);

  const std::map<std::string, EditHistory> &edits() const { return History; }
  /// A finding that takes several rounds counts once.
  size_t fixCount() const;
  std::set<std::string> fixedChecks() const;

private:
  using Files = std::set<std::string>;
  struct Watched {
    const Unit *Source;
    Analysis Before;
    Analysis Now;
  };

  bool mayEdit(const std::string &File);
  EditSet chooseFixes();
  void watchIncluders(const EditSet &Round);
  void reconcile();
  Files apply(const EditSet &Round);
  void reanalyze(const Files &Changed);
  Files revertHarmful();
  void revert(const std::string &File);
  std::vector<Analysis> results() const;

  Analyzer &Engine;
  Surveyor &Surveys;
  Sources &Texts;
  Selector Select;
  FixSafety Least;

  /// The units to fix, then the others that include an edited file.
  std::vector<Watched> Watching;
  size_t UnitCount = 0;
  std::vector<const Unit *> Unwatched;
  std::map<std::string, EditHistory> History;
  /// For each edited file, the findings by check and original place.
  std::map<std::string, std::set<std::pair<std::string, Place>>> Fixed;
  /// Files that are left as they are.
  Files Frozen;
  HarmFinder Harms;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_FIX_FIXER_H
