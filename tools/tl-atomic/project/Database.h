//===- Database.h - Reads compilation databases -----------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_DATABASE_H
#define TL_ATOMIC_TOOL_PROJECT_DATABASE_H

#include "support/Basics.h"

namespace tl_atomic::command {

struct DatabaseEntry {
  std::string Folder;
  std::string File;
  Strings Command;
};

struct Database {
  std::string Path;
  std::vector<DatabaseEntry> Entries;
};

/// Reads \p Path: a compile_commands.json, a folder that holds one, or a Ninja
/// build folder such as PyTorch's extensions leave.
Expected<Database> loadDatabase(StringRef Path);

/// The compile_commands.json in or above \p Folder, or in a build/ there; empty
/// if there is none.
std::string discoverDatabase(StringRef Folder);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_DATABASE_H
