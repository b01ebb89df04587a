//===- Updates.h - Fixes that make an update happen once --------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_UPDATES_H
#define TL_ATOMIC_FIXES_UPDATES_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// Turns "x += v", "++x", "x = max(x, v)" and their like into an atomic.
std::optional<Fix> updateAtomically(const Party &Store, UnitFacts &Facts);

/// Replaces the second read of a counter by what the addition returned.
std::optional<Fix> useResult(const Hazard &Race, UnitFacts &Facts);

/// Leaves the addition of a total to the first lane or thread.
std::optional<Fix> electFirst(const Hazard &Race, UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_UPDATES_H
