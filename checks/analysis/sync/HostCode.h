//===- HostCode.h - What the host does around a launch ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_HOSTCODE_H
#define TL_ATOMIC_ANALYSIS_SYNC_HOSTCODE_H

#include "analysis/calls/CallGraph.h"

namespace tl_atomic {

/// The call that allocates \p Argument of \p Launch, if nothing can have
/// written that memory since.
const clang::Stmt *freshAllocation(const CallGraph::Edge &Launch,
                                   const clang::Expr *Argument);

/// The variable whose memory \p Argument points into; null if there is none.
const clang::VarDecl *baseVariable(const clang::Expr *Argument);

/// The condition of a loop in which the host waits on \p Memory, or its member
/// \p Field, while the kernel of \p Launch runs.
const clang::Stmt *hostPoll(const CallGraph::Edge &Launch,
                            const clang::VarDecl *Memory,
                            const clang::FieldDecl *Field);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_HOSTCODE_H
