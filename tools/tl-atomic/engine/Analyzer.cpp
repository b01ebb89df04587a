//===- Analyzer.cpp - Analyses units in parallel --------------------------===//

#include "engine/Analyzer.h"
#include "support/Console.h"
#include "support/Files.h"
#include "support/Wire.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/Support/Path.h"

namespace tl_atomic::command {

/// A name for each start of the job's library prefix, and last for its own.
static std::vector<size_t> prefixNames(const Job &Task) {
  std::vector<size_t> Names{
      llvm::hash_combine_range(passFlags(*Task.Source, Task.Which))};
  for (const PrefixStep &Step : Task.Surveyed->Prefix)
    Names.push_back(llvm::hash_combine(Names.back(), Step.Text));
  Names.push_back(llvm::hash_combine(
      Names.back(), llvm::sys::path::parent_path(Task.Source->File),
      prefixHeader(Task.Surveyed->OwnPrefix)));
  return Names;
}

void Analyzer::planCaching(llvm::MutableArrayRef<Job> Jobs, size_t UnitCount) {
  // Someone who lints a few files will lint them again. A large project would
  // only fill the cache with prefixes that cost more to build than they save.
  constexpr size_t FewUnits = 4;
  const unsigned MinUses =
      UnitCount <= FewUnits && !Settings.IsPartOfBuild ? 1 : 3;
  std::map<size_t, unsigned> Uses;
  for (const Job &Task : Jobs)
    for (const size_t Name : prefixNames(Task))
      Uses[Name] = Settings.IsPartOfBuild
                       ? countUse(Settings.Cache, Name, MinUses)
                       : Uses[Name] + 1;
  for (Job &Task : Jobs) {
    if (Task.Source->IsHostOnly)
      continue;
    const std::vector<size_t> Names = prefixNames(Task);
    for (const auto [Steps, Name] : llvm::enumerate(llvm::drop_end(Names)))
      if (Uses[Name] >= MinUses)
        Task.CachedSteps = Steps;
    const std::set<std::string> &Files = Task.Surveyed->UserFiles;
    Task.CachesOwnPrefix =
        Uses[Names.back()] >= MinUses && Files.size() > 1 &&
        !Task.Surveyed->OwnPrefix.empty() &&
        llvm::none_of(Texts.edited(), [&](const auto &Edited) {
          return Files.count(Edited.first);
        });
  }
}

std::vector<Analysis> Analyzer::run(llvm::MutableArrayRef<Job> Jobs) {
  std::vector<Analysis> Parts(Jobs.size());
  size_t Finished = 0;
  const auto ShowProgress = [&] {
    showProgress("tl-atomic: analysing [" + Twine(Finished) + "/" +
                 Twine(Jobs.size()) + "]");
  };
  ShowProgress();
  auto Again = llvm::to_vector(llvm::seq(Jobs.size()));
  while (!Again.empty()) {
    const auto Round = std::exchange(Again, {});
    const auto Work = [&](size_t Index) {
      Attempt Made = Jobs[Round[Index]].attempt(Settings.Cache, Texts);
      if (!Settings.ListLibraryFiles)
        Made.Result.LibraryFiles.clear();
      return encode(std::move(Made));
    };
    const auto Done = [&](size_t Index, Expected<std::string> Bytes) {
      Job &Task = Jobs[Round[Index]];
      Analysis &Part = Parts[Round[Index]];
      const std::string &File = Task.Source->RealFile;
      if (!Bytes)
        Part = Analysis::failed(File, toString(Bytes.takeError()));
      else if (std::optional<Attempt> Made = decode<Attempt>(*Bytes); !Made)
        Part = Analysis::failed(File, "the analysis crashed");
      else if (Task.improve(*Made))
        return Again.push_back(Round[Index]);
      else
        Part = std::move(Made->Result);
      ++Finished;
      ShowProgress();
    };
    runInWorkers(Round.size(), Settings.Workers, Work, Done);
  }
  showProgress("");
  return Parts;
}

static void absorb(Analysis &Whole, Analysis Part, Pass Which) {
  for (auto *List : {&Part.Findings, &Part.Errors})
    for (Finding &Each : *List)
      Each.Passes = {Which ? Which->name() : "host"};
  for (ListedSite &Each : Part.Inventory)
    Each.Passes = {Which ? Which->name() : "host"};
  const auto Take = [&](auto Analysis::*List) {
    llvm::move(Part.*List, std::back_inserter(Whole.*List));
  };
  Take(&Analysis::Findings);
  Take(&Analysis::Errors);
  Take(&Analysis::ExplainedErrors);
  Take(&Analysis::Sites);
  Take(&Analysis::Calls);
  Take(&Analysis::Inventory);
  llvm::append_range(Whole.Meant.All, Part.Meant.All);
  llvm::append_range(Whole.Meant.Kept, Part.Meant.Kept);
  llvm::append_range(Whole.Meant.Faulty, Part.Meant.Faulty);
  Take(&Analysis::UserFiles);
  Take(&Analysis::LibraryFiles);
  Whole.LostDeviceCode |= Part.LostDeviceCode;
  Whole.CheckSeconds += Part.CheckSeconds;
  Whole.WasCutShort |= Part.WasCutShort;
  for (const std::string &Warning : Part.Warnings)
    printWarning(Warning);
}

std::vector<Analysis> Analyzer::analyze(ArrayRef<const Unit *> Units,
                                        ArrayRef<CallDemands> Demands) {
  std::vector<Analysis> Results(Units.size());
  std::vector<Job> Jobs;
  std::vector<size_t> Owners;
  for (const auto [Index, Source] : llvm::enumerate(Units)) {
    if (Error Problem = readFile(Source->File).takeError()) {
      Results[Index] = Analysis::failed({}, toString(std::move(Problem)));
      continue;
    }
    Job Task;
    Task.Source = Source;
    Task.Surveyed = &Surveys.survey(*Source);
    Task.Demands = Demands;
    Task.WantsMeanings = Settings.HashMeanings;
    Task.WantsInventory = Settings.TakeInventory;
    if (!Source->IsHostOnly)
      for (const Target Each : Source->Targets)
        Jobs.emplace_back(Task).Which = Each;
    if (Source->IsHostOnly || Task.Surveyed->NeedsHostPass)
      Jobs.push_back(Task);
    Owners.resize(Jobs.size(), Index);
  }
  if (!Settings.Cache.Folder.empty())
    planCaching(Jobs, Units.size());
  std::vector<Analysis> Parts = run(Jobs);
  for (auto [Task, Part, Owner] : llvm::zip_equal(Jobs, Parts, Owners))
    absorb(Results[Owner], std::move(Part), Task.Which);
  return Results;
}

void Analyzer::reconcile(ArrayRef<const Unit *> Units,
                         llvm::MutableArrayRef<Analysis> Results) {
  std::map<Place, uint8_t> Merged;
  for (const Analysis &Result : Results)
    for (const CallDemands &Each : Result.Calls)
      Merged[Each.At] |= Each.Demands;
  std::vector<CallDemands> Unmet;
  std::vector<const Unit *> Stale;
  std::vector<Analysis *> Slots;
  for (auto [Source, Result] : llvm::zip_equal(Units, Results)) {
    if (llvm::none_of(Result.Calls, [&](const CallDemands &Each) {
          return Each.HasFix && Merged[Each.At] != Each.Demands;
        }))
      continue;
    for (const CallDemands &Each : Result.Calls)
      if (Each.HasFix)
        Unmet.push_back({Each.At, Merged[Each.At]});
    Stale.push_back(Source);
    Slots.push_back(&Result);
  }
  std::vector<Analysis> Again = analyze(Stale, Unmet);
  for (auto [Slot, Result] : llvm::zip_equal(Slots, Again))
    *Slot = std::move(Result);
}

} // namespace tl_atomic::command
