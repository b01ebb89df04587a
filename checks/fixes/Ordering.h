//===- Ordering.h - Fixes that order two threads ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_ORDERING_H
#define TL_ATOMIC_FIXES_ORDERING_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// The built-in fence of scope \p Among, such as "__threadfence()".
llvm::StringRef fenceFor(Scope Among);

/// Gives the atomic or fence of \p Narrow the scope \p Wanted.
std::optional<Fix> widenScope(const Party &Narrow, Scope Wanted,
                              UnitFacts &Facts);

/// Adds a fence before the signal, or after the wait, of a hand-off.
std::optional<Fix> addRelease(const Hazard &Race, UnitFacts &Facts);
std::optional<Fix> addAcquire(const Hazard &Race, UnitFacts &Facts);

/// Adds a barrier of the block between two parties.
std::optional<Fix> addBarrier(const Party &Earlier, const Party &Later,
                              UnitFacts &Facts);

/// Makes the plain read of \p Poll volatile.
std::optional<Fix> readAsVolatile(const Party &Poll, UnitFacts &Facts);

/// Gives a compare-exchange its expected value again after each failure.
std::optional<Fix> resetExpected(const Hazard &Race, UnitFacts &Facts);

/// The jump that leaves a critical section without its release.
const clang::Stmt *earlyExit(const Hazard &Race, UnitFacts &Facts);
/// Repeats the release before that jump.
std::optional<Fix> releaseEarly(const Hazard &Race, UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_ORDERING_H
