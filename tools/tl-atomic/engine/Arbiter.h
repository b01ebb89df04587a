//===- Arbiter.h - Asks nvcc about Clang's errors ---------------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_ENGINE_ARBITER_H
#define TL_ATOMIC_TOOL_ENGINE_ARBITER_H

#include "engine/Analysis.h"
#include "project/Unit.h"
#include "support/Process.h"
#include "support/Sources.h"
#include <set>

namespace tl_atomic::command {

/// The units whose errors cost no device code, and are Clang's alone: nvcc
/// finds no fault in the files on disk but those that findings explain.
std::set<const Unit *> acceptedByNvcc(ArrayRef<const Unit *> Units,
                                      ArrayRef<Analysis> Results,
                                      Sources &Texts,
                                      const WorkerLimits &Limits);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_ENGINE_ARBITER_H
