//===- Barriers.h - The toolkit's barriers and collectives ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_BARRIERS_H
#define TL_ATOMIC_ANALYSIS_CALLS_BARRIERS_H

#include "analysis/domains/Term.h"
#include "model/Operation.h"

namespace tl_atomic {

/// The threads that \p Function waits for, if it is a barrier.
std::optional<Scope> barrierScope(const clang::FunctionDecl *Function);

/// What \p Function returns, if it is a shuffle, a vote or a reduction.
std::optional<Collective> collectiveOf(const clang::FunctionDecl *Function);

/// Whether the lanes of a warp meet in \p Function.
bool convergesWarp(const clang::FunctionDecl *Function);

/// Whether \p Function is a member of one of libcu++'s barriers, latches,
/// semaphores or pipelines, or an operation on an mbarrier.
bool isSynchronisingObject(const clang::FunctionDecl *Function);

/// Whether the compiler or the toolkit provides \p Function, which has no body.
bool isToolkitBuiltin(const clang::FunctionDecl *Function);

/// The threads that the asm template \p Text may synchronise with, in ways
/// that are no plain barrier or fence.
Scope otherSynchronisation(llvm::StringRef Text);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_BARRIERS_H
