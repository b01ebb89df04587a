//===- State.h - What is known at one point of a function -------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_FLOW_STATE_H
#define TL_ATOMIC_ANALYSIS_FLOW_STATE_H

#include "analysis/domains/Value.h"
#include "llvm/ADT/DenseMap.h"

namespace tl_atomic {

class State {
public:
  static State unreachable();

  bool isReachable() const { return IsReachable; }

  /// Null if nothing is known about the cell.
  SharedValue cell(Symbol Cell) const { return Cells.lookup(Cell); }
  void setCell(Symbol Cell, Value Content);
  void forget(Symbol Cell) { Cells.erase(Cell); }
  const llvm::DenseMap<Symbol, SharedValue> &cells() const { return Cells; }

  /// What was last stored where \p P points.
  std::optional<Value> read(const Pointer &P) const;
  /// \p Id names the mixture if \p P is one element of several.
  void write(const Pointer &P, const Value &Content, Symbol Id);

  /// Two loads from an object whose content is not followed give the same value
  /// as long as this stays the same.
  Symbol version(Symbol Object) const { return Versions.lookup(Object); }
  void setVersion(Symbol Object, Symbol Id) { Versions[Object] = Id; }

  /// Continues on the path where \p Condition is \p Holds.
  void assume(const Value &Condition, bool Holds);
  /// Adds what the conditions on this path say about \p V.
  void refine(Value &V) const;

  /// Is told of each value that a merge makes of this state's and the other's.
  using Joined = llvm::function_ref<void(const Value &Both, const Value &Mine,
                                         const Value &Theirs)>;
  /// Merges the path of \p Other into this one at the point named \p Where.
  void merge(const State &Other, Symbol Where, Joined Tell = {});
  /// The same at the head of a loop. Returns whether anything changed.
  bool mergeAndWiden(const State &Other, Symbol Where);
  /// Takes over what a loop changed when it went from \p Entry to its fixed
  /// point \p Head, so that a nest of loops stays cheap.
  void resume(const State &Entry, const State &Head, Symbol Where);

private:
  struct SignFact {
    Signs Sign = AnySign;
    const clang::Expr *Guard = nullptr;
  };

  bool IsReachable = true;
  llvm::DenseMap<Symbol, SharedValue> Cells;
  llvm::DenseMap<Symbol, SignFact> Facts;
  llvm::DenseMap<Symbol, Symbol> Versions;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_FLOW_STATE_H
