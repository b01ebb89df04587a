//===- Spellings.h - All the code that one edit changes ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_SPELLINGS_H
#define TL_ATOMIC_ANALYSIS_CALLS_SPELLINGS_H

#include "analysis/AtomicCall.h"
#include "analysis/calls/Fences.h"
#include "frontend/Verdict.h"
#include "llvm/ADT/MapVector.h"

namespace tl_atomic {

/// Each instantiation of a template, and each expansion of a macro, has nodes
/// of its own for the same bytes.
class Spellings {
public:
  Spellings(const CallGraph &Graph, CallSites &Sites, const Vocabulary &Words,
            llvm::ArrayRef<AtomicCall> Failures,
            llvm::ArrayRef<SpelledCall> OthersDemand);

  /// All calls whose callee is spelled where that of \p Site is.
  llvm::ArrayRef<const CallSite *> calls(const CallSite &Site) const;
  /// What they, and other units, demand of the fix that is being made for them.
  uint8_t demandsOnFix(const CallSite &Site);

  struct Twin {
    const clang::FunctionDecl *Function;
    const clang::Stmt *Node;
  };
  /// All nodes of its kind that are spelled where \p Node is.
  llvm::ArrayRef<Twin> twins(const clang::Stmt *Node);

  /// The places with demands or a fix.
  void forEachPlace(
      llvm::function_ref<void(clang::SourceLocation, uint8_t, bool)> Visit);

private:
  struct Place {
    llvm::SmallVector<const CallSite *, 1> Calls;
    uint8_t Demands = 0;
    bool HasFix = false;
  };
  uint8_t demandsOf(const CallSite &Site);

  const CallGraph &Graph;
  const Vocabulary &Words;
  const clang::SourceManager &SM;
  Fences Fenced;
  llvm::MapVector<clang::SourceLocation, Place> Places;
  llvm::DenseMap<std::pair<const clang::FileEntry *, unsigned>, uint8_t> Others;
  llvm::DenseMap<std::pair<clang::SourceLocation, unsigned>,
                 llvm::SmallVector<Twin, 1>>
      Nodes;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_SPELLINGS_H
