//===- Target.cpp - GPU architectures by name -----------------------------===//

#include "project/Target.h"
#include "support/Files.h"
#include "support/Process.h"
#include "clang/Basic/OffloadArch.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"
#include <map>
#include <set>

namespace tl_atomic::command {

constexpr unsigned FirstFamily = 100;

static bool isKnownToClang(Target Gpu) {
  return clang::IsNVIDIAOffloadArch(clang::StringToOffloadArch(Gpu.name()));
}

Target forClang(Target Gpu) {
  Target Nearest{Gpu.Number, Gpu.Suffix == 'a' ? 'a' : '\0'};
  while (Nearest.Number > FirstFamily && !isKnownToClang(Nearest))
    --Nearest.Number;
  return Nearest;
}

static llvm::SmallVector<StringRef> words(StringRef List) {
  llvm::SmallVector<StringRef> Words;
  llvm::SplitString(List, Words, ",; \t\r\n\"'[]");
  return Words;
}

static std::optional<Target> parseSpelling(StringRef Word) {
  for (const StringRef Tail : {"+ptx", "-real", "-virtual"})
    Word.consume_back(Tail);
  for (const StringRef Head : {"sm", "compute", "lto", "_", "-"})
    Word.consume_front(Head);
  const auto [Major, Minor] = Word.split('.');
  const std::optional<Target> Parsed =
      parseTarget(("sm_" + Major + Minor).str());
  if (!Parsed || (Word.contains('.') && Minor.rtrim("af").size() != 1) ||
      (Parsed->Number < FirstFamily && !isKnownToClang(*Parsed)))
    return std::nullopt;
  return Parsed;
}

/// Every command of a project asks the same, so the answers are kept.
static std::vector<Target> ask(const Strings &Command) {
  static std::map<Strings, std::vector<Target>> Answers;
  const auto [Answer, IsNew] = Answers.try_emplace(Command);
  if (IsNew && !Command.front().empty()) {
    const std::string Output =
        llvm::expectedToOptional(runProgram(Command)).value_or("");
    for (const StringRef Word : words(Output))
      if (const std::optional<Target> Parsed = parseSpelling(Word))
        Answer->second.push_back(*Parsed);
  }
  return Answer->second;
}

static Expected<std::vector<Target>> expand(StringRef Word, StringRef Nvcc) {
  const std::string Name = Word.lower();
  // A toolkit can be newer than Clang.
  if (const std::optional<Target> Parsed = parseSpelling(Name);
      Parsed && (isKnownToClang({Parsed->Number}) ||
                 llvm::is_contained(ask({Nvcc.str(), "--list-gpu-arch"}),
                                    Target{Parsed->Number})))
    return std::vector{*Parsed};
  if (Name == "native")
    return ask(
        {joinPath(llvm::sys::path::parent_path(Nvcc), "__nvcc_device_query")});
  if (Name != "all" && Name != "all-major")
    return failure("unknown architecture '" + Word +
                   "'; expected a name such as sm_80, 90a or 8.6");
  std::vector<Target> All = ask({Nvcc.str(), "--list-gpu-arch"});
  if (All.empty())
    return failure("the architecture '" + Word +
                   "' needs a working nvcc to say what it stands for");
  const unsigned Oldest = llvm::min_element(All)->Number;
  if (Name == "all-major")
    llvm::erase_if(All, [&](Target Each) {
      return Each.Number % 10 != 0 && Each.Number != Oldest;
    });
  return All;
}

Expected<std::vector<Target>> parseTargets(ArrayRef<std::string> Lists,
                                           StringRef Nvcc) {
  std::set<Target> Targets;
  for (const std::string &List : Lists) {
    if (words(List).empty())
      return failure("an empty list of architectures");
    for (const StringRef Word : words(List)) {
      Expected<std::vector<Target>> Some = expand(Word, Nvcc);
      if (!Some)
        return Some.takeError();
      Targets.insert(Some->begin(), Some->end());
    }
  }
  return std::vector(Targets.begin(), Targets.end());
}

} // namespace tl_atomic::command
