//===- Directives.cpp - The preprocessor lines of a file ------------------===//

#include "fixes/Directives.h"
#include "frontend/DirectiveLexer.h"
#include "clang/Basic/SourceManager.h"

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

DirectiveList readDirectives(FileID File, const SourceManager &SM) {
  const StringRef Text = SM.getBufferData(File);
  const auto OffsetOf = [&](const char *At) -> unsigned {
    return At - Text.begin();
  };

  DirectiveList List;
  unsigned First = Text.size();
  DirectiveLine Next;
  Next.LeadsFile = true;
  const auto OnCode = [&](RawToken T) {
    First = std::min(First, OffsetOf(T.Text.begin()));
    Next.FollowsCode = true;
    Next.LeadsFile = false;
    if (T.Kind == tok::l_brace)
      ++Next.BraceDepth;
    else if (T.Kind == tok::r_brace && Next.BraceDepth > 0)
      --Next.BraceDepth;
  };
  lexDirectives(Text, OnCode, [&](const RawDirective &Raw) {
    DirectiveLine &D = List.Directives.emplace_back(Next);
    D.Name = Raw.Name;
    D.Begin = OffsetOf(Raw.Text.begin());
    D.End = Raw.End;
    D.ArgumentOffset =
        OffsetOf(Raw.Arguments.empty() ? Raw.Text.end()
                                       : Raw.Arguments.front().Text.begin());
    D.Argument = Text.slice(D.ArgumentOffset, OffsetOf(Raw.Text.end()));
    First = std::min(First, D.Begin);
    Next.FollowsCode = false;
    Next.LeadsFile &= D.Name == "pragma";
  });
  List.FirstToken = beforeOwnComment(Text, First);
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
