//===- SpeedCheck.cpp - What the checks of speed have in common -----------===//

#include "rules/SpeedCheck.h"
#include "rules/Notes.h"

using namespace clang;

namespace tl_atomic {

void SpeedCheck::suggest(const FunctionDecl *Function, const Stmt *Node,
                         const Twine &Message, Gain Expected,
                         llvm::function_ref<Fix()> Rewrite,
                         ArrayRef<Note> Notes) {
  const std::optional<CallParts> Parts = callParts(Node);
  const SourceLocation Loc =
      Parts ? nameLoc(Parts->Callee) : Node->getBeginLoc();
  const auto [Entry, IsNew] =
      Advice.try_emplace(facts().context().getSourceManager().getFileLoc(Loc));
  auto &[F, Remedy] = Entry->second;
  if (IsNew) {
    F = Fault((Message + " (" + describe(Expected) + ")").str(), Loc);
    F.Range = Node->getSourceRange();
    F.Notes.assign(Notes.begin(), Notes.end());
    Remedy = Rewrite();
  }
  F.Contexts.push_back(lastingName(Function));
}

void SpeedCheck::checkDeclarations() {
  const Speedups *Found = facts().speedups();
  if (!Found || facts().target().lacks(RuntimeArch))
    return;
  advise(*Found);
  for (auto &[Loc, Each] : Advice.takeVector()) {
    auto &[F, Remedy] = Each;
    if (Remedy.NeedsRuntime && avoidsRuntime())
      Remedy = Fix::withheld("it needs the runtime");
    if (Remedy.NeedsRuntime && !getLangOpts().CPlusPlus17)
      Remedy = Fix::withheld("the runtime needs C++17; raise -std");
    report(std::move(F), std::move(Remedy));
  }
}

} // namespace tl_atomic
