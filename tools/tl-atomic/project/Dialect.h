//===- Dialect.h - Flags that give both compilers one view ------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_DIALECT_H
#define TL_ATOMIC_TOOL_PROJECT_DIALECT_H

#include "project/Toolkit.h"

namespace tl_atomic::command {

/// The flags under which Clang reads a file as \p Command does.
Strings clangFlags(const Flags &Command, const Toolkit &Cuda);

/// The same for a host compiler's command.
Strings hostFlags(const Flags &Command);

/// The command with which nvcc checks such a file; empty if it cannot.
Strings nvccCommand(const Flags &Command, const Toolkit &Cuda);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_DIALECT_H
