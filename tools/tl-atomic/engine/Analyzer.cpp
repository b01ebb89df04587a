//===- Analyzer.cpp - Analyses units in parallel --------------------------===//

#include "engine/Analyzer.h"
#include "analysis/Library.h"
#include "support/Console.h"
#include "support/Files.h"
#include "support/Wire.h"

namespace tl_atomic::command {

struct Analyzer::Job {
  size_t Index;
  const Unit *Source;
  const Survey *Surveyed;
  Pass Which;
  /// Whether to parse only if preprocessing finds more than the survey did.
  bool Tentative;
  /// How many steps of the prefix to take from the cache, if any.
  std::optional<size_t> CachedSteps = std::nullopt;
};

/// Calls \p Visit with the length and a name of each start of a job's prefix.
static void forEachPrefix(const Strings &Flags, ArrayRef<PrefixStep> Steps,
                          llvm::function_ref<void(size_t, size_t)> Visit) {
  llvm::hash_code Name = llvm::hash_combine_range(Flags);
  Visit(0, Name);
  for (const auto [Index, Step] : llvm::enumerate(Steps)) {
    Name = llvm::hash_combine(Name, Step.Text);
    Visit(Index + 1, Name);
  }
}

std::vector<Analyzer::Job> Analyzer::plan(ArrayRef<const Unit *> Units,
                                          std::vector<Analysis> &Results) {
  std::vector<Job> Jobs;
  size_t ParsedUnits = 0;
  for (const auto [Index, Source] : llvm::enumerate(Units)) {
    const Survey &Surveyed = Surveys.survey(*Source);
    if (Error Problem = readFile(Source->File).takeError()) {
      Results[Index] = Analysis::failed({}, toString(std::move(Problem)));
      continue;
    }
    const bool Tentative =
        !Surveyed.MentionsAtomics && !Source->IsNamed && !Settings.ParseAll;
    if (Tentative && !Surveyed.NeedsPreprocessor)
      continue;
    ParsedUnits += !Tentative;
    for (const Target Each : Source->Targets)
      Jobs.push_back({Index, Source, &Surveyed, Each, Tentative});
    if (Surveyed.NeedsHostPass && (!Tentative || Surveyed.HasComputedInclude))
      Jobs.push_back({Index, Source, &Surveyed, std::nullopt, Tentative});
  }
  if (Settings.Cache.Folder.empty())
    return Jobs;

  // Someone who lints a few files will lint them again. A large project would
  // only fill the cache with prefixes that cost more to build than they save.
  constexpr size_t FewUnits = 4;
  const unsigned MinUses = ParsedUnits <= FewUnits ? 1 : 3;
  std::map<size_t, unsigned> Uses;
  for (const Job &Task : Jobs)
    forEachPrefix(passFlags(*Task.Source, Task.Which), Task.Surveyed->Prefix,
                  [&](size_t, size_t Name) { Uses[Name] += !Task.Tentative; });
  for (Job &Task : Jobs)
    forEachPrefix(passFlags(*Task.Source, Task.Which), Task.Surveyed->Prefix,
                  [&](size_t Steps, size_t Name) {
                    if (Uses[Name] >= MinUses)
                      Task.CachedSteps = Steps;
                  });
  return Jobs;
}

static bool holdsOnlyLibraries(const CachedPrefix &Entry, const Unit &Source) {
  return llvm::none_of(Entry.OtherHeaders,
                       [&](StringRef Header) {
                         return isUserHeader(Header, Source.File);
                       }) &&
         llvm::none_of(Entry.Stamps,
                       [Main = stampOf(Source.File)](const FileHash &File) {
                         return File.Hash == Main;
                       });
}

/// A header with no include guard is read twice if it is in the prefix.
static bool mayBlameCache(const Analysis &Result) {
  return llvm::any_of(Result.Errors, [&](const Finding &Problem) {
    return (Problem.Main.File.empty() ||
            StringRef(Problem.Main.Text).contains("redefinition")) &&
           llvm::none_of(Result.UserFiles, [&](const FileHash &File) {
             return File.Path == Problem.Main.File;
           });
  });
}

Analysis Analyzer::parse(const Job &Task) {
  const Unit &Source = *Task.Source;
  Strings Warnings;
  std::optional<Analysis> Result;
  // The empty prefix, Clang's CUDA headers alone, suits every unit.
  for (std::optional<size_t> Steps = Task.CachedSteps; Steps && !Result;
       Steps = *Steps ? std::optional<size_t>(0) : std::nullopt) {
    const std::string Header =
        prefixHeader(ArrayRef(Task.Surveyed->Prefix).take_front(*Steps));
    const CachedPrefix Entry =
        obtainPrefix(Settings.Cache, Source, Task.Which, Header, Warnings);
    if (Entry.Binary.empty() || !holdsOnlyLibraries(Entry, Source))
      continue;
    const LoadedPrefix Prefix{Header, Entry.Binary};
    Result = runChecks(Source, Task.Which, Texts, &Prefix);
    for (const FileHash &File : Entry.Stamps)
      if (Settings.ListLibraryFiles && isFile(File.Path))
        Result->LibraryFiles.push_back(File.Path);
    if (mayBlameCache(*Result))
      Result.reset();
  }
  if (!Result)
    Result = runChecks(Source, Task.Which, Texts, nullptr);
  Result->Warnings = std::move(Warnings);
  return std::move(*Result);
}

Analysis Analyzer::work(const Job &Task) {
  Analysis Result;
  if (Task.Tentative)
    Result = preprocess(*Task.Source, Task.Which, Texts);
  if (!Task.Tentative ||
      llvm::any_of(Result.UserFiles, [&](const FileHash &File) {
        return outline(Texts.current(File.Path).bytes()).MentionsAtomics;
      }))
    Result = parse(Task);
  if (!Settings.ListLibraryFiles)
    Result.LibraryFiles.clear();
  return Result;
}

static void absorb(Analysis &Whole, Analysis Part, Pass Which) {
  for (auto *List : {&Part.Findings, &Part.Errors})
    for (Finding &Each : *List)
      Each.Passes = {Which ? Which->name() : "host"};
  llvm::move(Part.Findings, std::back_inserter(Whole.Findings));
  llvm::move(Part.Errors, std::back_inserter(Whole.Errors));
  llvm::move(Part.UserFiles, std::back_inserter(Whole.UserFiles));
  llvm::move(Part.LibraryFiles, std::back_inserter(Whole.LibraryFiles));
  Whole.HasExplainedErrors |= Part.HasExplainedErrors;
  Whole.WasCutShort |= Part.WasCutShort;
  Whole.WasParsed |= Part.WasParsed;
  for (const std::string &Warning : Part.Warnings)
    printWarning(Warning);
}

std::vector<Analysis> Analyzer::analyze(ArrayRef<const Unit *> Units) {
  std::vector<Analysis> Results(Units.size());
  const std::vector<Job> Jobs = plan(Units, Results);
  std::vector<Analysis> Parts(Jobs.size());
  size_t Finished = 0;
  const auto ShowProgress = [&] {
    showProgress("tl-atomic: analysing [" + Twine(Finished) + "/" +
                 Twine(Jobs.size()) + "]");
  };
  ShowProgress();
  runInWorkers(
      Jobs.size(), Settings.Workers,
      [&](size_t Index) { return encode(work(Jobs[Index])); },
      [&](size_t Index, Expected<std::string> Bytes) {
        const std::string &File = Jobs[Index].Source->RealFile;
        if (!Bytes)
          Parts[Index] = Analysis::failed(File, toString(Bytes.takeError()));
        else if (std::optional<Analysis> Part = decode<Analysis>(*Bytes))
          Parts[Index] = std::move(*Part);
        else
          Parts[Index] = Analysis::failed(File, "the analysis crashed");
        ++Finished;
        ShowProgress();
      });
  showProgress("");
  for (auto [Task, Part] : llvm::zip_equal(Jobs, Parts))
    absorb(Results[Task.Index], std::move(Part), Task.Which);
  return Results;
}

} // namespace tl_atomic::command
