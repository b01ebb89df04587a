//===- Speedups.h - The atomics that could be faster ------------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_SPEEDUPS_H
#define TL_ATOMIC_ANALYSIS_SPEED_SPEEDUPS_H

#include "analysis/speed/AddRuns.h"
#include "analysis/speed/Emulations.h"
#include "analysis/speed/Traffic.h"

namespace tl_atomic {

/// What a rewrite may do holds for each function by itself. What it gains
/// depends on the traffic that the unit's kernels bring.
class Speedups {
public:
  Speedups(llvm::ArrayRef<const Summary *> Roots, Summaries &Store,
           CallSites &Sites);

  llvm::ArrayRef<AddRun> runs() const { return Runs; }
  /// Null if \p Call is no add statement.
  const AddRun *runOf(const clang::Stmt *Call) const {
    return RunOf.lookup(Call);
  }
  llvm::ArrayRef<Emulation> emulations() const { return Emulations; }
  /// Null unless all of \p Function is one.
  const Emulation *emulationOf(const clang::FunctionDecl *Function) const {
    return EmulationOf.lookup(Function);
  }

  Traffic traffic(const clang::Stmt *Node) const { return Seen.lookup(Node); }
  /// Whether summing in the warp is what \p Add needs.
  bool isContended(const AddStatement &Add) const;

private:
  TrafficMap Seen;
  std::vector<AddRun> Runs;
  llvm::DenseMap<const clang::Stmt *, const AddRun *> RunOf;
  std::vector<Emulation> Emulations;
  llvm::DenseMap<const clang::FunctionDecl *, const Emulation *> EmulationOf;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_SPEEDUPS_H
