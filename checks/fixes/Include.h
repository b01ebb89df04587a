//===- Include.h - Adds the runtime's header to a file ----------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_INCLUDE_H
#define TL_ATOMIC_FIXES_INCLUDE_H

#include "fixes/Directives.h"
#include "clang/Basic/Diagnostic.h"

namespace tl_atomic {

/// The edit that makes the runtime visible at \p Use, unless it already is.
std::optional<clang::FixItHint> includeRuntime(clang::SourceLocation Use,
                                               const DirectiveList &List,
                                               const clang::SourceManager &SM);

/// Whether \p Use is in a header that is written for host compilers too, in a
/// part that is not kept from them.
bool hostMayRead(clang::SourceLocation Use, const DirectiveList &List,
                 const clang::SourceManager &SM);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_INCLUDE_H
