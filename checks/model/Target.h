//===- Target.h - The compilation pass being analysed -----------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_TARGET_H
#define TL_ATOMIC_MODEL_TARGET_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>

namespace tl_atomic {

/// Compute capability times ten: 90 for sm_90 and sm_90a.
using Arch = unsigned;

/// The lowest architecture that CUDA 13 compiles for, and nvcc's default.
inline constexpr Arch AssumedArch = 75;

struct PassTarget {
  std::string Name;
  Arch Number = 0;
  bool IsAssumed = false;

  bool isHost() const { return Number == 0; }
  /// Whether what first appears on \p Since is missing. The host pass declares
  /// everything.
  bool lacks(Arch Since) const { return !isHost() && Number < Since; }
  /// Such as "target sm_80", the words by which the command merges targets.
  std::string describe() const;
};

/// Reads a name such as "sm_100f".
std::optional<PassTarget> parseTarget(llvm::StringRef Name);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_TARGET_H
