//===- Library.h - Tells users' code from library code ----------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_LIBRARY_H
#define TL_ATOMIC_FRONTEND_LIBRARY_H

#include "llvm/ADT/StringRef.h"

namespace clang {
class SourceLocation;
class SourceManager;
} // namespace clang

namespace tl_atomic {

/// Whether a header at \p Path belongs to an installed or vendored library.
bool isVendoredPath(llvm::StringRef Path);

/// Whether a header that is no system header is the own code of whoever wrote
/// \p MainFile. Both paths are absolute.
bool isUserHeader(llvm::StringRef Header, llvm::StringRef MainFile);

/// Whether \p Loc is expanded in code that the user maintains. Findings and
/// edits go nowhere else.
bool isUserCode(clang::SourceLocation Loc, const clang::SourceManager &SM);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_LIBRARY_H
