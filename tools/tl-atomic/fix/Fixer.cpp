//===- Fixer.cpp - Applies fixes until none is left -----------------------===//

#include "fix/Fixer.h"
#include "project/TileLang.h"
#include "support/Console.h"
#include "support/Files.h"
#include "llvm/Support/xxhash.h"

namespace tl_atomic::command {

static bool reads(const Analysis &Result, StringRef File) {
  return llvm::any_of(Result.UserFiles,
                      [&](const FileHash &Each) { return Each.Path == File; });
}

std::vector<Analysis> Fixer::results() const {
  std::vector<Analysis> Results;
  for (const Watched &Each : ArrayRef(Watching).take_front(UnitCount))
    Results.push_back(Each.Now);
  return Results;
}

size_t Fixer::fixCount() const {
  size_t Count = 0;
  for (const auto &File : Fixed)
    Count += File.second.size();
  return Count;
}

std::set<std::string> Fixer::fixedChecks() const {
  std::set<std::string> Checks;
  for (const auto &File : Fixed)
    for (const auto &Each : File.second)
      Checks.insert(Each.first);
  return Checks;
}

bool Fixer::mayEdit(const std::string &File) {
  if (Frozen.count(File) || History.count(File))
    return !Frozen.count(File);
  std::string Why;
  if (isInTileLangCache(File))
    Why = "it is in TileLang's cache, whose binaries are not built from it";
  // A unit that could not be parsed says nothing about an edit to its files.
  for (const Watched &Each : Watching)
    if (Each.Before.WasCutShort &&
        Surveys.survey(*Each.Source).UserFiles.count(File))
      Why = "'" + Each.Source->File + "' could not be analysed";
  if (!Why.empty()) {
    printWarning("not fixing '" + File + "': " + Why);
    Frozen.insert(File);
  }
  return Why.empty();
}

void Fixer::watchIncluders(const EditSet &Round) {
  std::vector<const Unit *> Includers;
  llvm::erase_if(Unwatched, [&](const Unit *Source) {
    const Survey &Surveyed = Surveys.survey(*Source);
    if (llvm::none_of(Round.byFile(), [&](const auto &File) {
          return Surveyed.UserFiles.count(File.first);
        }))
      return false;
    Includers.push_back(Source);
    return true;
  });
  const std::vector<Analysis> Results = Engine.analyze(Includers);
  for (const auto [Source, Result] : llvm::zip_equal(Includers, Results))
    Watching.push_back({Source, Result, Result});
}

void Fixer::reconcile() {
  std::vector<const Unit *> Units;
  std::vector<Analysis> Results;
  for (Watched &Each : Watching) {
    Units.push_back(Each.Source);
    Results.push_back(std::move(Each.Now));
  }
  Engine.reconcile(Units, Results);
  for (auto [Each, Result] : llvm::zip_equal(Watching, Results)) {
    Each.Now = std::move(Result);
    Harms.allowFor(Each.Now);
  }
}

EditSet Fixer::chooseFixes() {
  const auto Offered = [&] {
    std::vector<Finding> All = Select(results());
    llvm::erase_if(All,
                   [&](const Finding &Each) { return Each.Safety < Least; });
    return All;
  };
  EditSet Wanted;
  for (const Finding &Each : Offered())
    Wanted.add(Each.Fix);
  watchIncluders(Wanted);
  reconcile();
  std::vector<Finding> Candidates = Offered();

  std::map<std::string, bool> Editable;
  EditSet Round;
  for (Finding &Each : Candidates) {
    bool Allowed = true;
    for (Edit &Change : Each.Fix) {
      const auto [Known, IsNew] = Editable.try_emplace(Change.File);
      if (IsNew)
        Known->second = mayEdit(Change.File);
      Allowed &= Known->second;
      Change = fitted(Change, Texts.current(Change.File).bytes());
    }
    if (!Allowed || !Round.add(Each.Fix))
      continue;
    Place At{Each.Main.File, Each.Main.Offset};
    if (const auto Edited = History.find(At.File); Edited != History.end())
      At.Offset = Edited->second.originalOffset(At.Offset);
    Fixed[Each.Fix.back().File].emplace(Each.Check, At);
  }
  return Round;
}

Fixer::Files Fixer::apply(const EditSet &Round) {
  Files Changed;
  for (const auto &[File, Edits] : Round.byFile()) {
    History[File].add(Edits);
    Texts.edit(File,
               applyEdits(Texts.original(File).bytes(), History[File].edits()));
    Changed.insert(File);
  }
  return Changed;
}

void Fixer::revert(const std::string &File) {
  Texts.revert(File);
  History.erase(File);
  Fixed.erase(File);
  Frozen.insert(File);
}

void Fixer::reanalyze(const Files &Changed) {
  std::vector<Watched *> Stale;
  std::vector<const Unit *> Units;
  for (const std::string &File : Changed)
    Surveys.forget(File);
  for (Watched &Each : Watching) {
    if (llvm::none_of(
            llvm::concat<FileHash>(Each.Before.UserFiles, Each.Now.UserFiles),
            [&](const FileHash &File) { return Changed.count(File.Path); }))
      continue;
    Stale.push_back(&Each);
    Units.push_back(Each.Source);
  }
  std::vector<Analysis> Results = Engine.analyze(Units);
  for (auto [Each, Result] : llvm::zip_equal(Stale, Results))
    Each->Now = std::move(Result);
}

Fixer::Files Fixer::revertHarmful() {
  Files Reverted;
  for (const Watched &Each : Watching) {
    const std::optional<Remark> Problem = Harms.find(Each.Before, Each.Now);
    // A revert for an earlier unit may have mended this one as well.
    if (!Problem || llvm::any_of(Reverted, [&](StringRef File) {
          return reads(Each.Before, File);
        }))
      continue;
    Files Suspects;
    for (const FileHash &File : Each.Before.UserFiles)
      if (History.count(File.Path))
        Suspects.insert(File.Path);
    if (Suspects.count(Problem->File))
      Suspects = {Problem->File};
    for (const std::string &File : Suspects) {
      printWarning("not fixing '" + File + "': " + Problem->Text +
                   (File == Each.Source->RealFile
                        ? ""
                        : " (for '" + Each.Source->File + "')"));
      revert(File);
      Reverted.insert(File);
    }
  }
  return Reverted;
}

void Fixer::run(ArrayRef<const Unit *> Units, std::vector<Analysis> &Results,
                ArrayRef<const Unit *> Others) {
  for (const auto [Source, Result] : llvm::zip_equal(Units, Results))
    Watching.push_back({Source, Result, Result});
  UnitCount = Units.size();
  Unwatched = Others;

  // Each round peels one layer of nested calls. The limit ends a cycle.
  constexpr unsigned MaxRounds = 100;
  for (unsigned Round = 1;; ++Round) {
    Files Changed = apply(chooseFixes());
    if (Round > MaxRounds)
      for (const std::string &File : Changed) {
        printWarning("not fixing '" + File + "': its fixes do not converge");
        revert(File);
      }
    // An error may pass: it can follow from a call that a later round fixes.
    if (Changed.empty())
      Changed = revertHarmful();
    if (Changed.empty())
      break;
    reanalyze(Changed);
  }
  Results = results();
}

Strings Fixer::write(std::vector<Analysis> &Results) {
  Strings Errors;
  Files Failed;
  std::map<std::string, std::set<uint64_t>> Analyzed;
  for (const Watched &Each : ArrayRef(Watching).take_front(UnitCount))
    for (const FileHash &File : Each.Before.UserFiles)
      Analyzed[File.Path].insert(File.Hash);

  for (const auto &[File, Text] : Texts.edited()) {
    const StringRef Original = Texts.original(File).bytes();
    const std::set<uint64_t> Read{llvm::xxh3_64bits(Original)};
    Error Problem =
        llvm::expectedToOptional(readFile(File)) != Original ||
                Analyzed.try_emplace(File, Read).first->second != Read
            ? failure("not fixing '" + File + "': it changed during the run")
            : writeAtomically(File, Text.bytes());
    if (Problem) {
      Errors.push_back(toString(std::move(Problem)));
      Failed.insert(File);
    }
  }
  for (const std::string &File : Failed)
    revert(File);
  reanalyze(Failed);
  Results = results();
  return Errors;
}

} // namespace tl_atomic::command
