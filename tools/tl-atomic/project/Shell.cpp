//===- Shell.cpp - Command lines as a shell reads them --------------------===//

#include "project/Shell.h"
#include "support/Files.h"
#include "llvm/Support/Path.h"

namespace tl_atomic::command {

Strings splitCommand(StringRef Command) {
  // LLVM's tokenizer takes a backslash as an escape even in single quotes.
  Strings Words;
  bool InWord = false;
  char Quote = 0;
  for (size_t I = 0; I < Command.size(); ++I) {
    char C = Command[I];
    const StringRef Next = Command.substr(I + 1, 1);
    if (C == '\\' && Next == "\n" && Quote != '\'') {
      ++I;
      continue;
    }
    if (!Quote && llvm::isSpace(C)) {
      InWord = false;
      continue;
    }
    if (!Quote && C == ';' && (Next.empty() || llvm::isSpace(Next[0]))) {
      Words.emplace_back(";");
      continue;
    }
    if (!std::exchange(InWord, true))
      Words.emplace_back();
    if (Quote ? C == Quote : C == '"' || C == '\'') {
      Quote = Quote ? '\0' : C;
      continue;
    }
    if (C == '\\' && !Next.empty() &&
        (!Quote || (Quote == '"' && StringRef("\"\\$`").contains(Next))))
      C = Command[++I];
    Words.back() += C;
  }
  return Words;
}

/// The script of "sh -c SCRIPT"; null for another command.
static const std::string *scriptOf(ArrayRef<std::string> Words) {
  Words = Words.drop_until([](StringRef Word) {
    return llvm::is_contained({"sh", "bash", "dash", "zsh"},
                              llvm::sys::path::filename(Word));
  });
  for (size_t I = 1; I + 1 < Words.size(); ++I)
    if (const StringRef Word = Words[I];
        Word.starts_with("-") && !Word.starts_with("--") && Word.ends_with("c"))
      return I == 1 || Words[1][0] == '-' ? &Words[I + 1] : nullptr;
  return nullptr;
}

std::vector<SimpleCommand> simpleCommands(ArrayRef<std::string> Words,
                                          std::string Folder) {
  std::vector<SimpleCommand> All;
  while (!Words.empty()) {
    const ArrayRef<std::string> One = Words.take_until([](StringRef Word) {
      return llvm::is_contained({"&&", "||", ";", "|"}, Word);
    });
    Words = Words.drop_front(std::min(One.size() + 1, Words.size()));
    if (One.size() == 2 && One.front() == "cd")
      Folder = absolutePath(One.back(), Folder);
    else if (const std::string *Script = scriptOf(One))
      llvm::append_range(All, simpleCommands(splitCommand(*Script), Folder));
    else if (!One.empty())
      All.push_back({Folder, One.vec()});
  }
  return All;
}

} // namespace tl_atomic::command
