//===- Directives.cpp - The preprocessor lines of a file ------------------===//

#include "fixes/Directives.h"
#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

/// The start of the comment that documents the code at \p Offset, or of that
/// code's line. A comment that starts the file is about the file.
static unsigned beforeOwnComment(StringRef Text, unsigned Offset) {
  const auto LineStart = [&](size_t At) { return Text.rfind('\n', At) + 1; };
  const unsigned Line = LineStart(Offset);
  if (!Text.slice(Line, Offset).trim().empty())
    return Offset;
  unsigned Start = Line;
  while (Start > 0 && Text.substr(LineStart(Start - 1)).starts_with("//"))
    Start = LineStart(Start - 1);
  const bool FollowsBlankLine =
      Start > 0 && Text.slice(LineStart(Start - 1), Start).trim().empty();
  return FollowsBlankLine ? Start : Line;
}

DirectiveList readDirectives(FileID File, const SourceManager &SM,
                             const LangOptions &Language) {
  const StringRef Text = SM.getBufferData(File);
  Lexer Lex(File, SM.getBufferOrFake(File), SM, Language);
  const auto OffsetOf = [&](const Token &T) {
    return SM.getFileOffset(T.getLocation());
  };

  DirectiveList List;
  DirectiveLine Next;
  Next.LeadsFile = true;
  Token T;
  Lex.LexFromRawLexer(T);
  List.FirstToken = beforeOwnComment(Text, OffsetOf(T));
  for (; T.isNot(tok::eof); Lex.LexFromRawLexer(T)) {
    if (T.isNot(tok::hash) || !T.isAtStartOfLine()) {
      Next.FollowsCode = true;
      Next.LeadsFile = false;
      if (T.is(tok::l_brace))
        ++Next.BraceDepth;
      else if (T.is(tok::r_brace) && Next.BraceDepth > 0)
        --Next.BraceDepth;
      continue;
    }
    DirectiveLine D = Next;
    D.Begin = OffsetOf(T);
    Lex.setParsingPreprocessorDirective(true);
    Lex.LexFromRawLexer(T);
    if (T.is(tok::raw_identifier)) {
      D.Name = T.getRawIdentifier();
      Lex.LexFromRawLexer(T);
    }
    D.ArgumentOffset = OffsetOf(T);
    for (; T.isNot(tok::eod); Lex.LexFromRawLexer(T))
      D.Argument = Text.slice(D.ArgumentOffset, OffsetOf(T) + T.getLength());
    D.End = std::min(Text.find('\n', OffsetOf(T)), Text.size() - 1) + 1;
    List.Directives.push_back(D);
    Next.FollowsCode = false;
    Next.LeadsFile &= D.Name == "pragma";
  }
  return List;
}

SmallVector<size_t> enclosingBranches(ArrayRef<DirectiveLine> Directives,
                                      unsigned Offset) {
  SmallVector<size_t> Open;
  for (const auto &[Index, D] : llvm::enumerate(Directives)) {
    if (D.Begin >= Offset)
      break;
    if ((D.closes() || D.alternates()) && !Open.empty())
      Open.pop_back();
    if (D.opens() || D.alternates())
      Open.push_back(Index);
  }
  return Open;
}

} // namespace tl_atomic
