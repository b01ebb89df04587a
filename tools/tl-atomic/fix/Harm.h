//===- Harm.h - Compares a unit before and after its fixes ------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_FIX_HARM_H
#define TL_ATOMIC_TOOL_FIX_HARM_H

#include "engine/Analysis.h"
#include "llvm/ADT/DenseSet.h"

namespace tl_atomic::command {

/// It knows nothing of the rules, and so does not share their mistakes.
class HarmFinder {
public:
  /// Lets fixes change what \p Result has a finding on, in any unit.
  void allowFor(const Analysis &Result) {
    Faulty.insert_range(Result.Meant.Faulty);
  }

  /// A new error, or else an expression that has another meaning.
  std::optional<Remark> find(const Analysis &Before, const Analysis &Now) const;

private:
  llvm::DenseSet<uint64_t> Faulty;
};

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_FIX_HARM_H
