//===- Warp.h - What the lanes of a warp have in common ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_SPEED_WARP_H
#define TL_ATOMIC_ANALYSIS_SPEED_WARP_H

#include "analysis/events/EventGraph.h"
#include "analysis/events/Threads.h"

namespace tl_atomic {

/// The first warp of a kernel's second block. What follows from its threads'
/// coordinates alone is computed, and the rest is judged by its form.
class Warp {
public:
  Warp(const EventGraph &Kernel, const Launch &Shape);
  Warp(const Warp &) = delete;
  Warp &operator=(const Warp &) = delete;

  /// Whether the lanes that are at the node \p At together agree on \p Id.
  bool agreesOn(Symbol Id, unsigned At);
  /// Whether many lanes may get to the node \p At: nothing picks out a few.
  bool crowds(unsigned At);

private:
  Evaluator::Result ask(int64_t Lane, const Term &T) const;
  bool elects(const Term &T, unsigned At);

  const EventGraph &Kernel;
  const Terms &Table;
  const Launch &Shape;
  std::vector<Evaluator> Lanes;
};

/// Whether a compiler that knows no launch has to take \p Id to differ by lane.
bool mayDivergeForCompiler(Symbol Id, const Terms &Table);

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_SPEED_WARP_H
