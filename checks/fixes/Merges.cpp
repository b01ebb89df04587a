//===- Merges.cpp - Makes one call of several adds ------------------------===//

#include "fixes/Merges.h"
#include "analysis/Uses.h"
#include "analysis/Walk.h"
#include "fixes/Editor.h"
#include "fixes/Rewrite.h"
#include "clang/AST/Attr.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

namespace {

class Merger {
public:
  Merger(const AddRun &Run, ArrayRef<const AddStatement *> Adds, Merge How,
         UnitFacts &Facts)
      : Run(Run), Adds(Adds), First(*Adds.front()), How(How), Facts(Facts),
        SM(Facts.context().getSourceManager()),
        Edit(Facts.words(), First.Site->Loc) {}

  Fix merge();

private:
  bool suitsTwins() const;
  bool readsCell() const;
  std::string argument(const AddStatement &Add, unsigned Index) {
    return Edit.text(asWritten(Add.Call->getArg(Index))->getSourceRange());
  }
  std::string callee(StringRef Lanes) const;
  std::string controls() const {
    return controlArguments(Order::Relaxed, First.Visibility,
                            First.Site->Function);
  }
  std::string list(ArrayRef<std::string> Items, SourceLocation Call) const;
  void replaceStatements();
  std::string firstAddress(const LaneLoop &Lanes);
  void replaceLoop(const LaneLoop &Lanes);

  const AddRun &Run;
  ArrayRef<const AddStatement *> Adds;
  const AddStatement &First;
  Merge How;
  UnitFacts &Facts;
  const SourceManager &SM;
  Editor Edit;
};

} // namespace

/// Whether each instantiation has these adds in one run, laid out as here.
bool Merger::suitsTwins() const {
  const auto IsTwin = [&](const AddStatement &A, const AddStatement &B) {
    return SM.getSpellingLoc(A.Site->Loc) == SM.getSpellingLoc(B.Site->Loc);
  };
  for (const Spellings::Twin &Each : Facts.spellings().twins(First.Call)) {
    const AddRun *Other = Facts.speedups()->runOf(Each.Node);
    if (!Other) {
      // It may be code that its instantiation never runs.
      const FunctionDecl *Callee = cast<CallExpr>(Each.Node)->getDirectCallee();
      const Traffic Seen = Facts.speedups()->traffic(Each.Node);
      if (Seen.ReachesGlobal || Seen.ReachesOther ||
          (Callee && Callee != First.Site->Callee &&
           !Facts.words().api(Callee)))
        return false;
      continue;
    }
    const AddStatement *Lowest = nullptr;
    for (const auto &[Lane, Own] : llvm::enumerate(Adds)) {
      const auto *Twin =
          llvm::find_if(Other->Adds, [&, Mine = Own](const AddStatement &Add) {
            return IsTwin(Add, *Mine);
          });
      Lowest = Lowest ? Lowest : Twin;
      if (Twin == Other->Adds.end() || Twin->Visibility != First.Visibility ||
          (Run.Lanes && !Other->Lanes) ||
          (How == Merge::Lanes
               ? !Lowest->precedes(*Twin, Lane)
               : Facts.speedups()->traffic(Twin->Call).IsFenced))
        return false;
    }
  }
  return true;
}

/// Whether a fence may follow, which acquires only through a read.
bool Merger::readsCell() const {
  if (First.Site->Shape)
    return Facts.spellings().demandsOnFix(*First.Site) & ReadsCell;
  return Facts.speedups()->traffic(First.Call).IsFenced;
}

std::string Merger::callee(StringRef Lanes) const {
  std::string Name = How == Merge::InWarp
                         ? "tl_atomic::warp_add"
                         : runtimeName(Operation::Add, readsCell());
  if (Lanes.empty())
    return Name;
  return Name +
         (Lanes.contains('>') ? "<(" + Lanes + ")>" : "<" + Lanes + ">").str();
}

/// On one line or, if that would be long, on a line each.
std::string Merger::list(ArrayRef<std::string> Items,
                         SourceLocation Call) const {
  constexpr size_t Room = 48;
  std::string Line = llvm::join(Items, ", ");
  if (Items.size() == 1 || Line.size() <= Room)
    return Line;
  Call = SM.getExpansionLoc(Call);
  const std::string Break = (SM.getBufferData(SM.getFileID(Call)).detectEOL() +
                             Lexer::getIndentationForLine(Call, SM) + "    ")
                                .str();
  return Break + llvm::join(Items, "," + Break);
}

void Merger::replaceStatements() {
  // A run's adds lie side by side, in the order of the source.
  const auto [Earliest, Latest] = std::minmax_element(Adds.begin(), Adds.end());
  const CallExpr *Last = (*Latest)->Call;
  if (Edit.spansDirective(
          {(*Earliest)->Call->getBeginLoc(), Last->getEndLoc()}))
    Edit.giveUp();
  SmallVector<std::string> Items;
  for (const AddStatement *Add : Adds) {
    Items.push_back((How == Merge::InWarp ? argument(*Add, 0) + ", " : "") +
                    argument(*Add, 1));
    if (Add->Call != Last)
      Edit.removeStatement(Add->Call->getSourceRange());
  }
  const std::string Values = list(Items, Last->getBeginLoc());
  Edit.replace(Last->getSourceRange(),
               How == Merge::InWarp ? callee("") + "(" + Values + ")"
                                    : callee(std::to_string(Adds.size())) +
                                          "(" + argument(First, 0) + ", {" +
                                          Values + "}" + controls() + ")");
}

/// The add's address with the loop's index at zero.
std::string Merger::firstAddress(const LaneLoop &Lanes) {
  const Expr *Address = asWritten(First.Call->getArg(0));
  std::string Text = Edit.text(Address->getSourceRange());
  const auto IsIndex = [&](const Stmt *S) {
    const auto *Name = dyn_cast<DeclRefExpr>(S);
    return Name && Name->getDecl() == Lanes.Index;
  };
  SmallVector<SourceLocation> Uses;
  walk(Address, [&](const Stmt *S) {
    if (IsIndex(S))
      Uses.push_back(S->getBeginLoc());
    return true;
  });
  if (Address->getBeginLoc().isMacroID() ||
      llvm::any_of(Uses, [](SourceLocation Use) { return Use.isMacroID(); })) {
    Edit.giveUp();
    return Text;
  }
  llvm::sort(Uses);
  const size_t Length = Lanes.Index->getName().size();
  for (const SourceLocation Use : llvm::reverse(Uses)) {
    const size_t At =
        SM.getFileOffset(Use) - SM.getFileOffset(Address->getBeginLoc());
    StringRef Before = StringRef(Text).take_front(At).rtrim();
    const StringRef After = StringRef(Text).substr(At + Length).ltrim();
    // A last summand goes with its sign.
    if ((After.empty() || After.front() == ']' || After.front() == ')') &&
        Before.consume_back("+"))
      Text = (Before.rtrim() + After).str();
    else
      Text.replace(At, Length, "0");
  }
  return Text;
}

void Merger::replaceLoop(const LaneLoop &Lanes) {
  const ForStmt *Loop = Lanes.Loop;
  const Stmt *Body = Loop->getBody();
  // Before C++20 a lambda cannot capture a structured binding.
  if (Edit.spansDirective(Loop->getSourceRange()) ||
      Loop->getForLoc().isMacroID() || (How == Merge::Lanes && readsCell()) ||
      refersTo(Body, llvm::IsaPred<BindingDecl>))
    return Edit.giveUp();

  // The runtime unrolls, so the loop's pragma goes.
  SourceLocation Begin = Loop->getForLoc();
  StringRef Indent;
  if (const auto *Hinted = dyn_cast_or_null<AttributedStmt>(
          Facts.parents(First.Site->Function).getParent(Loop))) {
    Begin = SM.getExpansionLoc(Hinted->getAttrs().front()->getLocation());
    const auto [File, Offset] = SM.getDecomposedLoc(Begin);
    const StringRef Text = SM.getBufferData(File);
    const size_t Line = Text.rfind('\n', Offset) + 1;
    if (Text.substr(Line).ltrim().starts_with("#")) {
      Indent = Lexer::getIndentationForLine(Loop->getForLoc(), SM);
      Begin = SM.getComposedLoc(File, Line);
    }
    if (Hinted->getAttrs().size() > 1 ||
        !isa<LoopHintAttr>(Hinted->getAttrs().front()))
      return Edit.giveUp();
  }
  const std::string Type = Lanes.Index->getType()->getContainedAutoType()
                               ? "int"
                               : Edit.text(Lanes.Index->getTypeSourceInfo()
                                               ->getTypeLoc()
                                               .getSourceRange());
  Edit.replace({Begin, Loop->getRParenLoc()},
               Indent.str() + callee(Edit.text(Lanes.Count->getSourceRange())) +
                   "(" + firstAddress(Lanes) + ", [&](" + Type + " " +
                   Lanes.Index->getName().str() + ")" +
                   (isa<CompoundStmt>(Body) ? "" : " {"));
  const std::string Return = "return " + argument(First, 1);
  if (isa<CompoundStmt>(Body)) {
    Edit.replace(First.Call->getSourceRange(), Return);
    Edit.wrap(Body->getSourceRange(), "", controls() + ");");
  } else {
    Edit.replace(First.Call->getSourceRange(),
                 Return + "; }" + controls() + ")");
  }
  Facts.noteChanged(Loop);
}

Fix Merger::merge() {
  if (Edit.isInMacroDefinition())
    return Fix::withheld("the adds are in a macro's definition");
  if (!suitsTwins() ||
      (First.Site->Shape &&
       (Facts.spellings().demandsOnFix(*First.Site) & ReachesOwnOverload)))
    return Fix::withheld("no one edit suits all the instantiations");
  if (Run.Lanes)
    replaceLoop(*Run.Lanes);
  else
    replaceStatements();
  std::optional<Fix> Made = Edit.finish(/*IsSafe=*/true, "call " + callee(""));
  if (!Made)
    return Fix::withheld(
        "a macro, a directive or a fence is in the way of the edit");
  Made->NeedsRuntime = true;
  for (const AddStatement *Add : Adds) {
    for (const Spellings::Twin &Each : Facts.spellings().twins(Add->Call)) {
      Facts.noteFaulty(Each.Node);
      if (const auto *Callee = cast<CallExpr>(Each.Node)->getDirectCallee())
        Facts.noteDropped(Callee);
    }
    if (How == Merge::InWarp && Add->Type.isFloating())
      Made->makeUnsafe("it changes the order of a floating sum");
    if (Facts.words().isUserCode(Add->Site->Callee))
      Made->makeUnsafe("it passes by your own " + Add->Site->Name);
  }
  if (!SM.isInMainFile(First.Site->Loc) &&
      (How == Merge::InWarp || First.Site->Function->isTemplateInstantiation()))
    Made->makeUnsafe("other files may use this code in other ways");
  return *Made;
}

Fix mergeAdds(const AddRun &Run, ArrayRef<const AddStatement *> Adds, Merge How,
              UnitFacts &Facts) {
  return Merger(Run, Adds, How, Facts).merge();
}

} // namespace tl_atomic
