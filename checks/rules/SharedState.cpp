//===- SharedState.cpp - What the checks of one unit share ----------------===//

#include "rules/SharedState.h"
#include "analysis/Pass.h"
#include "fixes/Include.h"

using namespace clang;

namespace tl_atomic {

SharedState::SharedState(Preprocessor &PP)
    : PP(PP), Errors(logErrors(PP.getDiagnostics())) {
  prepareTarget(PP);
}

std::shared_ptr<SharedState> SharedState::of(Preprocessor &PP) {
  static thread_local std::weak_ptr<SharedState> Latest;
  std::shared_ptr<SharedState> State = Latest.lock();
  // clang-tidy may leak the checks of a unit, and reuse its addresses.
  if (!State || &State->PP != &PP || State->Facts)
    Latest = State = std::make_shared<SharedState>(PP);
  return State;
}

UnitFacts &SharedState::facts(ASTContext &Context, const ExtraNames &Extra) {
  if (!Facts)
    Facts.emplace(Context, currentTarget(PP), *Errors, Extra);
  return *Facts;
}

std::optional<FixItHint> SharedState::include(SourceLocation Use) {
  const SourceManager &SM = PP.getSourceManager();
  const auto [Entry, IsNew] = Directives.try_emplace(SM.getFileID(Use));
  if (IsNew)
    Entry->second = readDirectives(Entry->first, SM, PP.getLangOpts());
  return includeRuntime(Use, Entry->second, SM);
}

} // namespace tl_atomic
