//===- Editor.cpp - Edits code where it is spelled ------------------------===//

#include "fixes/Editor.h"
#include "clang/AST/ASTContext.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

/// Follows a token that was passed to macros back to where it was passed from.
static SourceLocation beforePassing(SourceLocation Loc,
                                    const SourceManager &SM) {
  while (SM.isMacroArgExpansion(Loc))
    Loc = SM.getImmediateSpellingLoc(Loc);
  return Loc;
}

Editor::Editor(const Vocabulary &Words, SourceLocation Anchor)
    : Words(Words), SM(Words.context().getSourceManager()),
      Anchor(beforePassing(Anchor, SM)),
      IsInDefinition(this->Anchor.isMacroID()) {}

CharSourceRange Editor::spelled(SourceRange Range) {
  const LangOptions &Language = Words.context().getLangOpts();
  // A token stands for the macro that it begins or ends, or for the parameter
  // that it is passed as, until it is in the text that holds the anchor.
  const auto Lift = [&](SourceLocation Loc, bool IsEnd) {
    while (Loc.isMacroID() && SM.getFileID(Loc) != SM.getFileID(Anchor)) {
      const SourceLocation Passed = beforePassing(Loc, SM);
      if (SM.getFileID(Passed) == SM.getFileID(Anchor))
        return Passed;
      const unsigned Length =
          Lexer::MeasureTokenLength(SM.getSpellingLoc(Loc), SM, Language);
      if (!(IsEnd ? SM.isAtEndOfImmediateMacroExpansion(
                        Loc.getLocWithOffset(Length), &Loc)
                  : SM.isAtStartOfImmediateMacroExpansion(Loc, &Loc)))
        return SourceLocation();
    }
    return Loc;
  };
  CharSourceRange Result;
  if (Range.isValid() && !IsInDefinition)
    Result = Lexer::makeFileCharRange(CharSourceRange::getTokenRange(Range), SM,
                                      Language);
  if (Range.isValid() && Result.isInvalid()) {
    const SourceLocation Begin = Lift(Range.getBegin(), false),
                         End = Lift(Range.getEnd(), true);
    if (Begin.isValid() && End.isValid() &&
        SM.getFileID(Begin) == SM.getFileID(Anchor) &&
        SM.getFileID(End) == SM.getFileID(Anchor))
      Result = Lexer::getAsCharRange(
          SourceRange(SM.getSpellingLoc(Begin), SM.getSpellingLoc(End)), SM,
          Language);
  }
  if (Result.isInvalid() || !Words.isUserCode(Result.getBegin()) ||
      !SM.isWrittenInSameFile(Result.getBegin(), SM.getSpellingLoc(Anchor)))
    HasFailed = true;
  return Result;
}

/// The comments in \p Place that \p Kept lacks, to stand before it.
std::string Editor::commentsOf(CharSourceRange Place, StringRef Kept) const {
  const auto [File, Offset] = SM.getDecomposedLoc(Place.getBegin());
  const StringRef Text = SM.getBufferData(File);
  const StringRef Indent =
      Text.substr(Text.rfind('\n', Offset) + 1).take_while([](char C) {
        return C == ' ' || C == '\t';
      });
  Lexer Lex(SM.getLocForStartOfFile(File), Words.context().getLangOpts(),
            Text.begin(), Text.begin() + Offset, Text.end());
  Lex.SetCommentRetentionState(true);
  std::string Comments;
  llvm::StringMap<size_t> Seen;
  Token T;
  for (Lex.LexFromRawLexer(T);
       T.isNot(tok::eof) && T.getLocation() < Place.getEnd();
       Lex.LexFromRawLexer(T)) {
    const StringRef Comment =
        Text.substr(SM.getFileOffset(T.getLocation()), T.getLength());
    if (T.isNot(tok::comment) || ++Seen[Comment] <= Kept.count(Comment))
      continue;
    Comments += Comment;
    Comments +=
        Comment.starts_with("//") ? (Text.detectEOL() + Indent).str() : " ";
  }
  return Comments;
}

void Editor::replace(SourceRange Range, StringRef Text) {
  const CharSourceRange Place = spelled(Range);
  if (!HasFailed)
    Edits.push_back(FixItHint::CreateReplacement(
        Place, commentsOf(Place, Text) + Text.str()));
}

void Editor::removeStatement(SourceRange Range) {
  CharSourceRange Place = spelled(Range);
  if (HasFailed)
    return;
  const auto [File, Offset] = SM.getDecomposedLoc(Place.getEnd());
  const StringRef Text = SM.getBufferData(File);
  StringRef Rest = Text.substr(Offset);
  if (Text[Offset - 1] != ';') {
    Rest = Rest.ltrim();
    HasFailed = !Rest.consume_front(";");
  }
  // A directive keeps its own line.
  if (!Rest.ltrim().starts_with("#"))
    Rest = Rest.ltrim();
  Place.setEnd(SM.getComposedLoc(File, Text.size() - Rest.size()));
  Edits.push_back(FixItHint::CreateReplacement(Place, commentsOf(Place, "")));
}

bool Editor::spansDirective(SourceRange Range) {
  const std::string Text = text(Range);
  return llvm::any_of(llvm::split(Text, '\n'), [](StringRef Line) {
    Line = Line.ltrim();
    return Line.consume_front("#") && !Line.ltrim().starts_with("pragma");
  });
}

void Editor::insertBefore(SourceLocation Token, StringRef Text) {
  // A token that merely ends another macro is no place to insert before.
  const CharSourceRange Place = spelled(Token);
  if (!HasFailed && Place.getBegin() != SM.getSpellingLoc(Token))
    HasFailed = true;
  if (!HasFailed)
    Edits.push_back(FixItHint::CreateInsertion(Place.getBegin(), Text));
}

void Editor::wrap(SourceRange Range, StringRef Before, StringRef After) {
  const CharSourceRange Place = spelled(Range);
  if (HasFailed)
    return;
  if (!Before.empty())
    Edits.push_back(FixItHint::CreateInsertion(Place.getBegin(), Before));
  if (!After.empty())
    Edits.push_back(FixItHint::CreateInsertion(Place.getEnd(), After));
}

std::string Editor::text(SourceRange Range) {
  const CharSourceRange Place = spelled(Range);
  return HasFailed
             ? ""
             : Lexer::getSourceText(Place, SM, Words.context().getLangOpts())
                   .str();
}

std::optional<Fix> Editor::finish(bool IsSafe, std::string Description) {
  if (HasFailed || Edits.empty())
    return std::nullopt;
  // Tools disagree on the order of edits that touch, so make them one.
  llvm::sort(Edits, [](const FixItHint &A, const FixItHint &B) {
    return std::pair(A.RemoveRange.getBegin(), A.RemoveRange.getEnd()) <
           std::pair(B.RemoveRange.getBegin(), B.RemoveRange.getEnd());
  });
  Fix Result{{}, IsSafe, std::move(Description)};
  for (const FixItHint &Edit : Edits) {
    FixItHint *Last = Result.Edits.empty() ? nullptr : &Result.Edits.back();
    if (Last && Edit.RemoveRange.getBegin() < Last->RemoveRange.getEnd())
      return std::nullopt;
    if (Last && Edit.RemoveRange.getBegin() == Last->RemoveRange.getEnd()) {
      Last->RemoveRange.setEnd(Edit.RemoveRange.getEnd());
      Last->CodeToInsert += Edit.CodeToInsert;
    } else {
      Result.Edits.push_back(Edit);
    }
  }
  return Result;
}

bool haveSameEdits(const Fix &A, const Fix &B) {
  return llvm::equal(
      A.Edits, B.Edits, [](const FixItHint &X, const FixItHint &Y) {
        return X.RemoveRange.getAsRange() == Y.RemoveRange.getAsRange() &&
               X.CodeToInsert == Y.CodeToInsert;
      });
}

} // namespace tl_atomic
