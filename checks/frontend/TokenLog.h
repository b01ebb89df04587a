//===- TokenLog.h - The tokens of the user's code ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_TOKENLOG_H
#define TL_ATOMIC_FRONTEND_TOKENLOG_H

#include "clang/Basic/SourceManager.h"
#include "clang/Lex/Token.h"

namespace tl_atomic {

/// What the parser was given, macros expanded. It shows what an error took out
/// of the AST.
class TokenLog {
public:
  struct Entry {
    clang::SourceLocation Loc;
    clang::tok::TokenKind Kind;
    /// Empty unless it is an identifier or a string literal.
    llvm::StringRef Text;
  };
  using Span = llvm::ArrayRef<Entry>;

  void add(const clang::Token &T) {
    llvm::StringRef Text;
    if (T.is(clang::tok::identifier))
      Text = T.getIdentifierInfo()->getName();
    else if (T.is(clang::tok::string_literal) && T.getLiteralData())
      Text = {T.getLiteralData(), T.getLength()};
    if (T.getLocation().isValid())
      Entries.push_back({T.getLocation(), T.getKind(), Text});
  }

  Span all() const { return Entries; }

  /// The tokens from the first of \p Range to the last.
  Span in(clang::SourceRange Range, const clang::SourceManager &SM) const {
    if (Range.isInvalid())
      return {};
    const Entry *Begin = llvm::partition_point(all(), [&](const Entry &E) {
      return SM.isBeforeInTranslationUnit(E.Loc, Range.getBegin());
    });
    return {Begin,
            std::partition_point(Begin, all().end(), [&](const Entry &E) {
              return !SM.isBeforeInTranslationUnit(Range.getEnd(), E.Loc);
            })};
  }

private:
  std::vector<Entry> Entries;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_TOKENLOG_H
