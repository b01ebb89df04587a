//===- ControlFlow.h - A function's CFG, loops and dominators ---*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_CONTROLFLOW_H
#define TL_ATOMIC_ANALYSIS_FLOW_CONTROLFLOW_H

#include "clang/AST/Decl.h"
#include "clang/Analysis/CFG.h"
#include "llvm/ADT/DenseSet.h"

namespace tl_atomic {

/// Blocks go by their IDs. It is built once a function, for all its summaries.
class ControlFlow {
public:
  static constexpr unsigned None = ~0U;

  struct Block {
    const clang::CFGBlock *Source = nullptr;
    /// Its elements, without those that can be computed where they are used.
    std::vector<clang::CFGElement> Steps;
    /// The head of the innermost loop around it, its own loop aside.
    unsigned Parent = None;
    /// The immediate dominator.
    unsigned Dominator = None;
    /// Every path from that one to the exit leads through here, in the same
    /// trip.
    bool AlwaysFollows = false;
    bool IsHead = false;
    /// For a head, the blocks and heads of which it is the Parent, in order.
    std::vector<unsigned> Body;
  };

  /// Null if Clang builds no graph for \p Function.
  static std::unique_ptr<ControlFlow>
  build(const clang::FunctionDecl *Function);

  const Block &operator[](unsigned Id) const { return Blocks[Id]; }
  size_t size() const { return Blocks.size(); }
  unsigned entry() const { return Graph->getEntry().getBlockID(); }
  unsigned exit() const { return Graph->getExit().getBlockID(); }
  /// What is in no loop, each after its predecessors.
  llvm::ArrayRef<unsigned> outermost() const { return Outermost; }
  /// Whether the loop of \p Head holds \p Id. None stands for the function.
  bool contains(unsigned Head, unsigned Id) const;

  /// Whether the graph evaluates \p E by itself, and not as part of another.
  bool isElement(const clang::Expr *E) const { return Elements.contains(E); }
  /// Whether temporaries end with \p Node: a statement, or a declared variable.
  bool endsStatement(const void *Node) const { return Ends.contains(Node); }

private:
  std::vector<unsigned> reversePostOrder() const;
  void findLoops();
  bool mayBeSkippedInTrip(unsigned Id) const;
  void findDominators();
  void findStatements(const clang::Stmt *Body);
  void findSteps();

  std::unique_ptr<clang::CFG> Graph;
  std::vector<Block> Blocks;
  std::vector<unsigned> Outermost;
  llvm::DenseSet<const clang::Stmt *> Elements;
  llvm::DenseSet<const void *> Ends;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_CONTROLFLOW_H
