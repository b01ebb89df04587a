//===- Directives.h - The preprocessor lines of a file ----------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_DIRECTIVES_H
#define TL_ATOMIC_FIXES_DIRECTIVES_H

#include "clang/Basic/SourceManager.h"

namespace tl_atomic {

struct DirectiveLine {
  llvm::StringRef Name;
  /// The rest of the line, without a trailing comment.
  llvm::StringRef Argument;
  unsigned ArgumentOffset = 0;
  /// Offsets of the '#' and of the next line.
  unsigned Begin = 0, End = 0;
  unsigned BraceDepth = 0;
  /// There is code between the previous directive and this one.
  bool FollowsCode = false;
  /// Only comments and pragmas come before.
  bool LeadsFile = false;

  bool opens() const { return Name.starts_with("if"); }
  bool alternates() const { return Name.starts_with("el"); }
  bool closes() const { return Name == "endif"; }
};

struct DirectiveList {
  std::vector<DirectiveLine> Directives;
  /// Where a line can go that precedes all code but follows the comments that
  /// head the file.
  unsigned FirstToken = 0;
};

/// Reads the text, so skipped branches count too.
DirectiveList readDirectives(clang::FileID File,
                             const clang::SourceManager &SM);

/// The indices of the #if, #elif and #else lines whose branches hold
/// \p Offset, outermost first.
llvm::SmallVector<size_t>
enclosingBranches(llvm::ArrayRef<DirectiveLine> Directives, unsigned Offset);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_DIRECTIVES_H
