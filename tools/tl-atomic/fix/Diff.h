//===- Diff.h - Edits as a patch --------------------------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_FIX_DIFF_H
#define TL_ATOMIC_TOOL_FIX_DIFF_H

#include "engine/Finding.h"
#include "support/Sources.h"

namespace tl_atomic::command {

/// Prints the sorted \p Edits to \p Old in Git's form, for the file \p Name.
void printDiff(raw_ostream &Out, StringRef Name, const SourceText &Old,
               ArrayRef<Edit> Edits);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_FIX_DIFF_H
