//===- Scope.cpp - tl-atomic-scope ----------------------------------------===//

#include "fixes/Ordering.h"
#include "rules/Rules.h"
#include "rules/SyncCheck.h"

using namespace clang;
using llvm::formatv;

namespace tl_atomic {
namespace {

class ScopeCheck : public SyncCheck {
public:
  using SyncCheck::SyncCheck;

private:
  std::optional<Wording> word(const Hazard &Race) override;
};

} // namespace

std::optional<SyncCheck::Wording> ScopeCheck::word(const Hazard &Race) {
  const auto Widen = [&](const Party &Narrow, const std::string &Why) {
    return Wording{Narrow,
                   formatv("{0}; give it {1} scope", Why, name(Race.Needed)),
                   widenScope(Narrow, Race.Needed, facts())};
  };
  const auto ScopeOf = [](const Party &Each) {
    return name(Each.Does->Visibility);
  };
  const char *const Unseen = "a peer or the host";
  switch (Race.What) {
  case Hazard::NarrowAtomic:
    return Widen(
        Race.First,
        formatv(
            "{0} {1} with {2} scope, which leaves out {3}, and that {4}{5} too",
            who(Race.First), does(Race.First), ScopeOf(Race.First),
            who(Race.Second), Race.DependsOnData ? "may " : "",
            Race.DependsOnData ? "use the same element"
                               : does(Race.Second, Race.First)));
  case Hazard::NarrowRelease:
  case Hazard::NarrowAcquire:
    return Widen(
        Race.Short,
        formatv("{0} hands {1} to {2} through {3}, but this {4} has {5} scope, "
                "so it may arrive stale",
                Race.First ? who(Race.First) : Unseen,
                (Race.First ? Race.First : Race.Second).Cell,
                Race.Second ? who(Race.Second, Race.First) : Unseen,
                (Race.Signal ? Race.Signal : Race.Wait).Cell,
                Race.What == Hazard::NarrowRelease ? "release" : "acquire",
                ScopeOf(Race.Short)));
  case Hazard::HiddenFromHost: {
    Wording Said =
        Widen(Race.Short,
              formatv("the host waits for {0} to write {1} while the kernel "
                      "runs, and {2} scope leaves the host out",
                      who(Race.Signal), Race.Signal.Cell, ScopeOf(Race.Short)));
    Said.Also = {Race.Host->getBeginLoc(), "the host waits here"};
    return Said;
  }
  case Hazard::HiddenFromPeer:
    return Widen(Race.Signal,
                 formatv("{0} {1} after a system fence, as a signal to a peer "
                         "or the host, and {2} scope leaves those out",
                         who(Race.Signal), does(Race.Signal),
                         ScopeOf(Race.Signal)));
  case Hazard::UnseenRelease:
    return Widen(Race.Signal, formatv("{0} {1} as a signal with {2} scope, "
                                      "and no thread in that scope reads it",
                                      who(Race.Signal), does(Race.Signal),
                                      ScopeOf(Race.Signal)));
  case Hazard::UnseenWait:
    return Widen(Race.Wait,
                 formatv("{0} waits on {1} with {2} scope, and no thread in "
                         "that scope writes it",
                         who(Race.Wait), Race.Wait.Cell, ScopeOf(Race.Wait)));
  case Hazard::NarrowForPeer:
    return Widen(Race.First,
                 formatv("{0} {1} with {2} scope, which leaves out the peer "
                         "that {3} with system scope",
                         who(Race.First), does(Race.First), ScopeOf(Race.First),
                         does(Race.Second, Race.First)));
  default:
    return std::nullopt;
  }
}

std::unique_ptr<tidy::ClangTidyCheck>
makeScopeCheck(StringRef Name, tidy::ClangTidyContext *Context) {
  return std::make_unique<ScopeCheck>(Name, Context);
}

} // namespace tl_atomic
