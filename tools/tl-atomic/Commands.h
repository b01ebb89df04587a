//===- Commands.h - What the command can be asked to do ---------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_COMMANDS_H
#define TL_ATOMIC_TOOL_COMMANDS_H

#include "Options.h"

namespace tl_atomic::command {

ExitStatus lint(const Options &Given);
Error exportCommands(const Options &Given);
ExitStatus doctor(const Options &Given);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_COMMANDS_H
