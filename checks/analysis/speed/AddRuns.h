//===- AddRuns.h - Adds that could be made at once --------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_ADDRUNS_H
#define TL_ATOMIC_ANALYSIS_SPEED_ADDRUNS_H

#include "analysis/calls/CallSite.h"
#include "analysis/events/EventGraph.h"
#include "analysis/speed/Linear.h"

namespace tl_atomic {

/// A statement `f(pointer, value)` that is one relaxed add and nothing else.
struct AddStatement {
  const CallSite *Site = nullptr;
  const clang::CallExpr *Call = nullptr;
  Element Type;
  Scope Visibility = Scope::Device;
  Linear Address;

  /// Whether \p Other is the same add, \p Cells further on, for all inputs.
  bool precedes(const AddStatement &Other, int64_t Cells) const {
    return Type.sameLayout(Other.Type) && Visibility == Other.Visibility &&
           Other.Address.beyond(Address) == Cells * (Type.bits() / CHAR_BIT);
  }
};

/// `for (T i = 0; i < Count; ++i)`, each trip of which ends in an add to the
/// next cell.
struct LaneLoop {
  const clang::ForStmt *Loop = nullptr;
  const clang::VarDecl *Index = nullptr;
  const clang::Expr *Count = nullptr;
  uint64_t Trips = 0;
};

/// Adds in one block, in their order, that can all be left to the last one's
/// place, whatever the function's arguments are.
struct AddRun {
  llvm::SmallVector<AddStatement, 4> Adds;
  /// Only with a single add.
  std::optional<LaneLoop> Lanes;
};

/// Whether \p Function does nothing but add its second argument to the first.
bool forwardsAdd(const Summary &Function, const Vocabulary &Words);

/// Each add statement of \p Graph's root is in one run.
std::vector<AddRun> findAddRuns(const EventGraph &Graph, CallSites &Sites,
                                const Vocabulary &Words);

/// The statement of \p Graph's root that leads to the node \p Index.
const clang::Stmt *rootStatement(const EventGraph &Graph, unsigned Index);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_ADDRUNS_H
