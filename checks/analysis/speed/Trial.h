//===- Trial.h - Tells an operation by what it computes ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_TRIAL_H
#define TL_ATOMIC_ANALYSIS_SPEED_TRIAL_H

#include "analysis/events/Event.h"

namespace tl_atomic {

/// Computes the word that a compare-and-swap stores, for the edge values of a
/// type, in each place that the type can have in the word.
class Trial {
public:
  /// \p Cell is the address of a \p Type, and \p Given the value for it.
  Trial(const Terms &Table, const Event &Swap, Element Type, Symbol Cell,
        Symbol Given)
      : Table(Table), Swap(Swap), Type(Type), Cell(Cell), Given(Given) {}

  /// The operation that all results agree with, leaving the rest of the word.
  std::optional<Operation> operation() const;
  /// Whether \p Id is what the cell held before a swap that succeeded.
  bool givesOld(Symbol Id) const;

private:
  struct Case {
    unsigned Offset;
    uint64_t Old, Operand;
  };
  bool always(llvm::function_ref<bool(const Case &)> Test) const;
  uint64_t wordWith(const Case &Each, uint64_t Lane) const;
  std::optional<uint64_t> compute(Symbol Id, const Case &Each) const;
  std::optional<uint64_t> apply(Operation Op, uint64_t L, uint64_t R) const;
  Evaluator::Result computeFloating(const Term &T, Evaluator &World) const;
  bool hasThresholds(Operation Op) const;

  const Terms &Table;
  const Event &Swap;
  Element Type;
  Symbol Cell, Given;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_TRIAL_H
