//===- Threads.h - Computes events for sample threads -----------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_THREADS_H
#define TL_ATOMIC_ANALYSIS_EVENTS_THREADS_H

#include "analysis/events/Event.h"
#include "analysis/events/Launch.h"

namespace tl_atomic {

constexpr int64_t WarpSize = 32;

struct Thread {
  std::array<int64_t, 3> Index{}, Block{};
  /// The Number of the loop that is on its second trip, if one is.
  std::optional<int64_t> LaterTripOf;
  /// Only the inputs say what Block is.
  bool IsInLaterBlock = false;

  /// Such as "thread 1 of block 0".
  std::string describe() const;
};

/// One launch of a function, on made-up inputs that are the same for all its
/// threads: large multiples of any alignment, plus Bias.
class Sample {
public:
  /// Unless \p IsKernel, the inputs may differ by thread, and stay unknown.
  Sample(const Terms &Table, const Launch &Shape, bool IsKernel,
         int64_t Bias = 0)
      : Table(Table), Shape(Shape), IsKernel(IsKernel), Bias(Bias) {}

  /// Also makes up the values that differ by thread and are not known.
  void guessAll() { Guesses = true; }

  Evaluator evaluator(const Thread &Who);
  int64_t extent(unsigned Coordinate) const;
  bool has(const Thread &Who) const;

private:
  Evaluator::Result ask(const Thread &Who, Symbol Id, const Term &T,
                        Evaluator &World);
  int64_t madeUp(Symbol Key);

  const Terms &Table;
  Launch Shape;
  bool IsKernel;
  int64_t Bias;
  bool Guesses = false;
  llvm::DenseMap<Symbol, int64_t> MadeUp;
};

/// Two executions of \p Access whose addresses differ by no multiple of
/// \p Alignment, whatever the inputs are; so one of them is misaligned.
std::optional<std::pair<Thread, Thread>>
findMisalignedPair(const Event &Access, unsigned Alignment, const Terms &Table,
                   const Launch &Shape, bool IsKernel);

/// The bytes from one thread's address of \p Access to the next thread's.
std::optional<int64_t> threadStride(const Event &Access, const Terms &Table);

/// Whether a thread gives both accesses the same address.
bool sharesCell(const Event &A, const Event &B, const Terms &Table);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_THREADS_H
