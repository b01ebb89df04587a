//===- Flags.h - Reads nvcc and Clang command lines -------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_FLAGS_H
#define TL_ATOMIC_TOOL_PROJECT_FLAGS_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// What a command line says about how a file is parsed. Paths are absolute.
struct Flags {
  /// The flags that matter to parsing, as Clang spells them.
  Strings Clang;
  /// nvcc's switches that Clang has only a macro for.
  Strings NvccSwitches;
  /// The host compiler's flags that may predefine macros.
  Strings Host;
  /// The flags that can change the code's meaning, and are not followed.
  Strings Unheeded;
  /// The last -arch, and the targets of the flags that add up.
  std::string Architecture;
  Strings Architectures;
  /// The targets if no flag names any.
  std::string DefaultArchitectures;
  std::string Standard;
  std::string Language; ///< The value of -x.
  std::string Nvcc;     ///< The compiler, if it is nvcc.
  std::string HostCompiler;
  std::string CudaPath;
  /// The words that are neither a flag nor known as the value of one.
  Strings Inputs;
  bool BuiltByClang = false;
  bool BuiltByNvrtc = false;
  bool IsDeviceOnly = false;
  /// Whether -arch=sm_90a stands for itself alone, without compute_90.
  bool IsArchitectureExact = false;
  /// Whether the command stops after preprocessing.
  bool OnlyPreprocesses = false;
  bool Compiles = false;
  /// Whether the command only prints dependencies, its steps or its version.
  bool OnlyInforms = false;
};

constexpr unsigned MaxResponseFileDepth = 16;

/// nvcc splits values at commas.
enum class Spelling : bool { Clang, Nvcc };

/// Adds \p Words, which may mix both compilers' flags, to \p Result. After an
/// error the remaining words are still read.
Error addFlags(Flags &Result, ArrayRef<std::string> Words, StringRef Folder,
               Spelling Style);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_FLAGS_H
