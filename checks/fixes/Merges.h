//===- Merges.h - Makes one call of several adds ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_MERGES_H
#define TL_ATOMIC_FIXES_MERGES_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

enum class Merge : uint8_t {
  /// Into one store_add of adjacent cells.
  Lanes,
  /// Into one warp_add.
  InWarp,
};

/// Replaces \p Adds, which belong to \p Run, or else its loop. For lanes they
/// come in the order of their cells.
Fix mergeAdds(const AddRun &Run, llvm::ArrayRef<const AddStatement *> Adds,
              Merge How, UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_MERGES_H
