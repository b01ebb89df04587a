//===- Target.h - A GPU architecture, or the host ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_MODEL_TARGET_H
#define TL_ATOMIC_MODEL_TARGET_H

#include "llvm/ADT/StringRef.h"
#include <optional>
#include <string>
#include <utility>

namespace tl_atomic {

/// Compute capability times ten: 90 for sm_90 and sm_90a.
using Arch = unsigned;

/// The lowest architecture that CUDA 13 compiles for, and nvcc's default.
inline constexpr Arch AssumedArch = 75;

/// What one pass compiles for.
struct Target {
  /// Zero for the host.
  Arch Number = 0;
  /// 'a', 'f' or none.
  char Suffix = 0;
  /// Nobody asked for it. Comparisons ignore this.
  bool IsAssumed = false;

  bool isHost() const { return Number == 0; }
  /// Whether what first appears on \p Since is missing. The host pass declares
  /// everything.
  bool lacks(Arch Since) const { return !isHost() && Number < Since; }
  /// Such as "sm_90a".
  std::string name() const;

  friend bool operator<(Target A, Target B) {
    return std::pair(A.Number, A.Suffix) < std::pair(B.Number, B.Suffix);
  }
  friend bool operator==(Target A, Target B) { return !(A < B) && !(B < A); }
};

/// Reads what Target::name writes.
std::optional<Target> parseTarget(llvm::StringRef Name);

} // namespace tl_atomic

#endif // TL_ATOMIC_MODEL_TARGET_H
