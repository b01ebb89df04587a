//===- DirectiveLexer.h - Splits code from directives -----------*- C++ -*-===//

#ifndef TL_ATOMIC_FRONTEND_DIRECTIVELEXER_H
#define TL_ATOMIC_FRONTEND_DIRECTIVELEXER_H

#include "clang/Basic/TokenKinds.h"
#include "llvm/ADT/STLFunctionalExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringRef.h"

namespace tl_atomic {

/// A token whose Text lies in the file's. Keywords are raw identifiers.
struct RawToken {
  clang::tok::TokenKind Kind = clang::tok::unknown;
  llvm::StringRef Text;
};

struct RawDirective {
  /// From the '#' to the last token.
  llvm::StringRef Text;
  /// Such as "ifdef"; empty for a lone '#'.
  llvm::StringRef Name;
  /// What follows the name. The header of an include is one token.
  llvm::SmallVector<RawToken> Arguments;
  /// The offset of the next line.
  unsigned End = 0;
};

/// Reads \p File, which a null byte must follow, without preprocessing it, so
/// skipped branches count too.
void lexDirectives(llvm::StringRef File,
                   llvm::function_ref<void(RawToken)> OnCode,
                   llvm::function_ref<void(const RawDirective &)> OnDirective);

} // namespace tl_atomic

#endif // TL_ATOMIC_FRONTEND_DIRECTIVELEXER_H
