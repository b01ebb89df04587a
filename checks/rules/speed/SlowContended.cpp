//===- SlowContended.cpp - tl-atomic-slow-contended -----------------------===//

#include "fixes/Merges.h"
#include "rules/Rules.h"
#include "rules/SpeedCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class SlowContendedCheck : public SpeedCheck {
public:
  using SpeedCheck::SpeedCheck;

private:
  void advise(const Speedups &Found) override;
};

} // namespace

/// The first target that can compare addresses across a warp.
constexpr Arch MatchArch = 70;

void SlowContendedCheck::advise(const Speedups &Found) {
  if (facts().target().lacks(MatchArch))
    return;
  for (const AddRun &Run : Found.runs()) {
    SmallVector<const AddStatement *> Adds;
    SmallVector<Note> Others;
    for (const AddStatement &Add : Run.Adds) {
      if (!Found.isContended(Add))
        continue;
      Adds.push_back(&Add);
      Others.push_back({Add.Site->Loc, "the same sum can take this add"});
    }
    if (Adds.empty())
      continue;
    const AddStatement &First = *Adds.front();
    suggest(
        First.Site->Function, First.Call,
        formatv("the lanes of a warp add to the same {0} cell, one after "
                "another; use tl_atomic::warp_add, which sums within the "
                "warp first",
                First.Type.name()),
        Gain::WarpSum,
        [&] { return mergeAdds(Run, Adds, Merge::InWarp, facts()); }, Others);
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeSlowContendedCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SlowContendedCheck>(Name, Context);
}

} // namespace tl_atomic
