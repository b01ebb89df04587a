//===- Packages.h - Where missing headers come from -------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_PACKAGES_H
#define TL_ATOMIC_TOOL_PROJECT_PACKAGES_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// The command that installs \p Header; empty if it is of no known library.
StringRef installerOf(StringRef Header);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_PACKAGES_H
