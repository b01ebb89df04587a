//===- Finding.cpp - What an analysis reports -----------------------------===//

#include "engine/Finding.h"
#include <map>
#include <set>

namespace tl_atomic::command {

namespace {
/// A message, cut around the words that name its target if it has them.
struct Wording {
  explicit Wording(const Finding &Found) : Before(Found.Main.Text) {
    if (Found.TargetOffset == 0)
      return;
    After = Before.substr(Found.TargetOffset + StringRef("target ").size() +
                          Found.Passes.front().size());
    Before = Before.take_front(Found.TargetOffset);
  }

  StringRef Before;
  StringRef After;
};
} // namespace

static void sortPasses(Strings &Names) {
  llvm::sort(Names, [](StringRef A, StringRef B) {
    return (A == "host") != (B == "host") ? B == "host"
                                          : A.compare_numeric(B) < 0;
  });
  Names.erase(llvm::unique(Names), Names.end());
}

static Finding merge(ArrayRef<const Finding *> Same) {
  // A fix is as safe as the most wary pass or includer takes it to be.
  Finding Merged =
      **llvm::min_element(Same, [](const Finding *A, const Finding *B) {
        return A->Safety < B->Safety;
      });
  const Wording Words(Merged);
  for (const Finding *Each : Same) {
    llvm::append_range(Merged.Passes, Each->Passes);
    llvm::append_range(Merged.Contexts, Each->Contexts);
  }
  sortPasses(Merged.Passes);
  llvm::sort(Merged.Contexts);
  Merged.Contexts.erase(llvm::unique(Merged.Contexts), Merged.Contexts.end());
  if (Merged.TargetOffset != 0 && Merged.Passes.size() > 1) {
    Merged.Main.Text = (Words.Before + "targets " +
                        llvm::join(Merged.Passes, ", ") + Words.After)
                           .str();
    Merged.TargetOffset = 0;
  }
  return Merged;
}

/// Findings in different places, such as the uses of a macro, can share an
/// edit.
static void weakenSharedEdits(llvm::MutableArrayRef<Finding> Findings) {
  std::set<std::vector<Edit>> Unsafe;
  for (const Finding &Each : Findings)
    if (Each.Safety == FixSafety::Unsafe)
      Unsafe.insert(Each.Fix);
  for (Finding &Each : Findings) {
    if (Each.Safety != FixSafety::Safe || !Unsafe.count(Each.Fix))
      continue;
    Each.Safety = FixSafety::Unsafe;
    Each.FixNote = Each.Notes.size();
    Each.Notes.emplace_back(Each.Main).Text =
        "the fix is unsafe: it also changes what other code does";
  }
}

std::vector<Finding> mergeFindings(ArrayRef<Finding> All) {
  std::map<std::tuple<StringRef, unsigned, StringRef, StringRef, StringRef>,
           std::vector<const Finding *>>
      Groups;
  for (const Finding &Each : All) {
    const Wording Words(Each);
    Groups[{Each.Main.File, Each.Main.Offset, Each.Check, Words.Before,
            Words.After}]
        .push_back(&Each);
  }
  std::vector<Finding> Merged;
  Merged.reserve(Groups.size());
  for (const auto &Group : Groups)
    Merged.push_back(merge(Group.second));
  weakenSharedEdits(Merged);
  return Merged;
}

} // namespace tl_atomic::command
