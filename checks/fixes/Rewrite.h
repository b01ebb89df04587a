//===- Rewrite.h - The edits that retarget one instantiation ----*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_REWRITE_H
#define TL_ATOMIC_FIXES_REWRITE_H

#include "fixes/Retarget.h"

namespace tl_atomic {

/// What all the calls of one spelling have to agree on.
struct Rewriting {
  Casts What = Casts::Keep;
  bool ReadsCell = false;
  /// Whether a floating value is to be cut, and not rounded, for an integer.
  bool Truncates = false;
};

/// Whether \p Site may give an integer destination a value with a fraction.
bool losesFraction(const CallSite &Site, const Vocabulary &Words);

/// Rewrites \p Site into a call to the runtime with the same order, scope and
/// use of the result. Arguments stay where they are, with their comments.
std::optional<Fix> rewriteCall(const CallSite &Site, Rewriting How,
                               UnitFacts &Facts);

/// The destination's and the value's elements once their casts are removed.
std::pair<Element, Element> typesWithoutCasts(const CallSite &Site,
                                              const Vocabulary &Words);

/// "cuda::", or "::cuda::" where another namespace of that name is in the way.
llvm::StringRef cudaPrefix(const clang::FunctionDecl *Function);

/// The arguments that give a function of the runtime an order and a scope, each
/// after a comma.
std::string controlArguments(Order Ordering, Scope Visibility,
                             const clang::FunctionDecl *Function);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_REWRITE_H
