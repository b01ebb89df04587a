//===- Summaries.h - Memoises functions by their arguments ------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_SUMMARIES_H
#define TL_ATOMIC_ANALYSIS_FLOW_SUMMARIES_H

#include "analysis/calls/CallGraph.h"
#include "analysis/events/Summary.h"
#include "analysis/flow/State.h"
#include "llvm/ADT/SetVector.h"
#include <deque>
#include <map>

namespace tl_atomic {

class ControlFlow;
class Frame;

/// Arguments, and the memory that they lead to.
struct Inputs {
  /// For a member function, `this` comes first.
  llvm::SmallVector<Value, 4> Arguments;
  llvm::SmallVector<std::pair<Symbol, Value>, 2> Cells;
};

/// The outcome of a call, in the caller's symbols.
struct Outcome {
  const Summary *Callee = nullptr;
  Binding Bound;
  Value Result;
};

/// Computes each function once for each distinct set of facts about its
/// arguments, so the cost follows the size of the code and not its call tree.
class Summaries {
public:
  Summaries(const Vocabulary &Words, const CallGraph &Graph);
  ~Summaries();

  /// With nothing known but the parameters' types.
  const Summary &alone(const clang::FunctionDecl *Function);

  /// Calls \p Function from the state \p Memory of \p Caller, and applies its
  /// stores to that. Nothing if it cannot be looked into, or is not worth it.
  std::optional<Outcome> call(const clang::FunctionDecl *Function,
                              llvm::ArrayRef<Value> Arguments, Frame &Caller,
                              State &Memory, Symbol Site);

  const Access *keep(Access A) { return &Accesses.emplace_back(std::move(A)); }
  const Step *keep(Step S) { return &Steps.emplace_back(S); }

  /// The functions that were asked for, and are too deep or large to follow.
  const llvm::SetVector<const clang::FunctionDecl *> &refused() const {
    return Refused;
  }

  const Vocabulary &words() const { return Words; }
  const CallGraph &graph() const { return Graph; }

private:
  const ControlFlow *controlFlow(const CallGraph::Node &Node);
  const Summary &compute(const CallGraph::Node &Node, const Inputs &In);

  const Vocabulary &Words;
  const CallGraph &Graph;
  llvm::DenseMap<const CallGraph::Node *, std::unique_ptr<ControlFlow>> Flows;
  /// By the key of their inputs.
  llvm::DenseMap<const CallGraph::Node *, std::map<Symbol, Summary>> Known;
  llvm::DenseSet<const CallGraph::Node *> Active;
  /// How many of the active functions only compute a value.
  unsigned HelperDepth = 0;
  llvm::SetVector<const clang::FunctionDecl *> Refused;
  std::deque<Access> Accesses;
  std::deque<Step> Steps;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_SUMMARIES_H
