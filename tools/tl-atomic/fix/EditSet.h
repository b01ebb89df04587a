//===- EditSet.h - Edits to many files, in memory ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_FIX_EDITSET_H
#define TL_ATOMIC_TOOL_FIX_EDITSET_H

#include "engine/Finding.h"
#include "support/Sources.h"
#include <set>

namespace tl_atomic::command {

/// \p Change as it must be made in \p Text: with the file's own line ends, and
/// behind its byte order mark.
Edit fitted(Edit Change, StringRef Text);

/// The fixes of one round. They refer to the same text and do not overlap.
class EditSet {
public:
  /// Adds all of \p Fix or, if it collides with an earlier one, none. An edit
  /// that two fixes share, such as an include, is made once.
  bool add(ArrayRef<Edit> Fix);

  /// In the order of the text.
  const std::map<std::string, std::set<Edit>> &byFile() const { return Files; }

private:
  bool collides(const Edit &New) const;

  std::map<std::string, std::set<Edit>> Files;
};

/// One file's edits over all rounds, in terms of its original text.
class EditHistory {
public:
  /// \p Round refers to the text as the earlier rounds left it.
  void add(const std::set<Edit> &Round);
  const std::vector<Edit> &edits() const { return Edits; }
  /// Where \p Offset of the edited text was, or the edit that wrote it.
  unsigned originalOffset(unsigned Offset) const;

private:
  std::vector<Edit> Edits;
};

/// \p Text, which starts at \p Offset in its file, after the sorted \p Edits.
std::string applyEdits(StringRef Text, ArrayRef<Edit> Edits,
                       unsigned Offset = 0);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_FIX_EDITSET_H
