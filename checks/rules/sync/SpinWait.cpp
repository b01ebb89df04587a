//===- SpinWait.cpp - tl-atomic-spin-wait ---------------------------------===//

#include "fixes/Ordering.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class SpinWaitCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> SpinWaitCheck::word(const Hazard &Race) {
  switch (Race.What) {
  case Hazard::PlainSpin:
    return Wording{
        Race.First,
        formatv("only another thread's write to {0} can end this "
                "loop, and the compiler or the cache may answer a plain load "
                "with its old value; use a volatile or acquire load",
                Race.First.Cell),
        readAsVolatile(Race.First, facts())};
  case Hazard::PlainSignal:
    return Wording{
        Race.First,
        formatv(
            "{0} sets {1} by a plain store, which the compiler may delay or "
            "drop, while {2} waits on it; use a volatile or release store",
            who(Race.First), Race.First.Cell, who(Race.Second, Race.First))};
  case Hazard::NotResident:
    return Wording{
        Race.First,
        formatv("{0} waits on {1} for all blocks, and no GPU holds that many "
                "at once, so the rest never start; use a cooperative launch",
                who(Race.First), Race.First.Cell)};
  case Hazard::IndexOrder:
    return Wording{
        Race.First,
        formatv("{0} waits on {1} for {2}, and blocks need not start in order; "
                "number the blocks by an atomic ticket",
                who(Race.First), Race.First.Cell, who(Race.Second))};
  default:
    return std::nullopt;
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeSpinWaitCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<SpinWaitCheck>(Name, Context);
}

} // namespace tl_atomic
