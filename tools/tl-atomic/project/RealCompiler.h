//===- RealCompiler.h - Finds what the stand-in stands for ------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_REALCOMPILER_H
#define TL_ATOMIC_TOOL_PROJECT_REALCOMPILER_H

#include "support/Basics.h"

namespace tl_atomic::command {

/// Whether a stand-in for nvcc, or the command, started this process. It has
/// checked the sources then.
bool isBelowStandIn();

/// Tells the stand-ins that \p Program may lead to that they are to check
/// nothing, and not to run it again.
void markAsRunning(const std::string &Program);

/// The command that the stand-in is to run for \p Arguments. If it is used as a
/// launcher, they start with the compiler or with another launcher.
Expected<Strings> realCommand(Strings Arguments);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_REALCOMPILER_H
