//===- Process.h - Other programs, and worker processes ---------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_SUPPORT_PROCESS_H
#define TL_ATOMIC_TOOL_SUPPORT_PROCESS_H

#include "support/Basics.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace tl_atomic::command {

/// The path of a program on PATH; empty if there is none.
std::string findProgram(StringRef Name);

/// Runs a program and returns its standard output. If it fails, the error
/// holds what it wrote to standard error. With 0 \p Seconds it has no limit.
Expected<std::string> runProgram(const Strings &Command,
                                 unsigned Seconds = 120);

/// The CPU time of this process, and of its children that have ended.
double cpuSeconds();

struct WorkerLimits {
  unsigned Jobs = 1;
  unsigned Seconds = 0; ///< For each task; 0 for no limit.
};

/// Runs \p Work for each of \p Count tasks in a forked process of its own, so
/// that a crash or a hang costs that task alone. \p Done gets each task's
/// result or cause of death, in this process and in any order.
void runInWorkers(size_t Count, const WorkerLimits &Limits,
                  llvm::function_ref<std::string(size_t)> Work,
                  llvm::function_ref<void(size_t, Expected<std::string>)> Done);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_SUPPORT_PROCESS_H
