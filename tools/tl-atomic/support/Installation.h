//===- Installation.h - Where the command's own files are -------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_INSTALLATION_H
#define TL_ATOMIC_TOOL_SUPPORT_INSTALLATION_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// The build tree has the layout of an installed tree, and each may be moved.
struct Installation {
  std::string Executable;
  std::string RuntimeInclude;
  std::string ForcedInclude;
  /// Stand-ins for headers that Clang needs and that may not be installed.
  std::string FallbackInclude;
  /// A file that uses what most CUDA code does.
  std::string TrialUnit;
  std::string CheckPages;
  std::string Plugin;
  std::string ClangLibrary; ///< Empty if Clang is linked in.
  /// The folder that holds Clang's own include/; empty if none was found.
  std::string ClangResources;
};

const Installation &installation();

/// The page of the manual for the check with this full name.
std::string checkPage(StringRef Check);

/// Fails, naming it, if a file that every analysis needs is missing.
Error verifyInstallation();

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_INSTALLATION_H
