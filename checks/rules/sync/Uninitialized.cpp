//===- Uninitialized.cpp - tl-atomic-uninitialized ------------------------===//

#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class UninitializedCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> UninitializedCheck::word(const Hazard &Race) {
  if (Race.What != Hazard::Uninitialized)
    return std::nullopt;
  Wording Said{Race.First,
               formatv("{0} {1}, which nothing has written, and {2} does not "
                       "start at zero; clear it {3}",
                       who(Race.First), does(Race.First),
                       Race.Host ? "a new allocation" : "shared memory",
                       Race.Host ? "before the launch"
                                 : "first, with a barrier after that")};
  if (Race.Host)
    Said.Also = {Race.Host->getBeginLoc(), "it is allocated here"};
  return Said;
}

std::unique_ptr<tidy::ClangTidyCheck>
makeUninitializedCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<UninitializedCheck>(Name, Context);
}

} // namespace tl_atomic
