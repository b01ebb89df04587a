//===- GitHub.cpp - Findings as GitHub Actions annotations ----------------===//

#include "report/Report.h"
#include "support/Json.h"

namespace tl_atomic::command {

static std::string escaped(StringRef Text, StringRef Special) {
  std::string Result;
  for (const char C : asUtf8(Text)) {
    if (Special.contains(C))
      Result += "%" + llvm::toHex(StringRef(&C, 1));
    else
      Result += C;
  }
  return Result;
}

static void annotate(raw_ostream &Out, StringRef Level, const Finding &Found,
                     const Report &Run) {
  constexpr StringRef InMessage = "%\r\n";
  constexpr StringRef InProperty = "%\r\n:,";
  const Remark &Main = Found.Main;
  Out << "::" << Level << ' ';
  if (!Main.File.empty())
    Out << "file=" << escaped(Run.Names.fromRoot(Main.File), InProperty) << ',';
  if (!Main.File.empty() && !Main.IsAboutFile) {
    const Position At = Run.characterPosition(Main.File, Main.Offset);
    Out << "line=" << At.Line << ",col=" << At.Column << ',';
  }
  std::string Text = Main.Text;
  for (const Remark &Note : Found.Notes) {
    Text += '\n';
    if (!Note.File.empty())
      Text += Run.Names.fromRoot(Note.File) + ':' +
              std::to_string(Run.position(Note.File, Note.Offset).Line) + ": ";
    Text += "note: " + Note.Text;
  }
  Out << "title=" << (Found.Check.empty() ? "tl-atomic" : Found.Check)
      << "::" << escaped(Text, InMessage) << '\n';
}

void printGitHub(raw_ostream &Out, const Report &Run) {
  for (const Finding &Each : Run.Findings)
    annotate(Out, "warning", Each, Run);
  for (const Finding &Each : Run.Errors)
    annotate(Out, "error", Each, Run);
}

} // namespace tl_atomic::command
