//===- Overloads.h - Fixes for home-made overloads --------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_OVERLOADS_H
#define TL_ATOMIC_FIXES_OVERLOADS_H

#include "analysis/UnitFacts.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// Whether \p Fill is for a name such as int64_t, which is 'long' on other
/// platforms and has no built-in there.
bool isPlatformsOwn(const Polyfill &Fill);

/// Confines a polyfill to the device passes that lack the built-in, or removes
/// it if there are none.
std::optional<Fix> guardPolyfill(const Polyfill &Fill, const UnitFacts &Facts);

/// Brings the built-ins into the namespace whose overloads hide them at \p
/// Site.
std::optional<Fix> unhideBuiltins(const CallSite &Site, const UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_OVERLOADS_H
