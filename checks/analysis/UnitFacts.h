//===- UnitFacts.h - The facts of one translation unit ----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_UNITFACTS_H
#define TL_ATOMIC_ANALYSIS_UNITFACTS_H

#include "analysis/Contexts.h"
#include "analysis/Polyfills.h"
#include "frontend/UnitContext.h"

namespace tl_atomic {

/// Built once, after parsing, and shared by all rules.
class UnitFacts {
public:
  UnitFacts(clang::ASTContext &Context, UnitContext &Unit, ExtraNames Extra);

  clang::ASTContext &context() const { return Words.context(); }
  const Vocabulary &words() const { return Words; }
  const PassTarget &target() const { return Pass; }
  llvm::ArrayRef<Polyfill> polyfills() const { return Polyfills; }

  /// The calls to report, among those for which \p IsFaulty holds.
  std::vector<Blame>
  blame(llvm::function_ref<bool(const AtomicCall &)> IsFaulty);

  /// All calls whose callee is spelled where that of \p Site is: one for each
  /// instantiation and macro expansion. An edit there changes them all.
  llvm::ArrayRef<const CallSite *> sharingSpelling(const CallSite &Site);

  const clang::Stmt *parent(const CallSite &Site, const clang::Stmt *Node);

  /// Records that a finding accounts for \p Explained.
  void explain(llvm::ArrayRef<const CompileError *> Explained);
  /// Records what the finding of \p Check at \p Loc stands for.
  void noteContexts(llvm::StringRef Check, clang::SourceLocation Loc,
                    std::vector<std::string> Names);
  /// Once all checks have run: completes the unit's Verdict.
  void publishVerdict();

private:
  void indexSpellings();

  Vocabulary Words;
  PassTarget Pass;
  UnitContext &Unit;
  CallGraph Graph;
  CallSites Sites;
  Summaries Store;
  std::vector<AtomicCall> Failures;
  std::vector<Polyfill> Polyfills;
  /// Not for the host pass, which runs no device code.
  std::optional<Contexts> Working;
  llvm::DenseMap<clang::SourceLocation, llvm::SmallVector<const CallSite *, 1>>
      BySpelling;
  llvm::DenseSet<const CompileError *> Explained;
  bool IsPublished = false;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_UNITFACTS_H
