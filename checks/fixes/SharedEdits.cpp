//===- SharedEdits.cpp - One verdict for all that an edit changes ---------===//

#include "fixes/SharedEdits.h"
#include "fixes/Editor.h"
#include "clang/AST/ASTContext.h"

using namespace clang;

namespace tl_atomic {

void SharedEdits::add(const Fix &Made) {
  if (!Made.Subject)
    return;
  BySubject.try_emplace(Made.Subject, Made);
  Facts.noteFaulty(Made.Subject);
}

Fix SharedEdits::verdictOn(const Fix &Made) {
  const SourceManager &SM = Facts.context().getSourceManager();
  const auto *E = dyn_cast<Expr>(Made.Subject);
  const SourceLocation Loc = E ? E->getExprLoc() : Made.Subject->getBeginLoc();
  const SourceLocation Edited = Made.Edits.front().RemoveRange.getBegin();
  const bool IsInMacro = Editor(Facts.words(), Loc).isInMacroDefinition() &&
                         !SM.isPointWithin(Edited, SM.getExpansionLoc(Loc),
                                           SM.getExpansionRange(Loc).getEnd());
  Fix Result = Made;
  for (const Spellings::Twin &Each : Facts.spellings().twins(Made.Subject)) {
    const auto Own = BySubject.find(Each.Node);
    if (Own != BySubject.end()
            ? haveSameEdits(Own->second, Made)
            : llvm::is_contained(Made.AlsoSuits, Each.Node)) {
      Facts.noteFaulty(Each.Node);
      continue;
    }
    // The edit may be to this use's arguments, which the other uses do not
    // share.
    const auto *Other = dyn_cast<Expr>(Each.Node);
    if (IsInMacro || !Other ||
        SM.getExpansionLoc(Other->getExprLoc()) == SM.getExpansionLoc(Loc))
      return Fix::withheld(
          Twine("it would also change ") +
          (IsInMacro ? "other uses of the macro" : "other instantiations"));
  }
  if (IsInMacro && !SM.isWrittenInMainFile(Edited))
    Result.makeUnsafe("it edits a macro that other files may use");
  return Result;
}

void SharedEdits::weigh(Fix &Made) {
  if (!Made.Subject)
    return;
  const auto [Entry, IsNew] =
      Verdicts.try_emplace(Made.Edits.front().RemoveRange.getBegin());
  if (IsNew)
    Entry->second = verdictOn(Made);
  Made = Entry->second;
}

} // namespace tl_atomic
