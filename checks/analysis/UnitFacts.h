//===- UnitFacts.h - The facts of one translation unit ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_UNITFACTS_H
#define TL_ATOMIC_ANALYSIS_UNITFACTS_H

#include "analysis/Contexts.h"
#include "analysis/calls/Polyfills.h"
#include "analysis/calls/Spellings.h"
#include "analysis/events/EventGraph.h"
#include "analysis/events/Launch.h"
#include "analysis/speed/Speedups.h"
#include "analysis/sync/Hazards.h"
#include "frontend/UnitContext.h"

namespace tl_atomic {

/// Built once, after parsing, and shared by all rules.
class UnitFacts {
public:
  UnitFacts(clang::ASTContext &Context, UnitContext &Unit, ExtraNames Extra);

  clang::ASTContext &context() const { return Words.context(); }
  const Vocabulary &words() const { return Words; }
  const CallGraph &calls() const { return Graph; }
  const Target &target() const { return Pass; }
  llvm::ArrayRef<Polyfill> polyfills() const { return Polyfills; }

  /// The calls to report, among those for which \p IsFaulty holds.
  std::vector<Blame>
  blame(llvm::function_ref<bool(const AtomicCall &)> IsFaulty);

  /// All that a thread does in \p Context, callees included.
  const EventGraph &events(const Summary &Context);
  llvm::ArrayRef<Launch> launches(const clang::FunctionDecl *Function);

  /// The first call's options count.
  llvm::ArrayRef<Hazard> hazards(const SyncOptions &Options);

  /// Null in the host pass.
  const Speedups *speedups();

  const clang::ParentMap &parents(const clang::FunctionDecl *Function) {
    return Sites.parents(Function->getBody());
  }
  Spellings &spellings() { return Spelled; }

  const clang::Stmt *parent(const CallSite &Site, const clang::Stmt *Node);

  /// Records that a finding accounts for \p Explained.
  void explain(llvm::ArrayRef<const CompileError *> Explained);
  /// Records what the finding at \p Loc stands for.
  void noteContexts(clang::SourceLocation Loc, FindingContexts Known);
  FilePosition position(clang::SourceLocation Loc) const;
  /// Records that a finding is about \p Node, which may be null.
  void noteFaulty(const clang::Stmt *Node) { Faulty.insert(Node); }
  /// The same for \p Function and the calls to it.
  void noteFaulty(const clang::FunctionDecl *Function);
  /// The same for what a fix changes, in each instantiation and expansion.
  void noteChanged(const clang::Stmt *Node);
  /// The same for the instantiations and lambdas that may exist only because
  /// of \p Function, whose calls a fix removes.
  void noteDropped(const clang::FunctionDecl *Function);
  /// Once all checks have run: completes the unit's Verdict.
  void publishVerdict();

private:
  Vocabulary Words;
  Target Pass;
  UnitContext &Unit;
  CallGraph Graph;
  CallSites Sites;
  Summaries Store;
  std::vector<AtomicCall> Failures;
  std::vector<Polyfill> Polyfills;
  Spellings Spelled;
  /// Not for the host pass, which runs no device code.
  std::optional<Contexts> Working;
  std::optional<Hazards> Races;
  std::optional<Speedups> Faster;
  std::map<const Summary *, EventGraph> Graphs;
  std::map<const clang::FunctionDecl *, llvm::SmallVector<Launch, 1>> Launches;
  llvm::DenseSet<const clang::Stmt *> Faulty;
  llvm::DenseSet<const CompileError *> Explained;
  bool IsPublished = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_UNITFACTS_H
