//===- Contexts.h - The records of the calls that compile -------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CONTEXTS_H
#define TL_ATOMIC_ANALYSIS_CONTEXTS_H

#include "analysis/AtomicCall.h"
#include "analysis/flow/Summaries.h"

namespace tl_atomic {

/// A faulty call, and the calls through which users' code reaches it.
struct Blame {
  const AtomicCall *Call = nullptr;
  llvm::SmallVector<const CallSite *, 0> Callers;
};

/// Every user function under each set of arguments that it can be given.
class Contexts {
public:
  Contexts(const CallGraph &Graph, CallSites &Sites, Summaries &Store);

  /// The places to report the calls for which \p IsFaulty holds.
  ///
  /// A fault counts only if it occurs with arguments that a caller really
  /// gives. It belongs to the innermost user function that has it whatever its
  /// arguments are: further in, the code is innocent, and further out, it is
  /// only a caller.
  std::vector<Blame>
  blame(llvm::function_ref<bool(const AtomicCall &)> IsFaulty);

  /// The runs that really happen.
  llvm::ArrayRef<const Summary *> live() const { return Live.getArrayRef(); }
  /// Those of kernels, and of functions with no caller.
  llvm::ArrayRef<const Summary *> roots() const { return Roots.getArrayRef(); }
  /// The statements in templates with no instantiation that were judged anyway.
  llvm::DenseSet<const clang::Stmt *> judgedInPatterns();

private:
  void addLive(const Summary &Root);
  void addLibraryKernel(const CallGraph::Node &Kernel);
  void blameLaunches(const AtomicCall &Call, std::vector<Blame> &Blamed);
  AtomicCall record(const Summary &Context, const Effect &Reached);
  const std::vector<AtomicCall> &records(const Summary &Context);

  const CallGraph &Graph;
  CallSites &Sites;
  Summaries &Store;
  llvm::SetVector<const Summary *> Live;
  llvm::SetVector<const Summary *> Roots;
  std::map<const Summary *, std::vector<AtomicCall>> Records;
  /// A fault in a library's kernel is reported where the user launches it.
  std::vector<AtomicCall> InLibraryKernels;
  std::deque<AtomicCall> AtLaunches;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CONTEXTS_H
