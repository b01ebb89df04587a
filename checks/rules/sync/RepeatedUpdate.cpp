//===- RepeatedUpdate.cpp - tl-atomic-repeated-update ---------------------===//

#include "fixes/Updates.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class RepeatedUpdateCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording>
RepeatedUpdateCheck::word(const Hazard &Race) {
  if (Race.What != Hazard::RepeatedUpdate)
    return std::nullopt;
  return Wording{Race.First,
                 formatv("{0} and {1} hold the same total of their {2}, and "
                         "both add it to {3}; leave that to one thread",
                         who(Race.First), who(Race.Second), name(Race.Needed),
                         Race.First.Cell),
                 electFirst(Race, facts())};
}

std::unique_ptr<tidy::ClangTidyCheck>
makeRepeatedUpdateCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<RepeatedUpdateCheck>(Name, Context);
}

} // namespace tl_atomic
