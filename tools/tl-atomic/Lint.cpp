//===- Lint.cpp - Analyses, fixes and reports -----------------------------===//

#include "Commands.h"
#include "Outcome.h"
#include "Project.h"
#include "Selection.h"
#include "engine/Arbiter.h"
#include "fix/Diff.h"
#include "fix/Fixer.h"
#include "report/Baseline.h"
#include "report/Inventory.h"
#include "support/Console.h"
#include "support/Files.h"
#include "support/Installation.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"

namespace tl_atomic::command {

namespace {

class Linter {
public:
  explicit Linter(const Options &Given) : Given(Given) {}
  ExitStatus run();
  Advance runInAdvance();

private:
  Error analyze();
  Error select(Project &Files);
  std::vector<Finding> findingsOf(ArrayRef<Analysis> Results);
  bool mayApply(const Finding &Found) const;
  void fix(Project &Files, Analyzer &Engine, std::vector<Analysis> &Results);
  Error writeDepfile(ArrayRef<Analysis> Results);
  void addError(std::string Text) {
    Run.Errors.emplace_back().Main.Text = std::move(Text);
  }

  const Options &Given;
  Sources Texts;
  Surveyor Surveys{Texts};
  Naming Names{Given.Paths};
  Report Run{Texts, Names};
  std::optional<Baseline> Accepted;
  std::vector<const Unit *> Units;
};

} // namespace

Error Linter::select(Project &Files) {
  if (Error Problem = Files.select().moveInto(Units))
    return Problem;
  if (Units.empty())
    return Error::success();
  std::set<std::string> TurnedOff;
  llvm::erase_if(Units, [&](const Unit *Each) {
    if (Each->Config->Checks->empty())
      TurnedOff.emplace(llvm::sys::path::parent_path(Each->File));
    return Each->Config->Checks->empty();
  });
  if (Units.empty() && !Given.Pending.empty())
    return Error::success();
  if (Units.empty())
    return failure("no file was analysed: .clang-tidy turns off every check");
  if (!TurnedOff.empty())
    printNote("a .clang-tidy turns off every check in " +
              listed(Strings(TurnedOff.begin(), TurnedOff.end())));
  keepShard(Units, Given.Shard, Given.ShardCount);
  if (Units.empty())
    return failure("no file was analysed: there are fewer files than shards");
  if (!Given.ChangedSince.empty())
    if (Error Problem = keepChanged(Units, Given.ChangedSince, Surveys))
      return Problem;
  for (const Unit *Each : Units)
    if (Each->TargetIsAssumed)
      printNote("no target given, so " + Each->Targets.front().name() +
                " is assumed; name yours with --arch");
  return Error::success();
}

std::vector<Finding> Linter::findingsOf(ArrayRef<Analysis> Results) {
  std::vector<Finding> All;
  for (const Analysis &Each : Results)
    llvm::append_range(All, Each.Findings);
  All = mergeFindings(All);
  if (Accepted)
    Run.Baselined = Accepted->filter(All, Texts);
  return All;
}

bool Linter::mayApply(const Finding &Found) const {
  return !Given.EditsOnlyNamed ||
         llvm::all_of(Found.Fix, [&](const Edit &Each) {
           return llvm::any_of(Given.Paths, [&](StringRef Path) {
             return isInside(Each.File, realPath(Path));
           });
         });
}

void Linter::fix(Project &Files, Analyzer &Engine,
                 std::vector<Analysis> &Results) {
  std::vector<const Unit *> Others = Files.buildUnits();
  const std::set<const Unit *> Chosen(Units.begin(), Units.end());
  llvm::erase_if(Others, [&](const Unit *Each) { return Chosen.count(Each); });
  llvm::append_range(Others, Files.hostUnits());
  Fixer Fixes(
      Engine, Surveys, Texts,
      [&](ArrayRef<Analysis> Now) {
        std::vector<Finding> All = findingsOf(Now);
        llvm::erase_if(All,
                       [&](const Finding &Each) { return !mayApply(Each); });
        return All;
      },
      Given.UnsafeFixes ? FixSafety::Unsafe : FixSafety::Safe);
  const size_t Before = findingsOf(Results).size();
  Fixes.run(Units, Results, Others);
  if (Given.Fix)
    for (std::string &Problem : Fixes.write(Results))
      addError(std::move(Problem));
  else
    for (const auto &[File, History] : Fixes.edits())
      printDiff(llvm::outs(), StringRef(Names.fromRoot(File)).ltrim('/'),
                Texts.original(File), History.edits());
  // One edit can end several findings, and bring others to light.
  const size_t After = findingsOf(Results).size();
  llvm::append_range(Run.FixedChecks, Fixes.fixedChecks());
  Run.Fixed = std::max(Fixes.fixCount(), Before - std::min(Before, After));
  if (Given.Fix && !Given.Quiet &&
      llvm::any_of(Texts.edited(), [&](const auto &File) {
        constexpr StringRef Header = "<tl_atomic/";
        return File.second.bytes().contains(Header) &&
               !Texts.original(File.first).bytes().contains(Header);
      }))
    printNote("the fixed code needs the runtime; compile it with -I" +
              installation().RuntimeInclude);
}

Error Linter::writeDepfile(ArrayRef<Analysis> Results) {
  std::set<std::string> Read;
  for (const auto [Source, Result] : llvm::zip_equal(Units, Results)) {
    const std::set<std::string> &Own = Surveys.survey(*Source).UserFiles;
    Read.insert(Own.begin(), Own.end());
    Read.insert(Result.LibraryFiles.begin(), Result.LibraryFiles.end());
    for (const FileHash &File : Result.UserFiles)
      Read.insert(File.Path);
    for (const std::string &Folder : ancestors(Source->File))
      if (isFile(joinPath(Folder, ".clang-tidy")))
        Read.insert(joinPath(Folder, ".clang-tidy"));
  }
  if (Accepted)
    Read.insert(absolutePath(Given.Baseline));
  std::string Rule;
  const auto Add = [&](StringRef Path) {
    for (const char C : Path) {
      if (C == ' ' || C == '#' || C == '$')
        Rule += C == '$' ? '$' : '\\';
      Rule += C;
    }
  };
  StringRef Stamp = Given.Depfile;
  Stamp.consume_back(".d");
  Add(Stamp);
  Rule += ':';
  for (const std::string &File : Read) {
    Rule += " \\\n  ";
    Add(realPath(File));
  }
  return writeAtomically(Given.Depfile, Rule + '\n');
}

static void printTime(ArrayRef<Analysis> Results) {
  double Checks = 0;
  for (const Analysis &Each : Results)
    Checks += Each.CheckSeconds;
  printNote(
      llvm::formatv("{0:f2} s of CPU time, of which {1:f2} s in the checks",
                    cpuSeconds(), Checks));
}

Error Linter::analyze() {
  if (Error Problem = verifyInstallation())
    return Problem;
  if (!Given.Baseline.empty())
    if (Error Problem = Baseline::read(Given.Baseline).moveInto(Accepted))
      return Problem;
  if (!Given.WriteBaseline.empty())
    if (Error Problem = Baseline::checkReplaceable(Given.WriteBaseline))
      return Problem;
  Expected<ConfigReader> Configs =
      ConfigReader::create(Given.Checks, Given.Switches);
  if (!Configs)
    return Configs.takeError();
  Project Files(Given, std::move(*Configs), Texts, Surveys);
  if (Error Problem = select(Files))
    return Problem;

  Analyzer Engine(Given.Engine, Texts, Surveys);
  std::vector<Analysis> Results = Engine.analyze(Units);
  auto Unread = Files.selectUnread(Units, Results);
  if (!Unread)
    return Unread.takeError();
  llvm::append_range(Units, *Unread);
  llvm::append_range(Results, Engine.analyze(*Unread));
  Engine.reconcile(Units, Results);
  // A pending compilation is about to show what nvcc accepts.
  const std::set<const Unit *> Valid =
      Given.Pending.empty()
          ? acceptedByNvcc(Units, Results, Texts, Given.Engine.Workers)
          : std::set(Units.begin(), Units.end());
  if (Given.Fix || Given.Diff)
    fix(Files, Engine, Results);
  Run.Findings = findingsOf(Results);
  for (Finding &Each : Run.Findings)
    for (Edit &Change : Each.Fix)
      Change = fitted(Change, Texts.current(Change.File).bytes());
  summarize(Run, Units, Results, Valid);
  if (Given.ShowsTime)
    printTime(Results);
  if (Given.Engine.TakeInventory)
    Run.Inventory = mergeInventory(Results);

  if (!Given.WriteBaseline.empty()) {
    if (!Run.Errors.empty())
      return failure("'" + Given.WriteBaseline +
                     "' was not written, as the analysis is incomplete");
    if (Error Problem =
            Baseline::write(Given.WriteBaseline, Run.Findings, Texts))
      return Problem;
    Run.Baselined = std::exchange(Run.Findings, {}).size();
  }
  if (Given.FailOnUnjudged)
    for (const Site &Each : Run.Unjudged)
      Run.Errors.emplace_back().Main = describe(Each);
  return Given.Depfile.empty() ? Error::success() : writeDepfile(Results);
}

static auto printerOf(Format Output) {
  switch (Output) {
  case Format::Text:
    return printText;
  case Format::Json:
    return printJson;
  case Format::Sarif:
    return printSarif;
  case Format::GitHub:
    return printGitHub;
  case Format::GitLab:
    return printGitLab;
  }
  llvm_unreachable("unknown format");
}

ExitStatus Linter::run() {
  if (Error Problem = analyze())
    addError(toString(std::move(Problem)));
  printerOf(Given.Output)(Given.Diff ? llvm::errs() : llvm::outs(), Run);
  llvm::outs().flush();
  printErrors(llvm::errs(), Run);
  if (!Given.Quiet && (Run.Files > 0 || Run.Errors.empty()))
    printSummary(llvm::errs(), Run, Given.Diff);
  if (!Run.Errors.empty())
    return Incomplete;
  const bool HasPatch = Given.Diff && Run.Fixed > 0;
  return HasPatch || !Run.Findings.empty() ? HasFindings : Clean;
}

Advance Linter::runInAdvance() {
  if (Error Problem = analyze())
    addError(toString(std::move(Problem)));
  Advance Said;
  llvm::raw_string_ostream Findings(Said.Findings), Errors(Said.Errors);
  for (raw_ostream *Stream : {&Findings, &Errors})
    Stream->enable_colors(llvm::errs().colors_enabled());
  if (!Run.Errors.empty()) {
    printErrors(Errors, Run);
    Said.Status = Incomplete;
  }
  if (!Run.Findings.empty()) {
    printerOf(Given.Output)(Findings, Run);
    Said.Status = HasFindings;
  }
  return Said;
}

ExitStatus lint(const Options &Given) { return Linter(Given).run(); }

Advance lintPending(const Options &Given) {
  return Linter(Given).runInAdvance();
}

} // namespace tl_atomic::command
