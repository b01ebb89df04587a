//===- Report.h - The outcome of a run, and its formats ---------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_REPORT_REPORT_H
#define TL_ATOMIC_TOOL_REPORT_REPORT_H

#include "engine/Analysis.h"
#include "support/Sources.h"
#include <set>

namespace tl_atomic::command {

/// How files are named in output.
class Naming {
public:
  /// \p Typed are the paths on the command line.
  explicit Naming(ArrayRef<std::string> Typed);

  /// For people: as it was typed, else from the working directory if below it.
  std::string shown(const std::string &File) const;
  /// For CI systems and Git: from the root if below it, else absolute.
  std::string fromRoot(StringRef File) const;
  /// The top of the Git work tree or, outside one, the working directory.
  const std::string &root() const { return Root; }

private:
  std::string Here;
  std::string Root;
  std::map<std::string, std::string> AsTyped;
};

struct Report {
  Report(Sources &Texts, const Naming &Names) : Texts(Texts), Names(Names) {}

  Sources &Texts;
  const Naming &Names;
  std::vector<Finding> Findings;
  std::vector<Finding> Errors;
  /// The errors of Clang's alone, which cost no device code.
  std::vector<Finding> Tolerated;
  std::vector<Site> Unjudged;
  /// Only if it was asked for.
  std::optional<std::vector<ListedSite>> Inventory;
  /// The units that the errors are of.
  std::set<std::string> IncompleteFiles;
  size_t Files = 0;
  size_t FilesWithoutAtomics = 0;
  size_t Fixed = 0;
  Strings FixedChecks;
  size_t Baselined = 0;

  Position position(const std::string &File, unsigned Offset) const {
    return Texts.current(File).position(Offset);
  }
  /// The same, with the column counted in Unicode code points.
  Position characterPosition(const std::string &File, unsigned Offset) const;
  size_t count(FixSafety Safety) const;
  /// For each finding, a name that outlasts edits to other lines.
  Strings fingerprints() const;
};

/// The line that \p Found is on, without white space.
std::string codeOf(const Finding &Found, Sources &Texts);

/// Why an atomic was not judged, as a word for scripts and as a remark.
StringRef reasonOf(const Site &Unjudged);
Remark describe(const Site &Unjudged);

std::string printable(StringRef Text);

void printText(raw_ostream &Out, const Report &Run);
void printJson(raw_ostream &Out, const Report &Run);
void printSarif(raw_ostream &Out, const Report &Run);
void printGitHub(raw_ostream &Out, const Report &Run);
void printGitLab(raw_ostream &Out, const Report &Run);

/// These two go to standard error, whatever the format.
void printErrors(raw_ostream &Out, const Report &Run);
void printSummary(raw_ostream &Out, const Report &Run, bool IsDryRun);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_REPORT_REPORT_H
