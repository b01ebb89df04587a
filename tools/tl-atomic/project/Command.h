//===- Command.h - Finds the compilation in a command -----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_COMMAND_H
#define TL_ATOMIC_TOOL_PROJECT_COMMAND_H

#include "project/Flags.h"

namespace tl_atomic::command {

/// Reads a whole command, run in \p Folder. Returns nothing for one that does
/// not compile \p File as CUDA.
Expected<std::optional<Flags>> readCommand(ArrayRef<std::string> Command,
                                           StringRef File, StringRef Folder);

/// Adds \p Words, with the flags that the environment gives every nvcc.
Error addNvccFlags(Flags &Result, ArrayRef<std::string> Words,
                   StringRef Folder);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_COMMAND_H
