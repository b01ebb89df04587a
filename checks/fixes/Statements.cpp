//===- Statements.cpp - Adds statements beside others ---------------------===//

#include "fixes/Statements.h"
#include "clang/AST/Attr.h"
#include "clang/AST/StmtCXX.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

const Stmt *Statements::parent(const Stmt *S) const {
  return Parents.getParent(S);
}

bool Statements::holds(const Stmt *Outer, const Stmt *Inner) const {
  while (Inner && Inner != Outer)
    Inner = parent(Inner);
  return Inner;
}

bool Statements::isInList(const Stmt *S) const {
  return isa_and_nonnull<CompoundStmt, SwitchCase, LabelStmt>(parent(S));
}

static bool isBodyOf(const Stmt *Outer, const Stmt *S) {
  if (const auto *Branch = dyn_cast<IfStmt>(Outer))
    return S == Branch->getThen() || S == Branch->getElse();
  if (const auto *Loop = dyn_cast<DoStmt>(Outer))
    return S == Loop->getBody();
  return isa<ForStmt, WhileStmt, CXXForRangeStmt>(Outer) &&
         S == *std::next(Outer->child_begin(),
                         llvm::range_size(Outer->children()) - 1);
}

const Stmt *Statements::around(const Stmt *Node) const {
  for (; Node && parent(Node); Node = parent(Node))
    if (isInList(Node) || isBodyOf(parent(Node), Node))
      return Node;
  return nullptr;
}

const Stmt *Statements::without(const Stmt *Node, const Stmt *Other) const {
  const Stmt *Found = nullptr;
  for (Node = around(Node); Node && !holds(Node, Other);
       Node = around(parent(Node)))
    Found = Node;
  return Found;
}

CharSourceRange Statements::extent(const Stmt *S) const {
  const SourceManager &SM = Facts.context().getSourceManager();
  const LangOptions &Language = Facts.context().getLangOpts();
  // The host would have to compile what is added, too.
  if (!S || Function->hasAttr<CUDAHostAttr>() || Function->isConstexpr())
    return {};
  const auto *Attributed = dyn_cast<AttributedStmt>(S);
  CharSourceRange Range = Lexer::makeFileCharRange(
      CharSourceRange::getTokenRange(
          (Attributed ? Attributed->getSubStmt() : S)->getSourceRange()),
      SM, Language);
  if (Range.isInvalid() || !Facts.words().isUserCode(Range.getBegin()))
    return {};
  const char Last = SM.getCharacterData(Range.getEnd())[-1];
  Token Next;
  if ((isa<Expr, ReturnStmt>(S) || (Last != ';' && Last != '}')) &&
      !Lexer::getRawToken(Range.getEnd(), Next, SM, Language,
                          /*IgnoreWhiteSpace=*/true)) {
    if (Next.isNot(tok::semi))
      return {};
    Range.setEnd(Next.getEndLoc());
  }
  return Range;
}

std::string Statements::text(const Stmt *S) const {
  const CharSourceRange Range = extent(S);
  return Range.isInvalid()
             ? ""
             : Lexer::getSourceText(Range, Facts.context().getSourceManager(),
                                    Facts.context().getLangOpts())
                   .str();
}

/// A new line like that of \p Start, if that begins its own.
std::string Statements::separator(SourceLocation Start) const {
  const SourceManager &SM = Facts.context().getSourceManager();
  const auto [File, Offset] = SM.getDecomposedLoc(Start);
  const StringRef Text = SM.getBufferData(File);
  const StringRef Indent = Text.slice(Text.rfind('\n', Offset) + 1, Offset);
  return Indent.trim().empty() ? (Text.detectEOL() + Indent).str() : " ";
}

std::optional<Fix> Statements::wrap(const Stmt *S, const Twine &Before,
                                    const Twine &After) const {
  const CharSourceRange Range = extent(S);
  const bool Braces = !isInList(S);
  // Nothing may come between a loop and its pragma.
  if (Range.isInvalid() ||
      (isa<AttributedStmt>(S) && (Braces || !Before.str().empty())))
    return std::nullopt;
  Facts.noteChanged(S);
  Fix Made;
  if (const std::string Text = ((Braces ? "{ " : "") + Before).str();
      !Text.empty())
    Made.Edits.push_back(FixItHint::CreateInsertion(Range.getBegin(), Text));
  if (const std::string Text = (After + (Braces ? " }" : "")).str();
      !Text.empty())
    Made.Edits.push_back(FixItHint::CreateInsertion(Range.getEnd(), Text));
  return Made;
}

std::optional<Fix> Statements::insertBefore(const Stmt *S,
                                            StringRef Text) const {
  if (extent(S).isInvalid())
    return std::nullopt;
  if (isa<AttributedStmt>(S) && isa<CompoundStmt>(parent(S))) {
    const auto List = cast<CompoundStmt>(parent(S))->body();
    const auto *Own = llvm::find(List, S);
    return Own == List.begin() ? std::nullopt : insertAfter(Own[-1], Text);
  }
  return wrap(S, Text + (isInList(S) ? separator(extent(S).getBegin()) : " "),
              "");
}

std::optional<Fix> Statements::insertAfter(const Stmt *S,
                                           StringRef Text) const {
  const CharSourceRange Range = extent(S);
  if (Range.isInvalid())
    return std::nullopt;
  const std::string Between = isInList(S) ? separator(Range.getBegin()) : " ";
  std::optional<Fix> Made = wrap(S, "", Between + Text);
  // A comment at the end of the line stays with its statement.
  const StringRef Rest =
      StringRef(
          Facts.context().getSourceManager().getCharacterData(Range.getEnd()))
          .take_until([](char C) { return C == '\n' || C == '\r'; });
  if (Made && Between != " " && Rest.ltrim().starts_with("//") &&
      !Rest.ends_with("\\"))
    Made->Edits = {FixItHint::CreateInsertion(
        Range.getEnd().getLocWithOffset(Rest.size()), Between + Text.str())};
  return Made;
}

std::optional<Fix> Statements::insertInto(const WhileStmt *Loop,
                                          StringRef Text) const {
  const Stmt *Body = Loop->getBody();
  const auto *List = dyn_cast<CompoundStmt>(Body);
  if (!List || !List->body_empty())
    return insertBefore(List ? List->body_front() : Body, Text);
  if (extent(Loop).isInvalid() || List->getLBracLoc().isMacroID())
    return std::nullopt;
  Facts.noteChanged(Loop);
  return Fix(FixItHint::CreateInsertion(List->getLBracLoc().getLocWithOffset(1),
                                        (" " + Text + " ").str()),
             false, "");
}

std::optional<Fix> Statements::guard(const Stmt *S, StringRef Test) const {
  return S ? wrap(S, "if (" + Test + ") ", "") : std::nullopt;
}

std::pair<const EventGraph::Place *, const EventGraph::Place *>
meet(const Party &A, const Party &B) {
  for (const EventGraph::Place *First = A.At; First; First = First->Caller)
    for (const EventGraph::Place *Second = B.At; Second;
         Second = Second->Caller)
      if (First->Caller == Second->Caller &&
          First->Function == Second->Function)
        return {First, Second};
  return {};
}

std::optional<Fix> rate(std::optional<Fix> Made, bool IsSafe,
                        const Twine &Description) {
  if (Made) {
    Made->IsSafe = IsSafe;
    Made->Description = Description.str();
  }
  return Made;
}

} // namespace tl_atomic
