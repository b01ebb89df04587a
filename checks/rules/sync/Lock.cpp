//===- Lock.cpp - tl-atomic-lock ------------------------------------------===//

#include "fixes/Ordering.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class LockCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> LockCheck::word(const Hazard &Race) {
  switch (Race.What) {
  case Hazard::LockKept: {
    Wording Said{
        Race.First,
        formatv("{0} can leave with the lock {1} still held, and the next "
                "thread to want it waits for ever; release it on every path",
                who(Race.First), Race.First.Cell),
        releaseEarly(Race, facts())};
    if (const Stmt *Exit = earlyExit(Race, facts()))
      Said.Also = {Exit->getBeginLoc(), "this path keeps the lock"};
    return Said;
  }
  case Hazard::StaleExpected:
    return Wording{Race.First,
                   formatv("after a failure {0} expects the value of a held "
                           "lock, and so enters {1} beside its holder; reset "
                           "the expected value to {2} before each try",
                           who(Race.First), Race.First.Cell, Race.Free),
                   resetExpected(Race, facts())};
  case Hazard::Unguarded:
    return Wording{Race.First,
                   formatv("{0} {1} without the lock {2}, under which {3} {4}; "
                           "take the lock here too",
                           who(Race.First), does(Race.First), Race.Wait.Cell,
                           who(Race.Second), does(Race.Second, Race.First))};
  default:
    return std::nullopt;
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeLockCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<LockCheck>(Name, Context);
}

} // namespace tl_atomic
