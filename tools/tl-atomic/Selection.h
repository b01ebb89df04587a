//===- Selection.h - Narrows a run to a shard or a change -------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SELECTION_H
#define TL_ATOMIC_TOOL_SELECTION_H

#include "engine/Survey.h"

namespace tl_atomic::command {

/// Keeps every \p Count-th file of the sorted \p Units, from the \p Index-th.
void keepShard(std::vector<const Unit *> &Units, unsigned Index,
               unsigned Count);

/// Keeps the units that the changes since \p Revision can affect, committed or
/// not.
Error keepChanged(std::vector<const Unit *> &Units, StringRef Revision,
                  Surveyor &Surveys);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SELECTION_H
