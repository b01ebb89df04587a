//===- Repository.h - The files of a checkout -------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_REPOSITORY_H
#define TL_ATOMIC_TOOL_PROJECT_REPOSITORY_H

#include "support/Basics.h"
#include "llvm/ADT/StringMap.h"

namespace tl_atomic::command {

/// The top of the Git work tree around \p Folder, or else \p Folder.
std::string checkoutOf(StringRef Folder);

class Repository {
public:
  explicit Repository(std::string Root) : Root(std::move(Root)) {}

  /// The include folder that has \p Header and is nearest to \p Includer; empty
  /// if none has it.
  std::string folderWith(StringRef Header, StringRef Includer);

  /// The flags that the build scripts above \p File spell out, of the kinds
  /// that hold for all files.
  const Strings &scriptFlags(StringRef File);

  /// The first literal value that they give \p Macro, as a flag; else empty.
  std::string definitionOf(StringRef Macro, StringRef File);

private:
  void index();
  /// The lines of the build scripts from \p Folder up, without comments.
  const Strings &scriptLines(StringRef Folder);

  std::string Root;
  std::optional<llvm::StringMap<Strings>> ByName;
  llvm::StringMap<Strings> ScriptLines, ScriptFlags;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_REPOSITORY_H
