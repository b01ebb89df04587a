//===- Files.h - Paths, and reading and writing files -----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_FILES_H
#define TL_ATOMIC_TOOL_SUPPORT_FILES_H

#include "support/Basics.h"

namespace tl_atomic::command {

std::string joinPath(StringRef Folder, const Twine &Name);

/// \p Path made absolute against \p Base, or else the working directory. Keeps
/// symbolic links, because includes resolve against the path as it is spelled.
std::string absolutePath(StringRef Path, StringRef Base = {});

/// The one name of a file, however it is reached. It need not exist.
std::string realPath(StringRef Path);

/// Whether \p Path is \p Folder or lies below it.
bool isInside(StringRef Path, StringRef Folder);

/// The way from \p Folder to \p Path; both are absolute.
std::string relativePath(StringRef Path, StringRef Folder);

/// \p Folder and every folder above it, innermost first.
Strings ancestors(StringRef Folder);

/// The paths in \p Folder, sorted; none if it cannot be read.
Strings listFolder(StringRef Folder);

bool isFile(const Twine &Path);
bool isFolder(const Twine &Path);

constexpr unsigned MaxSourceMiB = 64;
constexpr unsigned MaxDataMiB = 1024;

Expected<std::string> readFile(StringRef Path, unsigned MaxMiB = MaxSourceMiB);

StringRef withoutBom(StringRef Text);

/// Replaces or creates a file in one step, so that a reader, or a kill, finds
/// it old or new. Follows a symbolic link, and keeps the mode and the owner.
Error writeAtomically(StringRef Path, StringRef Contents);

/// An environment variable's value; empty if it is not set.
std::string environment(StringRef Name);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_FILES_H
