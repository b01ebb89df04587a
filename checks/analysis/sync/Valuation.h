//===- Valuation.h - A program's values in one thread -----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SYNC_VALUATION_H
#define TL_ATOMIC_ANALYSIS_SYNC_VALUATION_H

#include "analysis/sync/Execution.h"
#include "analysis/sync/LocalArrays.h"

namespace tl_atomic {

/// What the first lanes have broadcast, for the threads that run after them.
using Broadcasts = llvm::DenseMap<uint64_t, Quantity>;

/// A member of gridDim that the launch does not show.
inline Quantity gridExtent(unsigned Dimension) {
  Quantity Extent =
      Quantity::unknown(symbol(GridSize, Dimension), Quantity::Fixed, 0);
  Extent.IsPositive = true;
  return Extent;
}

class Valuation {
public:
  Valuation(const Execution &Run, unsigned Who, Broadcasts &Sent);

  /// Step zero is true.
  Quantity operator()(unsigned Index) {
    const Slot &Own = Slots[Index];
    if (Own.Stamp != Pinned && Own.Stamp != Trips[Own.Loop])
      refresh(Index);
    return Own.Number;
  }

  Quantity coordinate(int64_t Which);
  /// What a plain load from \p Address gives now.
  Quantity load(const Quantity &Address) const;
  /// An unknown that no other thread or moment has.
  Quantity unique(uint64_t Key, Quantity::Level Part, uint16_t Origins) const;

  Quantity obscure(uint64_t Key) const {
    return unique(Key, Quantity::ThreadData, FromUnknown);
  }

  /// Gives a read or a loop's term its value, until it is given another.
  void set(unsigned Index, const Quantity &Number) {
    Slots[Index] = {Number, Pinned};
  }
  /// What is computed in the loop \p Index, or inside it, is out of date.
  void renew(unsigned Index, Time Now);
  void noteStore(const Quantity &Address) {
    ++Stores[Address.Parts[Quantity::Fixed]];
  }
  void enterPhase(Time Now);
  /// As Action::Assumed.
  Condition assumed() const { return Assumed; }

private:
  static constexpr Time Pinned = ~0ULL, Empty = ~1ULL;
  struct Slot {
    Quantity Number;
    Time Stamp = Empty;
    unsigned Loop = 0;
  };

  void refresh(unsigned Index);
  Quantity compute(const Program::Step &S);

  Quantity input(const Program::Step &S) const;
  Quantity divide(clang::BinaryOperatorKind Op, const Quantity &L,
                  unsigned Right, Element Type);
  std::optional<Quantity> divideWrapped(clang::BinaryOperatorKind Op,
                                        const Quantity &L, const Quantity &R);
  void assumeGreater(const Quantity &Extent, const Quantity &Index);
  Quantity logical(const Program::Step &S);
  Quantity compare(const Program::Step &S, unsigned Left, unsigned Right,
                   unsigned Splits);
  Quantity exchange(const Program::Step &S);
  Quantity reduce(const Program::Step &S);
  std::optional<Quantity> offsetInArray(unsigned Index, unsigned Steps = 0);
  Quantity index(unsigned Index);
  Quantity insert(const Program::Step &S);
  Quantity extract(const Program::Step &S);
  Quantity select(const Program::Step &S);

  const Execution &Run;
  unsigned Who;
  const SampleThread &Me;
  Broadcasts &Sent;
  std::vector<Slot> Slots;
  /// By Step::Loop, when its current trip began.
  std::vector<Time> Trips;
  Time Phase = 0;
  /// How often the thread has written to each object in this phase.
  llvm::SmallDenseMap<uint64_t, unsigned> Stores;
  LocalArrays Arrays;
  /// For each divisor, the largest index that it was taken to exceed.
  llvm::SmallDenseMap<Symbol, int64_t> Exceeded;
  Condition Assumed = Always;
  unsigned Depth = 0;
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SYNC_VALUATION_H
