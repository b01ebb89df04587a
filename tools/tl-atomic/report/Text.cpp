//===- Text.cpp - Findings as Clang prints them ---------------------------===//

#include "fix/EditSet.h"
#include "report/Inventory.h"
#include "support/Json.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Unicode.h"

namespace tl_atomic::command {

using Color = raw_ostream::Colors;

/// \p Text with nothing in it that a terminal would obey.
std::string printable(StringRef Text) {
  std::string Safe;
  for (const char C : asUtf8(Text)) {
    if (C == '\t' || C == '\n')
      Safe += C == '\t' ? "    " : " ";
    else if (llvm::isASCII(C) && !llvm::isPrint(C))
      Safe += "<U+00" + llvm::toHex(StringRef(&C, 1)) + ">";
    else
      Safe += C;
  }
  return Safe;
}

static size_t widthOf(StringRef Text) {
  const std::string Shown = printable(Text);
  const int Width = llvm::sys::unicode::columnWidthUTF8(Shown);
  return Width < 0 ? Shown.size() : Width;
}

static void printSnippet(raw_ostream &Out, const Report &Run,
                         const Remark &Where, ArrayRef<Edit> Fix) {
  const SourceText &Text = Run.Texts.current(Where.File);
  const Position At = Text.position(Where.Offset);
  const StringRef Line = Text.line(At.Line);
  constexpr size_t MaxLineLength = 4096;
  if (Line.empty() || Line.size() > MaxLineLength)
    return;
  const unsigned Start = Line.data() - Text.bytes().data();
  const auto ColumnOf = [&](unsigned Offset) {
    return widthOf(Line.take_front(std::max(Offset, Start) - Start));
  };
  const std::string Number = std::to_string(At.Line);
  const size_t Margin = std::max<size_t>(5, Number.size() + 1);
  Out.indent(Margin - Number.size())
      << Number << " | " << printable(Line) << '\n';
  const auto PrintBelow = [&](StringRef Marks, bool Bold) {
    Out.indent(Margin) << " | ";
    Out.changeColor(Color::GREEN, Bold) << Marks;
    Out.resetColor() << '\n';
  };

  std::string Marks(ColumnOf(Where.Begin), ' ');
  Marks.resize(std::max(ColumnOf(Where.End), ColumnOf(Where.Offset) + 1), '~');
  Marks[ColumnOf(Where.Offset)] = '^';
  PrintBelow(Marks, /*Bold=*/true);

  std::vector<Edit> Here;
  llvm::copy_if(Fix, std::back_inserter(Here), [&](const Edit &Each) {
    return Each.File == Where.File &&
           !StringRef(Each.Text).contains("#include <tl_atomic/") &&
           Each.Offset + Each.Length >= Start &&
           Text.position(Each.Offset).Line <=
               Text.position(std::max(Where.End, Where.Offset)).Line;
  });
  if (Here.empty())
    return;
  if (const Edit &Only = Here.front();
      Here.size() == 1 && !Only.Text.empty() &&
      !StringRef(Only.Text).contains('\n') &&
      Text.position(Only.Offset).Line == At.Line)
    return PrintBelow(std::string(ColumnOf(Only.Offset), ' ') +
                          printable(Only.Text),
                      /*Bold=*/false);
  // The pieces of several edits make no sense apart.
  const unsigned From = Text.lineStart(
      std::min(At.Line, Text.position(Here.front().Offset).Line));
  const unsigned To = Text.lineStart(
      Text.position(Here.back().Offset + Here.back().Length).Line + 1);
  const std::string Fixed =
      applyEdits(Text.bytes().slice(From, To), Here, From);
  for (const StringRef Each : llvm::split(withoutBom(Fixed).rtrim(), '\n'))
    PrintBelow(printable(Each.rtrim()), /*Bold=*/false);
}

static void printRemark(raw_ostream &Out, const Report &Run,
                        const Remark &Where, StringRef Level, Color Tint,
                        StringRef Suffix, ArrayRef<Edit> Fix) {
  const bool HasPlace = !Where.File.empty() && !Where.IsAboutFile;
  Out.changeColor(Color::SAVEDCOLOR, /*Bold=*/true)
      << (Where.File.empty() ? "tl-atomic"
                             : printable(Run.Names.shown(Where.File)));
  if (HasPlace) {
    const Position At = Run.position(Where.File, Where.Offset);
    Out << ':' << At.Line << ':' << At.Column;
  }
  Out << ": ";
  Out.changeColor(Tint, /*Bold=*/true) << Level << ": ";
  Out.resetColor();
  if (Level != "note")
    Out.changeColor(Color::SAVEDCOLOR, /*Bold=*/true);
  Out << printable(Where.Text) << Suffix;
  Out.resetColor() << '\n';
  if (HasPlace)
    printSnippet(Out, Run, Where, Fix);
}

void printText(raw_ostream &Out, const Report &Run) {
  if (Run.Inventory)
    printInventory(Out, *Run.Inventory, Run);
  for (const Finding &Each : Run.Findings) {
    const auto FixIf = [&](bool IsHere) {
      return IsHere ? ArrayRef(Each.Fix) : ArrayRef<Edit>();
    };
    printRemark(Out, Run, Each.Main, "warning", Color::MAGENTA,
                " [" + Each.Check + "]", FixIf(Each.Safety == FixSafety::Safe));
    for (const auto [Index, Note] : llvm::enumerate(Each.Notes))
      printRemark(
          Out, Run, Note, "note", Color::CYAN, "",
          FixIf(Each.Safety == FixSafety::Unsafe && Index == Each.FixNote));
  }
}

void printErrors(raw_ostream &Out, const Report &Run) {
  // Later errors mostly follow from the first.
  constexpr size_t MaxErrorsAFile = 20;
  constexpr size_t MaxNotes = 8;
  std::map<StringRef, size_t> Counts;
  size_t Hidden = 0;
  for (const Finding &Each : Run.Errors) {
    if (++Counts[Each.Main.File] > MaxErrorsAFile) {
      ++Hidden;
      continue;
    }
    printRemark(Out, Run, Each.Main, "error", Color::RED,
                Each.Passes.empty() ? ""
                                    : " [" + llvm::join(Each.Passes, ",") + "]",
                {});
    for (const Remark &Note : ArrayRef(Each.Notes).take_front(MaxNotes))
      printRemark(Out, Run, Note, "note", Color::CYAN, "", {});
  }
  if (Hidden)
    Out << "tl-atomic: " << counted(Hidden, "more error") << " not shown\n";
}

void printSummary(raw_ostream &Out, const Report &Run, bool IsDryRun) {
  Out << "tl-atomic: " << counted(Run.Findings.size(), "finding") << " in "
      << counted(Run.Files, "file");
  if (Run.FilesWithoutAtomics)
    Out << " (" << Run.FilesWithoutAtomics << " without atomics)";
  if (!Run.Findings.empty())
    Out << ", " << Run.count(FixSafety::Safe) << " fixable with --fix";
  if (const size_t Unsafe = Run.count(FixSafety::Unsafe))
    Out << ", " << Unsafe << " more with --unsafe-fixes";
  if (Run.Fixed)
    Out << "; " << Run.Fixed << (IsDryRun ? " fixed by the patch" : " fixed");
  if (Run.Baselined)
    Out << "; " << Run.Baselined << " in the baseline";
  if (!Run.Unjudged.empty())
    Out << "; " << Run.Unjudged.size() << " not judged";
  if (!Run.Tolerated.empty())
    Out << "; " << counted(Run.Tolerated.size(), "error")
        << " that nvcc does not share";
  if (!Run.Errors.empty())
    Out << "; the analysis is incomplete ("
        << counted(Run.Errors.size(), "error") << ")";
  Out << '\n';
}

} // namespace tl_atomic::command
