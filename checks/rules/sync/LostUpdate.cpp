//===- LostUpdate.cpp - tl-atomic-lost-update -----------------------------===//

#include "fixes/Updates.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class LostUpdateCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> LostUpdateCheck::word(const Hazard &Race) {
  if (Race.What < Hazard::PlainUpdate ||
      Race.What > Hazard::VolatileBesideAtomic)
    return std::nullopt;
  const std::string First = who(Race.First), Second = who(Race.Second),
                    Cell = Race.First.Cell;
  const StringRef Provided =
      Race.DependsOnData ? "if their loaded indices agree, " : "";
  switch (Race.What) {
  case Hazard::PlainUpdate:
    return Wording{
        Race.First,
        formatv("{0}{1} may update {2} between the read and the write of {3}, "
                "and that update is lost; use one atomic operation",
                Provided, Second, Cell, First),
        updateAtomically(Race.First, facts())};
  case Hazard::RereadCounter:
    return Wording{
        Race.Second,
        formatv("{0}{1} may add to {2} before {3} reads it again, so both get "
                "the same slot; use what the atomic returns",
                Provided, First, Cell, Second),
        useResult(Race, facts())};
  case Hazard::WinnerStore:
    return Wording{
        Race.First,
        formatv("{0}{1} and {2} can both beat {3}, and their writes to {4} can "
                "land in either order; pack both values into one atomic",
                Provided, First, Second, Race.Wait.Cell, Cell)};
  case Hazard::TestBeforeAtomic:
    return Wording{Race.First,
                   formatv("{0} tests {1} with a plain read while {2} {3} "
                           "atomically; use a relaxed atomic load",
                           First, Cell, Second, does(Race.Second, Race.First))};
  default:
    return Wording{Race.First,
                   formatv("{0} writes {1} as volatile while {2} {3} "
                           "atomically, and may undo that; order the two",
                           First, Cell, Second, does(Race.Second, Race.First))};
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeLostUpdateCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<LostUpdateCheck>(Name, Context);
}

} // namespace tl_atomic
