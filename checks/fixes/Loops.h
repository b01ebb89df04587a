//===- Loops.h - Replaces a retry loop by its operation ---------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_LOOPS_H
#define TL_ATOMIC_FIXES_LOOPS_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// The built-in that does \p Found in hardware or, if none does, the runtime's
/// function.
std::string replacementFor(const Emulation &Found, UnitFacts &Facts);

/// Replaces the function's body, or the loop and the variables that only it
/// needs.
Fix replaceLoop(const Emulation &Found, UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_LOOPS_H
