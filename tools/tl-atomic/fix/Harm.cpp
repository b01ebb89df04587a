//===- Harm.cpp - Compares a unit before and after its fixes --------------===//

#include "fix/Harm.h"
#include "llvm/ADT/DenseMap.h"
#include <map>

namespace tl_atomic::command {

/// An error of \p Now that \p Before did not have; empty if there is none.
static std::optional<Remark> newError(const Analysis &Before,
                                      const Analysis &Now) {
  // Offsets move with the edits, so errors are told apart by their text.
  std::map<std::tuple<StringRef, StringRef, Strings>, int> Known;
  for (const Finding &Old : Before.Errors)
    ++Known[{Old.Main.File, Old.Main.Text, Old.Passes}];
  for (const Finding &New : Now.Errors)
    if (--Known[{New.Main.File, New.Main.Text, New.Passes}] < 0)
      return New.Main;
  if (!Now.ExplainedErrors.empty() && Before.ExplainedErrors.empty() &&
      Before.Errors.empty())
    return Remark{"an atomic call no longer compiles", {}};
  return std::nullopt;
}

std::optional<Remark> HarmFinder::find(const Analysis &Before,
                                       const Analysis &Now) const {
  if (std::optional<Remark> Problem = newError(Before, Now)) {
    Problem->Text.insert(0, "the result has a new error: ");
    return Problem;
  }
  llvm::DenseMap<uint64_t, int> Counts;
  for (const uint64_t Hash : Now.Meant.All)
    ++Counts[Hash];
  for (const Meanings::Named &Each : Before.Meant.Kept)
    if (--Counts[Each.Hash] < 0 && !Faulty.contains(Each.Hash))
      return Remark{"the fixes would change code in '" + Each.Function +
                        "' that has no finding",
                    {}};
  return std::nullopt;
}

} // namespace tl_atomic::command
