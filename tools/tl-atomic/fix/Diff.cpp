//===- Diff.cpp - Edits as a patch ----------------------------------------===//

#include "fix/Diff.h"
#include "fix/EditSet.h"

namespace tl_atomic::command {

namespace {
/// The old lines from First to before End, and the lines that replace them.
struct Change {
  unsigned First;
  unsigned End;
  std::string Text;
};
} // namespace

static constexpr unsigned ContextLines = 3;

static StringRef lines(const SourceText &Text, unsigned First, unsigned End) {
  return Text.bytes().slice(Text.lineStart(First), Text.lineStart(End));
}

static std::vector<Change> changes(const SourceText &Old,
                                   ArrayRef<Edit> Edits) {
  const auto LineOf = [&](unsigned Offset) {
    return Old.position(Offset).Line;
  };
  std::vector<Change> All;
  while (!Edits.empty()) {
    unsigned First = LineOf(Edits.front().Offset);
    unsigned Last = First;
    size_t Count = 0;
    for (; Count < Edits.size() && LineOf(Edits[Count].Offset) <= Last; ++Count)
      Last = LineOf(Edits[Count].Offset + Edits[Count].Length);
    unsigned End = std::min(Last, Old.lineCount()) + 1;
    const std::string Replaced = applyEdits(
        lines(Old, First, End), Edits.take_front(Count), Old.lineStart(First));
    Edits = Edits.drop_front(Count);

    // An inserted line leaves the line that it was put before as it is.
    StringRef New = Replaced;
    if (First < End) {
      StringRef Rest = New;
      if (Rest.consume_back(lines(Old, End - 1, End)) &&
          (Rest.empty() || Rest.ends_with("\n"))) {
        New = Rest;
        --End;
      }
    }
    if (First < End && lines(Old, First, First + 1).ends_with("\n") &&
        New.consume_front(lines(Old, First, First + 1)))
      ++First;
    if (First < End || !New.empty())
      All.push_back({First, End, New.str()});
  }
  return All;
}

/// Adds \p Text with \p Mark before each line, and returns how many there are.
static unsigned addLines(std::string &Hunk, char Mark, StringRef Text) {
  unsigned Count = 0;
  for (; !Text.empty(); ++Count) {
    const bool IsEnded = Text.contains('\n');
    const auto [Line, Rest] = Text.split('\n');
    Hunk += Mark + Line.str() +
            (IsEnded ? "\n" : "\n\\ No newline at end of file\n");
    Text = Rest;
  }
  return Count;
}

static std::string quoted(StringRef Side, StringRef Name) {
  const auto IsPlain = [](char C) {
    return llvm::isPrint(C) && C != '"' && C != '\\' && C != ' ';
  };
  if (llvm::all_of(Name, IsPlain))
    return (Side + Name).str();
  std::string Text;
  llvm::raw_string_ostream(Text).write_escaped(Name);
  return ("\"" + Side + Text + "\"").str();
}

void printDiff(raw_ostream &Out, StringRef Name, const SourceText &Old,
               ArrayRef<Edit> Edits) {
  const std::vector<Change> All = changes(Old, Edits);
  if (All.empty())
    return;
  const std::string A = quoted("a/", Name);
  const std::string B = quoted("b/", Name);
  Out << "diff --git " << A << ' ' << B << "\n--- " << A << "\n+++ " << B
      << '\n';
  unsigned Growth = 0;
  for (auto Next = All.begin(); Next != All.end();) {
    const unsigned First =
        Next->First - std::min(Next->First - 1, ContextLines);
    unsigned Line = First;
    unsigned NewCount = 0;
    std::string Hunk;
    for (; Next != All.end() && Next->First <= Line + (2 * ContextLines);
         ++Next) {
      NewCount += addLines(Hunk, ' ', lines(Old, Line, Next->First));
      addLines(Hunk, '-', lines(Old, Next->First, Next->End));
      NewCount += addLines(Hunk, '+', Next->Text);
      Line = Next->End;
    }
    const unsigned Trailing =
        addLines(Hunk, ' ', lines(Old, Line, Line + ContextLines));
    const unsigned OldCount = Line - First + Trailing;
    NewCount += Trailing;
    Out << "@@ -" << First << ',' << OldCount << " +" << First + Growth << ','
        << NewCount << " @@\n"
        << Hunk;
    Growth += NewCount - OldCount;
  }
}

} // namespace tl_atomic::command
