//===- Finding.cpp - What an analysis reports -----------------------------===//

#include "engine/Finding.h"
#include <map>
#include <set>

namespace tl_atomic::command {

namespace {
/// A message, cut around the words "target sm_80" if it has them.
struct Wording {
  explicit Wording(StringRef Text) : Before(Text) {
    const size_t At = Text.find("target sm_");
    if (At == StringRef::npos)
      return;
    Before = Text.take_front(At);
    const StringRef Rest = Text.substr(At).split(' ').second;
    Target =
        Rest.take_while([](char C) { return llvm::isAlnum(C) || C == '_'; });
    After = Rest.substr(Target.size());
  }

  StringRef Before;
  StringRef Target;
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
  Strings Named;
  for (const Finding *Each : Same) {
    llvm::append_range(Merged.Passes, Each->Passes);
    llvm::append_range(Merged.Contexts, Each->Contexts);
    Named.push_back(Wording(Each->Main.Text).Target.str());
  }
  sortPasses(Merged.Passes);
  sortPasses(Named);
  llvm::sort(Merged.Contexts);
  Merged.Contexts.erase(llvm::unique(Merged.Contexts), Merged.Contexts.end());
  if (const Wording Words(Merged.Main.Text); Named.size() > 1)
    Merged.Main.Text =
        (Words.Before + "targets " + llvm::join(Named, ", ") + Words.After)
            .str();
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
    const Wording Words(Each.Main.Text);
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
