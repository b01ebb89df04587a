//===- Outcome.cpp - What the units' results add up to --------------------===//

#include "Outcome.h"
#include "project/Packages.h"
#include "llvm/Support/Regex.h"

namespace tl_atomic::command {

static bool isMissingInclude(const Finding &Problem) {
  return StringRef(Problem.Main.Text).ends_with("' file not found");
}

/// Most other errors of such a unit follow from the missing header.
static void addMissingIncludes(Report &Run, ArrayRef<const Unit *> Units,
                               ArrayRef<Analysis> Results) {
  struct Header {
    std::vector<Finding> Includes;
    std::set<StringRef> Files;
  };
  std::map<StringRef, Header> Missing;
  for (const auto [Source, Result] : llvm::zip_equal(Units, Results))
    for (const Finding &Each : Result.Errors)
      if (isMissingInclude(Each)) {
        Missing[Each.Main.Text].Includes.push_back(Each);
        Missing[Each.Main.Text].Files.insert(Source->RealFile);
      }
  for (const Header &Each : llvm::make_second_range(Missing)) {
    Finding First = mergeFindings(Each.Includes).front();
    const StringRef Installer =
        installerOf(StringRef(First.Main.Text).drop_front().rsplit('\'').first);
    if (!Installer.empty())
      First.Notes.emplace_back().Text =
          ("'" + Installer +
           "' gives it; if it is installed, name its folder with -I")
              .str();
    if (Each.Files.size() > 1)
      First.Main.Text += "; " + counted(Each.Files.size(), "file") + " need it";
    Run.Errors.push_back(std::move(First));
  }
}

static bool isSuppressed(const Place &At, Sources &Texts) {
  static const llvm::Regex Same(R"(NOLINT($|[^(A-Z]|\([^)]*tl-atomic))");
  static const llvm::Regex Next(R"(NOLINTNEXTLINE($|[^(]|\([^)]*tl-atomic))");
  const SourceText &Text = Texts.current(At.File);
  const unsigned Line = Text.position(At.Offset).Line;
  return Same.match(Text.line(Line)) ||
         (Line > 1 && Next.match(Text.line(Line - 1)));
}

static std::vector<Site> unjudgedSites(ArrayRef<Analysis> Results,
                                       Sources &Texts) {
  std::map<Place, std::set<SiteState>> States;
  for (const Analysis &Result : Results)
    for (const Site &Each : Result.Sites)
      States[Each.At].insert(Each.State);
  std::vector<Site> Unjudged;
  for (auto &[At, Seen] : States) {
    // One instantiation is enough, but a loss in any pass counts.
    if (Seen.erase(SiteState::Judged)) {
      Seen.erase(SiteState::NoInstantiation);
      Seen.erase(SiteState::CompilerSpecific);
    }
    if (!Seen.empty() && !isSuppressed(At, Texts))
      Unjudged.push_back({At, *Seen.rbegin()});
  }
  return Unjudged;
}

void summarize(Report &Run, ArrayRef<const Unit *> Units,
               ArrayRef<Analysis> Results,
               const std::set<const Unit *> &Accepted) {
  std::map<StringRef, bool> LacksAtomics;
  for (const auto [Source, Result] : llvm::zip_equal(Units, Results)) {
    const bool IsTolerated = Accepted.count(Source) && !Result.LostDeviceCode;
    if (llvm::none_of(Result.Errors, isMissingInclude))
      llvm::append_range(IsTolerated ? Run.Tolerated : Run.Errors,
                         Result.Errors);
    LacksAtomics.try_emplace(Source->RealFile, true).first->second &=
        Result.Sites.empty() && Result.Findings.empty() &&
        (Result.Errors.empty() || IsTolerated);
    if (!Result.Errors.empty() && !IsTolerated)
      Run.IncompleteFiles.insert(Source->RealFile);
  }
  addMissingIncludes(Run, Units, Results);
  Run.Errors = mergeFindings(Run.Errors);
  Run.Tolerated = mergeFindings(Run.Tolerated);
  Run.Unjudged = unjudgedSites(Results, Run.Texts);
  Run.Files = LacksAtomics.size();
  Run.FilesWithoutAtomics =
      llvm::count(llvm::make_second_range(LacksAtomics), true);
}

} // namespace tl_atomic::command
