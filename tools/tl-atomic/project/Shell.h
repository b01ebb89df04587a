//===- Shell.h - Command lines as a shell reads them ------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_SHELL_H
#define TL_ATOMIC_TOOL_PROJECT_SHELL_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// Splits a command as a POSIX shell does, with no expansion.
Strings splitCommand(StringRef Command);

struct SimpleCommand {
  std::string Folder;
  Strings Words;
};

/// The programs that \p Words run, through "sh -c", "&&" and "cd".
std::vector<SimpleCommand> simpleCommands(ArrayRef<std::string> Words,
                                          std::string Folder);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_SHELL_H
