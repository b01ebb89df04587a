//===- HostCompiler.h - What nvcc takes from its host -----------*- C++ -*-===//

#ifndef TL_ATOMIC_TOOL_PROJECT_HOSTCOMPILER_H
#define TL_ATOMIC_TOOL_PROJECT_HOSTCOMPILER_H

#include "project/Flags.h"

namespace tl_atomic::command {

/// The GCC that nvcc would run; empty if there is none.
std::string findHostCompiler(const Flags &Command);

/// Flags that make Clang read the C++ library of \p Compiler. Left alone it
/// takes the newest GCC's, which need not be the build's nor be complete.
Strings hostLibraryFlags(StringRef Compiler);

/// Flags that give the user's files the macros by which \p Compiler names
/// itself, and all files those that \p HostFlags make it predefine.
Strings hostMacroFlags(const std::string &Compiler, const Strings &HostFlags);

} // namespace tl_atomic::command

#endif // TL_ATOMIC_TOOL_PROJECT_HOSTCOMPILER_H
