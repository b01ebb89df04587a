//===- CallGraph.h - Who calls whom, from the user's code down --*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_CALLS_CALLGRAPH_H
#define TL_ATOMIC_ANALYSIS_CALLS_CALLGRAPH_H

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
    /// Leads to a barrier, or to anything else in which threads meet.
    bool Synchronises = false;
    /// Is or leads to a call operator of the user's that updates memory.
    bool RunsFunctor = false;
    /// Is a kernel or is called by one, so the assembler sees it.
    bool IsEmitted = false;
    bool HasAsm = false;
    /// The number of AST nodes, and of their levels.
    unsigned Size = 0, Nesting = 0;
    llvm::SmallVector<Edge, 1> Callers;
    llvm::SmallVector<Node *, 2> Callees;
    /// For a kernel, the calls that have it as an argument.
    llvm::SmallVector<const clang::CallExpr *, 0> PassedIn;
    /// Calls by the name of an atomic API, and all calls that failed.
    llvm::SmallVector<const clang::Expr *, 0> NamedCalls;
  };

  /// \p WithBarriers makes those relevant too.
  CallGraph(const Vocabulary &Words, bool WithBarriers);

  const Node *find(const clang::FunctionDecl *Function) const;
  const std::deque<Node> &nodes() const { return Nodes; }
  /// The user's device templates that nothing instantiates. They are no one's
  /// callers.
  const std::deque<Node> &patterns() const { return Patterns; }
  /// The relevant user functions that no other one accounts for.
  std::vector<const Node *> roots() const;

private:
  Node &add(const clang::FunctionDecl *Function);
  void addUserFunctions();
  void addPatterns();
  void scan(Node &Caller);
  void scanStatement(Node &Caller, const clang::Stmt *S);
  void scanCall(Node &Caller, const clang::Expr *Call,
                const clang::FunctionDecl *Callee);
  void spread(bool Node::*Fact, bool ToLaunches);
  void propagate();

  const Vocabulary &Words;
  bool HasTensorMaps = false;
  bool WithBarriers;
  std::deque<Node> Nodes, Patterns;
  /// The user's overriders of each virtual function.
  llvm::DenseMap<const clang::Decl *,
                 llvm::SmallVector<const clang::FunctionDecl *, 2>>
      Overriders;
  /// The callee's name in the call that is being scanned.
  const clang::Expr *Called = nullptr;
  llvm::DenseMap<const clang::FunctionDecl *, Node *> ByFunction;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_CALLS_CALLGRAPH_H
