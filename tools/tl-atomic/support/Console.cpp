//===- Console.cpp - Messages on standard error ---------------------------===//

#include "support/Console.h"
#include "support/Files.h"
#include "llvm/ADT/StringSet.h"

namespace tl_atomic::command {

bool wantsColor(const raw_ostream &Stream) {
  return Stream.has_colors() && environment("NO_COLOR").empty();
}

static void print(StringRef Level, raw_ostream::Colors Color,
                  const Twine &Message) {
  static llvm::StringSet<> Printed;
  if (!Printed.insert((Level + Message).str()).second)
    return;
  showProgress("");
  raw_ostream &Out = llvm::errs();
  Out << "tl-atomic: ";
  Out.changeColor(Color, /*Bold=*/true) << Level << ": ";
  Out.resetColor() << Message << '\n';
}

void printError(const Twine &Message) {
  print("error", raw_ostream::RED, Message);
}

void printError(Error Problem) { printError(toString(std::move(Problem))); }

void printWarning(const Twine &Message) {
  print("warning", raw_ostream::MAGENTA, Message);
}

void printNote(const Twine &Message) {
  print("note", raw_ostream::CYAN, Message);
}

void showProgress(const Twine &Text) {
  static bool Showing = false;
  if (!llvm::errs().is_displayed() || environment("TERM") == "dumb")
    return;
  const std::string Line = Text.str();
  if (Showing || !Line.empty())
    llvm::errs() << "\r\033[K" + Line;
  Showing = !Line.empty();
}

} // namespace tl_atomic::command
