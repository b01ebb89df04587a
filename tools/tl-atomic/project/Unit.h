//===- Unit.h - A file, and how to parse it ---------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_UNIT_H
#define TL_ATOMIC_TOOL_PROJECT_UNIT_H

#include "project/Target.h"

namespace clang::tidy {
struct ClangTidyOptions;
} // namespace clang::tidy

namespace tl_atomic::command {

struct Unit {
  std::string File; ///< Absolute, as the build spells it.
  std::string RealFile;
  /// Clang's flags for every pass, without the file and the target.
  Strings Flags;
  /// How nvcc would check the file, without it and the targets; empty if there
  /// is no nvcc to ask.
  Strings NvccCommand;
  std::vector<Target> Targets;
  const clang::tidy::ClangTidyOptions *Config = nullptr;
  bool TargetIsAssumed = false;
  /// Whether one compilation builds all targets, which __CUDA_ARCH_LIST__
  /// shows.
  bool TargetsAreOneBuild = false;
  bool BuiltByClang = false;
  bool BuiltByNvrtc = false;
  /// Whether the build has no host pass, as with -cubin.
  bool IsDeviceOnly = false;
  /// Whether it is plain C++, which is parsed only to see that fixes suit it.
  bool IsHostOnly = false;
};

/// One run of the compiler: the device pass for a target, or the host pass.
using Pass = std::optional<Target>;

/// All of Clang's flags for one pass over \p Source, without the file.
Strings passFlags(const Unit &Source, Pass Which);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_UNIT_H
