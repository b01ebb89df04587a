//===- SharedState.h - What the checks of one unit share --------*- C++ -*-===//

#ifndef TL_ATOMIC_RULES_SHAREDSTATE_H
#define TL_ATOMIC_RULES_SHAREDSTATE_H

#include "analysis/UnitFacts.h"
#include "fixes/Directives.h"
#include "fixes/Retarget.h"

namespace tl_atomic {

/// clang-tidy makes each check on its own, so they meet here: the facts are
/// built once, and a header is included once.
class SharedState {
public:
  /// The state of the unit that \p PP is about to read.
  static std::shared_ptr<SharedState> of(clang::Preprocessor &PP);

  explicit SharedState(UnitContext &Unit) : Unit(Unit) {}

  UnitFacts &facts(clang::ASTContext &Context, const ExtraNames &Extra);

  /// The edit that includes the runtime for an edit at \p Use, if one is due.
  std::optional<clang::FixItHint> include(clang::SourceLocation Use);

  bool hostMayRead(clang::SourceLocation Use);

  /// Where fixes that will be applied have already made an edit.
  llvm::DenseSet<clang::SourceLocation> Edited;

  RetargetMemo Retargets;

private:
  const DirectiveList &directivesAround(clang::SourceLocation Use);

  UnitContext &Unit;
  std::optional<UnitFacts> Facts;
  llvm::DenseMap<clang::FileID, DirectiveList> Directives;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_RULES_SHAREDSTATE_H
