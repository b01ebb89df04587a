//===- Summary.h - What a function does with given arguments ----*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_SUMMARY_H
#define TL_ATOMIC_ANALYSIS_FLOW_SUMMARY_H

#include "analysis/CallGraph.h"
#include "analysis/flow/Access.h"
#include "analysis/flow/State.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/SetVector.h"
#include <deque>
#include <map>

namespace tl_atomic {

/// Arguments, and the memory that they lead to.
struct Inputs {
  /// For a member function, `this` comes first.
  llvm::SmallVector<Value, 4> Arguments;
  llvm::SmallVector<std::pair<Symbol, Value>, 2> Cells;
};

struct Summary;

/// What one call or asm statement does.
struct Event {
  llvm::SmallVector<Effect, 1> Effects;
  Order Fence = Order::Relaxed;
  const Summary *Callee = nullptr;
  /// The callee is a kernel, whose effects are not the caller's.
  bool IsLaunch = false;
};

struct Summary {
  const clang::FunctionDecl *Function = nullptr;
  /// In the order of execution, without those on paths that cannot be taken.
  llvm::MapVector<const clang::Stmt *, Event> Events;
  /// Those of all events, each once.
  llvm::SmallVector<Effect, 1> Effects;
  Order Fence = Order::Relaxed;

  /// Tests the low bits of an address, so callers may deal with misalignment.
  bool InspectsAddresses = false;

  Value Result;
  /// The cells of the inputs that the function changes.
  llvm::SmallVector<std::pair<Symbol, SharedValue>, 1> Written;
};

/// The outcome of a call, in the caller's symbols.
struct Outcome {
  const Summary *Callee = nullptr;
  Value Result;
};

/// Computes each function once for each distinct set of facts about its
/// arguments, so the cost follows the size of the code and not its call tree.
class Summaries {
public:
  Summaries(const Vocabulary &Words, const CallGraph &Graph)
      : Words(Words), Graph(Graph) {}

  /// With nothing known but the parameters' types.
  const Summary &alone(const clang::FunctionDecl *Function);

  /// Calls \p Function and applies its stores to \p Caller. Nothing if the
  /// function cannot be looked into, or is not worth it.
  std::optional<Outcome> call(const clang::FunctionDecl *Function,
                              llvm::ArrayRef<Value> Arguments, State &Caller,
                              Symbol Site);

  const Access *keep(Access A) { return &Accesses.emplace_back(std::move(A)); }
  const Step *keep(Step S) { return &Steps.emplace_back(S); }

  /// Whether \p Node nests too deeply to be followed, which is then noted.
  bool isTooDeep(const clang::Stmt *Node);
  const llvm::SetVector<const clang::Stmt *> &tooDeep() const {
    return TooDeep;
  }

  const Vocabulary &words() const { return Words; }

private:
  const Summary &compute(const clang::FunctionDecl *Function, const Inputs &In);

  const Vocabulary &Words;
  const CallGraph &Graph;
  llvm::DenseMap<const clang::FunctionDecl *,
                 std::map<llvm::FoldingSetNodeID, Summary>>
      Known;
  llvm::DenseSet<const clang::FunctionDecl *> Active;
  /// How many of the active functions only compute a value.
  unsigned HelperDepth = 0;
  llvm::SetVector<const clang::Stmt *> TooDeep;
  std::deque<Access> Accesses;
  std::deque<Step> Steps;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_SUMMARY_H
