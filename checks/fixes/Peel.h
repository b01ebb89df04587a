//===- Peel.h - Finds what an argument was before its casts -----*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_PEEL_H
#define TL_ATOMIC_FIXES_PEEL_H

#include "analysis/calls/CallSite.h"

namespace tl_atomic {

/// What a local variable that \p E names was initialised with, if that can be
/// evaluated again at \p E with the same result.
const clang::Expr *stableInitialiser(const clang::Expr *E,
                                     const CallSite &Site);

/// The pointer under the casts of \p E, or \p E.
const clang::Expr *peelPointer(const clang::Expr *E, const CallSite &Site,
                               const Vocabulary &Words);

/// The operand of a call such as __float_as_int.
const clang::Expr *bitCastOperand(const clang::Stmt *S);

/// The number under the bit casts of \p E and its casts from \p Cell, or \p E.
/// For "*(V *)Pointer" it is the pointer, and for "*(V *)&X" it is X.
const clang::Expr *peelValue(const clang::Expr *E, Element Cell,
                             const CallSite &Site, const Vocabulary &Words);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_PEEL_H
