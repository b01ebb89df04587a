//===- Traffic.cpp - How kernels use each atomic --------------------------===//

#include "analysis/speed/Traffic.h"
#include "analysis/speed/Warp.h"

using namespace clang;

namespace tl_atomic {

/// Also where an index is loaded, since neighbours may load the same.
static bool isCoalesced(const Event &E, const Terms &Table) {
  // Four threads on, so that an address that is rounded to its word has moved.
  constexpr int64_t Step = 4, Large = 1 << 10;
  const auto AddressIn = [&](int64_t Thread) {
    const auto Ask = [&](Symbol, const Term &T,
                         Evaluator &World) -> Evaluator::Result {
      if (T.What == Term::Builtin && T.Number < BlockSize)
        return T.Number == ThreadIndex ? Thread : 0;
      if (T.What == Term::Loop)
        return World(T.Operands[0]);
      if (llvm::is_contained({Term::Literal, Term::Offset, Term::Binary,
                              Term::Cast, Term::Select},
                             T.What))
        return std::nullopt;
      return T.Number == LaneIndex && T.What == Term::Builtin ? Thread : Large;
    };
    return Evaluator(Table, Ask)(E.Address);
  };
  const Evaluator::Result First = AddressIn(0), Later = AddressIn(Step);
  return First && Later && *Later > *First && *Later - *First <= Step * E.Size;
}

/// nvcc sums a 32-bit integer within the warp where it can tell that the
/// address is uniform, and counts the lanes where the value is too.
/// test/checks/test_machine_code.py holds this against nvdisasm.
static bool isAggregated(const Event &E, const Terms &Table) {
  return E.Type.isInteger() && !mayDivergeForCompiler(E.Address, Table) &&
         (E.Type.bits() == 32 || !mayDivergeForCompiler(E.Operand, Table));
}

static bool isContended(const EventGraph &Graph, unsigned At,
                        ArrayRef<Launch> Launches) {
  const Event &E = Graph[At];
  return E.performs(Operation::Add) && E.Visibility == Scope::Device &&
         !isAggregated(E, Graph.terms()) &&
         llvm::any_of(Launches, [&](const Launch &Shape) {
           Warp Lanes(Graph, Shape);
           return Lanes.agreesOn(E.Address, At) && Lanes.crowds(At);
         });
}

static void observe(const Summary &Root, const Summaries &Store,
                    TrafficMap &Seen) {
  const EventGraph Graph(Root, Store.words());
  SmallVector<Launch, 1> Launches;
  if (isKernel(Root.Function))
    Launches = launchesOf(*Store.graph().find(Root.Function));
  bool IsFenced = false;
  Graph.forEachEvent([&](unsigned, const Event &E) {
    IsFenced |= E.What != Event::Barrier && E.Ordering != Order::Relaxed;
  });
  Graph.forEachEvent([&](unsigned Index, const Event &E) {
    if (E.What != Event::Atomic)
      return;
    const bool IsGlobal = !(E.Spaces & ~Global);
    const bool IsContended = IsGlobal && isContended(Graph, Index, Launches);
    const bool IsCoalesced = isCoalesced(E, Graph.terms());
    for (const EventGraph::Place *At = Graph.nodes()[Index].Anchor; At;
         At = At->Caller) {
      Traffic &Own = Seen[At->Node];
      (IsGlobal ? Own.ReachesGlobal : Own.ReachesOther) = true;
      Own.MayBeEven |= !E.Core->Destination.isMisaligned(2 * E.Size);
      Own.IsCoalesced |= IsCoalesced;
      Own.IsContended |= IsContended;
      Own.IsFenced |= IsFenced;
    }
  });
}

TrafficMap observeTraffic(ArrayRef<const Summary *> Roots,
                          const Summaries &Store) {
  TrafficMap Seen;
  for (const Summary *Root : Roots)
    if (!Root->Function->isDependentContext() && !Root->Effects.empty() &&
        !isHostOnly(Root->Function))
      observe(*Root, Store, Seen);
  return Seen;
}

} // namespace tl_atomic
