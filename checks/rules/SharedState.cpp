//===- SharedState.cpp - What the checks of one unit share ----------------===//

#include "rules/SharedState.h"
#include "fixes/Include.h"

using namespace clang;

namespace tl_atomic {

std::shared_ptr<SharedState> SharedState::of(Preprocessor &PP) {
  UnitContext &Unit = UnitContext::of(PP);
  auto State = std::static_pointer_cast<SharedState>(Unit.Checks.lock());
  if (!State)
    Unit.Checks = State = std::make_shared<SharedState>(Unit);
  return State;
}

UnitFacts &SharedState::facts(ASTContext &Context, const ExtraNames &Extra) {
  if (!Facts)
    Facts.emplace(Context, Unit, Extra);
  return *Facts;
}

const DirectiveList &SharedState::directivesAround(SourceLocation Use) {
  const SourceManager &SM = Unit.PP.getSourceManager();
  const auto [Entry, IsNew] = Directives.try_emplace(SM.getFileID(Use));
  if (IsNew)
    Entry->second = readDirectives(Entry->first, SM);
  return Entry->second;
}

std::optional<FixItHint> SharedState::include(SourceLocation Use) {
  return includeRuntime(Use, directivesAround(Use), Unit.PP.getSourceManager());
}

bool SharedState::hostMayRead(SourceLocation Use) {
  return tl_atomic::hostMayRead(Use, directivesAround(Use),
                                Unit.PP.getSourceManager());
}

} // namespace tl_atomic
