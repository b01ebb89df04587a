//===- Barrier.cpp - tl-atomic-barrier ------------------------------------===//

#include "fixes/Ordering.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class BarrierCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> BarrierCheck::word(const Hazard &Race) {
  const auto Separate = [&](const Party &Earlier, const Party &Later,
                            const Party &Culprit) {
    std::string Advice = "no barrier lies between them";
    if (Race.What == Hazard::Unordered && Race.Needed != Scope::Block)
      Advice =
          "no barrier of a block orders two blocks, so use separate launches";
    else if (Race.DependsOnData)
      Advice = "a loaded index can pick that element, and " + Advice;
    return Wording{
        Culprit,
        formatv("{0} may {1} before {2} {3}; {4}", who(Later), mayDo(Later),
                who(Earlier), does(Earlier, Later), Advice),
        Race.IsUniform ? addBarrier(Earlier, Later, facts()) : std::nullopt};
  };
  switch (Race.What) {
  case Hazard::Unordered:
    return Separate(Race.First, Race.Second, Race.Second);
  case Hazard::EarlySignal:
    return Separate(Race.First, Race.Signal, Race.Signal);
  case Hazard::EarlyUse: {
    Wording Said = Separate(Race.Wait, Race.Second, Race.Second);
    Said.Message = formatv("{0} may {1} while {2} still waits on {3}; no "
                           "barrier lies between them",
                           who(Race.Second), mayDo(Race.Second), who(Race.Wait),
                           Race.Wait.Cell);
    return Said;
  }
  default:
    return std::nullopt;
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeBarrierCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<BarrierCheck>(Name, Context);
}

} // namespace tl_atomic
