//===- DirectiveLexer.cpp - Splits code from directives -------------------===//

#include "frontend/DirectiveLexer.h"
#include "clang/Basic/LangOptions.h"
#include "clang/Lex/Lexer.h"

using namespace clang;

namespace tl_atomic {

static const LangOptions &language() {
  static const LangOptions Options = [] {
    LangOptions Cxx;
    Cxx.CPlusPlus = Cxx.CPlusPlus11 = Cxx.CPlusPlus14 = Cxx.CPlusPlus17 = true;
    Cxx.LineComment = Cxx.RawStringLiterals = true;
    return Cxx;
  }();
  return Options;
}

/// \p T must be the last token that \p Lex has read.
static RawToken raw(const Token &T, const Lexer &Lex) {
  return {T.getKind(),
          {Lex.getBufferLocation() - T.getLength(), T.getLength()}};
}

static RawDirective readDirective(StringRef Hash, Lexer &Lex, StringRef File) {
  RawDirective Read;
  Read.Text = Hash;
  Lex.setParsingPreprocessorDirective(true);
  Token T;
  for (bool IsFirst = true;; IsFirst = false) {
    if (Read.Arguments.empty() && Read.Name.starts_with("include"))
      Lex.LexIncludeFilename(T);
    else
      Lex.LexFromRawLexer(T);
    const RawToken Next = raw(T, Lex);
    if (T.isOneOf(tok::eod, tok::eof)) {
      const size_t Last = File.find('\n', Next.Text.begin() - File.begin());
      Read.End = std::min(Last, File.size() - 1) + 1;
      return Read;
    }
    if (IsFirst)
      Read.Name = Next.Text;
    else
      Read.Arguments.push_back(Next);
    Read.Text = StringRef(Hash.begin(), Next.Text.end() - Hash.begin());
  }
}

void lexDirectives(StringRef File, llvm::function_ref<void(RawToken)> OnCode,
                   llvm::function_ref<void(const RawDirective &)> OnDirective) {
  Lexer Lex({}, language(), File.begin(), File.begin(), File.end());
  Token T;
  for (Lex.LexFromRawLexer(T); T.isNot(tok::eof); Lex.LexFromRawLexer(T)) {
    if (T.is(tok::hash) && T.isAtStartOfLine())
      OnDirective(readDirective(raw(T, Lex).Text, Lex, File));
    else
      OnCode(raw(T, Lex));
  }
}

} // namespace tl_atomic
