//===- Flags.h - Reads nvcc and Clang command lines -------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_FLAGS_H
#define TL_ATOMIC_TOOL_PROJECT_FLAGS_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// What a command line says about how a file is parsed. Paths are absolute.
struct Flags {
  /// The flags that matter to parsing, as Clang spells them.
  Strings Clang;
  Strings Architectures;
  std::string Standard;
  std::string Language; ///< The value of -x.
  std::string Nvcc;     ///< The compiler, if it is nvcc.
  std::string HostCompiler;
  std::string CudaPath;
  bool BuiltByClang = false;
  bool IsDeviceOnly = false;
};

constexpr unsigned MaxResponseFileDepth = 16;

/// Splits a command as a POSIX shell does, with no expansion.
Strings splitCommand(StringRef Command);

/// Reads a whole command, run in \p Folder. Returns nothing for one that does
/// not compile \p File as CUDA.
Expected<std::optional<Flags>> readCommand(ArrayRef<std::string> Command,
                                           StringRef File, StringRef Folder);

/// Adds loose flags, in either compiler's spelling, to \p Result.
Error addFlags(Flags &Result, ArrayRef<std::string> Words, StringRef Folder);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_FLAGS_H
