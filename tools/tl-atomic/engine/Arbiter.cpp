//===- Arbiter.cpp - Asks nvcc about Clang's errors -----------------------===//

#include "engine/Arbiter.h"
#include "project/RealCompiler.h"
#include "support/Files.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Regex.h"

namespace fs = llvm::sys::fs;

namespace tl_atomic::command {

/// Whether \p Output has errors, and all on lines that findings explain.
static bool isExplained(StringRef Output, const Analysis &Result,
                        Sources &Texts) {
  std::set<std::pair<std::string, unsigned>> Known;
  for (const Place &At : Result.ExplainedErrors)
    Known.emplace(At.File, Texts.original(At.File).position(At.Offset).Line);
  const llvm::Regex Message(R"((/.*)\(([0-9]+)\): error)");
  bool HasError = false;
  for (const StringRef Line :
       llvm::split(Output.split("' failed: ").second, '\n')) {
    llvm::SmallVector<StringRef, 3> Parts;
    unsigned Number = 0;
    if (!Message.match(Line, &Parts))
      continue;
    if (!llvm::to_integer(Parts[2], Number) ||
        !Known.count({realPath(Parts[1]), Number}))
      return false;
    HasError = true;
  }
  return HasError && !Output.contains("catastrophic error");
}

static bool isAccepted(const Unit &Source, const Analysis &Result,
                       Sources &Texts) {
  Strings Command = Source.NvccCommand;
  markAsRunning(Command.front());
  for (const Target Gpu : Source.Targets) {
    const std::string Name = Gpu.name();
    // Each compilation has the host pass too.
    if (Gpu == Source.Targets.back() ||
        llvm::any_of(Result.Errors, [&](const Finding &Each) {
          return llvm::is_contained(Each.Passes, Name);
        })) {
      const StringRef Number = StringRef(Name).split('_').second;
      Command.push_back(
          ("-gencode=arch=compute_" + Number + ",code=compute_" + Number)
              .str());
    }
  }
  llvm::SmallString<128> Folder;
  if (fs::createUniqueDirectory("tl-atomic", Folder))
    return false;
  const llvm::scope_exit Clean(
      [&] { std::ignore = fs::remove_directories(Folder); });
  llvm::append_values(Command, Source.File, "-o", joinPath(Folder, "unit.o"));
  Error Problem = runProgram(Command, /*Seconds=*/0).takeError();
  return !Problem || isExplained(toString(std::move(Problem)), Result, Texts);
}

std::set<const Unit *> acceptedByNvcc(ArrayRef<const Unit *> Units,
                                      ArrayRef<Analysis> Results,
                                      Sources &Texts,
                                      const WorkerLimits &Limits) {
  std::vector<size_t> Doubtful;
  for (const auto [Index, Source, Result] : llvm::enumerate(Units, Results))
    if (!Result.Errors.empty() && !Result.LostDeviceCode &&
        !Source->NvccCommand.empty())
      Doubtful.push_back(Index);
  std::set<const Unit *> Accepted;
  runInWorkers(
      Doubtful.size(), Limits,
      [&](size_t Task) -> std::string {
        const size_t Index = Doubtful[Task];
        return isAccepted(*Units[Index], Results[Index], Texts) ? "yes" : "no";
      },
      [&](size_t Task, Expected<std::string> Answer) {
        if (llvm::expectedToOptional(std::move(Answer)) == "yes")
          Accepted.insert(Units[Doubtful[Task]]);
      });
  return Accepted;
}

} // namespace tl_atomic::command
