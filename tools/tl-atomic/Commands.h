//===- Commands.h - What the command can be asked to do ---------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_COMMANDS_H
#define TL_ATOMIC_TOOL_COMMANDS_H

#include "Options.h"

namespace tl_atomic::command {

ExitStatus lint(const Options &Given);

/// What a check before a compilation has to say.
struct Advance {
  ExitStatus Status = Clean;
  std::string Findings;
  /// Why the check is incomplete. It is news only if the compiler succeeds.
  std::string Errors;
};
Advance lintPending(const Options &Given);

/// Checks what \p Arguments compile, and runs nvcc with them.
int standInForNvcc(const Strings &Arguments);
/// Makes a copy of the toolkit, of links, in which nvcc is the stand-in.
Expected<std::string> makeCudaHome(const Options &Given);

Error exportCommands(const Options &Given);
ExitStatus doctor(const Options &Given);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_COMMANDS_H
