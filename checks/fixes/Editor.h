//===- Editor.h - Edits code where it is spelled ----------------*- C++ -*-===//

#ifndef TL_ATOMIC_FIXES_EDITOR_H
#define TL_ATOMIC_FIXES_EDITOR_H

#include "analysis/Vocabulary.h"
#include "fixes/Fix.h"

namespace tl_atomic {

/// Collects edits to one construct, in a file, in a macro's argument or in a
/// macro's definition. If any part cannot be edited, there is no fix.
class Editor {
public:
  /// \p Anchor is a token of the construct, and says where it is spelled.
  Editor(const Vocabulary &Words, clang::SourceLocation Anchor);

  bool isInMacroDefinition() const { return IsInDefinition; }

  void replace(clang::SourceRange Range, llvm::StringRef Text);
  /// Removes a statement with its semicolon, and the space up to what follows.
  void removeStatement(clang::SourceRange Range);
  void insertBefore(clang::SourceLocation Token, llvm::StringRef Text);
  void wrap(clang::SourceRange Range, llvm::StringRef Before,
            llvm::StringRef After);
  std::string text(clang::SourceRange Range);
  /// Whether a conditional or another directive, pragmas aside, lies within.
  bool spansDirective(clang::SourceRange Range);
  void giveUp() { HasFailed = true; }

  std::optional<Fix> finish(bool IsSafe, std::string Description);

private:
  clang::CharSourceRange spelled(clang::SourceRange Range);
  std::string commentsOf(clang::CharSourceRange Place,
                         llvm::StringRef Kept) const;

  const Vocabulary &Words;
  const clang::SourceManager &SM;
  clang::SourceLocation Anchor;
  bool IsInDefinition = false;
  bool HasFailed = false;
  llvm::SmallVector<clang::FixItHint, 2> Edits;
};

bool haveSameEdits(const Fix &A, const Fix &B);

} // namespace tl_atomic

#endif // TL_ATOMIC_FIXES_EDITOR_H
