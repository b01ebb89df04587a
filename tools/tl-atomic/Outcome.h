//===- Outcome.h - What the units' results add up to ------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_OUTCOME_H
#define TL_ATOMIC_TOOL_OUTCOME_H

#include "project/Unit.h"
#include "report/Report.h"
#include <set>

namespace tl_atomic::command {

/// Fills in all of \p Run that is not about findings. nvcc accepts the units in
/// \p Accepted, whatever Clang says.
void summarize(Report &Run, ArrayRef<const Unit *> Units,
               ArrayRef<Analysis> Results,
               const std::set<const Unit *> &Accepted);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_OUTCOME_H
