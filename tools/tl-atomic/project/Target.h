//===- Target.h - GPU architectures by name ---------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_TARGET_H
#define TL_ATOMIC_TOOL_PROJECT_TARGET_H

#include "model/Target.h"
#include "support/Basics.h"

namespace tl_atomic::command {

/// The nearest that Clang has, which is sm_100 for sm_100f. Macros make up the
/// difference.
Target forClang(Target Gpu);

constexpr Target DefaultTarget{AssumedArch};

/// Reads a list of targets as nvcc, CMake or PyTorch spell it: "sm_80,90a",
/// "80-real;90" or "8.0 9.0+PTX". \p Nvcc, which may be empty, is asked what
/// "all", "all-major" and "native" mean; with no GPU, "native" means none.
Expected<std::vector<Target>> parseTargets(ArrayRef<std::string> Lists,
                                           StringRef Nvcc);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_TARGET_H
