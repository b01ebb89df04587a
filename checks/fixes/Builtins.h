//===- Builtins.h - Fixes that need no header -------------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_BUILTINS_H
#define TL_ATOMIC_FIXES_BUILTINS_H

#include "fixes/Retarget.h"

namespace tl_atomic {

/// The integer type on which a built-in does exactly what \p Shape means for
/// \p Cell; empty if there is none.
llvm::StringRef equivalentType(const Api &Shape, Element Cell);

/// Makes the built-in that \p Site names work on its object's own type, or on
/// an equivalent one.
std::optional<Fix> rewriteToBuiltin(const CallSite &Site, Casts What,
                                    UnitFacts &Facts);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_BUILTINS_H
