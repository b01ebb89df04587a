//===- Fence.cpp - tl-atomic-fence ----------------------------------------===//

#include "fixes/Ordering.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class FenceCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> FenceCheck::word(const Hazard &Race) {
  if (Race.What < Hazard::NoRelease || Race.What > Hazard::AfterSignal)
    return std::nullopt;
  const char *const Unseen =
      Race.Needed == Scope::System ? "a peer or the host" : "another thread";
  const std::string Consumer =
      Race.Second ? who(Race.Second, Race.First) : Unseen;
  if (Race.What == Hazard::AfterSignal)
    return Wording{Race.First,
                   formatv("{0} {1} after its signal on {2}, when {3} may "
                           "already {4}; do this before the signal",
                           who(Race.First), does(Race.First), Race.Signal.Cell,
                           Consumer, mayDo(Race.Second))};
  if (Race.What == Hazard::NoRelease)
    return Wording{
        Race.Signal,
        formatv("{0} may see this signal on {1} before what {2} wrote to {3}, "
                "as nothing releases that; add {4} before it",
                Consumer, Race.Signal.Cell, who(Race.First), Race.First.Cell,
                fenceFor(Race.Needed)),
        addRelease(Race, facts())};
  return Wording{Race.Wait,
                 formatv("{0} may miss what {1} wrote to {2}, as nothing "
                         "acquires after this wait on {3}; add {4} after it",
                         Consumer, Race.First ? who(Race.First) : Unseen,
                         (Race.First ? Race.First : Race.Second).Cell,
                         Race.Wait.Cell, fenceFor(Race.Needed)),
                 addAcquire(Race, facts())};
}

std::unique_ptr<tidy::ClangTidyCheck>
makeFenceCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<FenceCheck>(Name, Context);
}

} // namespace tl_atomic
