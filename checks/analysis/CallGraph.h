//===- CallGraph.h - Who calls whom, from the user's code down --*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLGRAPH_H
#define TL_ATOMIC_ANALYSIS_CALLGRAPH_H

#include "analysis/Vocabulary.h"
#include "clang/AST/Expr.h"
#include "llvm/ADT/DenseMap.h"
#include <deque>

namespace tl_atomic {

/// The functions that users wrote, in all their instantiations, and all that
/// they reach. Branches do not matter here.
class CallGraph {
public:
  struct Node;
  struct Edge {
    const Node *From = nullptr;
    const clang::Expr *Call = nullptr;
  };
  struct Node {
    const clang::FunctionDecl *Function = nullptr;
    bool IsUserCode = false;
    /// Leads to an atomic, a fence or the encoding of a tensor map.
    bool IsRelevant = false;
    /// Is a kernel or is called by one, so the assembler sees it.
    bool IsEmitted = false;
    bool HasAsm = false;
    /// In AST nodes.
    unsigned Size = 0;
    llvm::SmallVector<Edge, 1> Callers;
    llvm::SmallVector<Node *, 2> Callees;
    /// Calls by the name of an atomic API, and all calls that failed.
    llvm::SmallVector<const clang::Expr *, 0> NamedCalls;
  };

  explicit CallGraph(const Vocabulary &Words);

  const Node *find(const clang::FunctionDecl *Function) const;
  const std::deque<Node> &nodes() const { return Nodes; }
  /// The relevant user functions that no other one accounts for.
  std::vector<const Node *> roots() const;

private:
  Node &add(const clang::FunctionDecl *Function);
  void addUserFunctions();
  void scan(Node &Caller);
  void scanCall(Node &Caller, const clang::Expr *Call,
                const clang::FunctionDecl *Callee);
  void propagate();

  const Vocabulary &Words;
  bool HasTensorMaps = false;
  std::deque<Node> Nodes;
  llvm::DenseMap<const clang::FunctionDecl *, Node *> ByFunction;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLGRAPH_H
