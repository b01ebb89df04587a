//===- PlainSignals.cpp - Flags that are set by a plain store -------------===//

#include "analysis/sync/Detectors.h"
#include "analysis/sync/Peers.h"
#include "analysis/sync/Sides.h"

using namespace clang;

namespace tl_atomic {

static void reportPlainSignal(Findings &Out, const Action &Store,
                              const Action &Spin) {
  Hazard H(Hazard::PlainSignal);
  H.IsStrict = true;
  H.First = partyOf(Out.Run, Store);
  H.Second = partyOf(Out.Run, Spin);
  Out.add(symbol(Hazard::PlainSignal, Store.Node), std::move(H));
}

/// Whether \p Store gives a peer the number, or the next one, that \p Spin
/// waits for from a peer.
static bool tellsPeer(const Execution &Run, const Peers &Others,
                      const Action &Store, const Action &Spin) {
  const Program &Code = Run.Code;
  const Group &Own = Run.Role.group(Spin.Node),
              &Theirs = Run.Role.group(Store.Node);
  const unsigned Number = Code.operands(Store.Node).Operand;
  if (Theirs.IsFromTable && Theirs.Entry != Own.Entry &&
      areOneFlag(Run, Store.Node, Spin.Node))
    return Code.uses(Code.loops()[Run.Role.spinLoop(Spin.Node)].Repeated,
                     Number);
  const Program::Step &Sum = Code[Code.peel(Number)];
  const unsigned Round = Code.peel(
      Sum.Op == BO_Add && Code.firstValue(Sum.Inputs[1]) ? Sum.Inputs[0]
                                                         : Number);
  return Others.isIncoming(Run, Spin.Node) && Theirs.Root &&
         !Others.isRead(Theirs) && Code[Round].What == Term::Loop &&
         Run.event(Store).Size == Run.event(Spin).Size &&
         !Run.isCollective(Store) &&
         llvm::any_of(Run.Role.targets(Spin.Node), [&](unsigned Target) {
           return Code.peel(Target) == Round;
         });
}

void findPlainSignals(Findings &Out, const Peers &Others, const Protocol &In) {
  const Execution &Run = In.Run;
  if (!Out.WantsStrict)
    return;
  llvm::SmallDenseSet<std::pair<unsigned, unsigned>> Seen;
  for (const Protocol::End &Wait : In.Waits) {
    const Action &Spin = *Wait.Flag;
    const bool Loops = Run.Role.spinLoop(Spin.Node) != EventGraph::None;
    if ((!Loops && !Run.Role.takesLock(Spin.Node)) || Spin.isInShared() ||
        !Seen.insert({Spin.Node, Run.thread(Spin).BlockId}).second)
      continue;
    for (const Protocol::End &Signal : In.Signals)
      if (const Action &Store = *Signal.Flag;
          isPlainAndGlobal(Run, Store, Event::Write) &&
          !Run.inOneBlock(Store, Spin) &&
          Run.event(Store).Size == Run.event(Spin).Size &&
          (Store.Operand.isExact() || !Store.Address.comesFrom(FromThread)) &&
          Run.Role.group(Store.Node).id() == Run.Role.group(Spin.Node).id() &&
          Store.Epoch == Spin.Epoch &&
          wakes({&In, &Store, &Store}, {&In, &Spin, &Spin}))
        reportPlainSignal(Out, Store, Spin);
    if (!Loops)
      continue;
    constexpr size_t Nearby = 64;
    const Trace &Own = Run.Traces[Spin.Who];
    for (const ArrayRef<Action> Part : {Own.before(Spin.At).take_back(Nearby),
                                        Own.from(Spin.At).take_front(Nearby)})
      for (const Action &Store : Part)
        if (isPlainAndGlobal(Run, Store, Event::Write) &&
            tellsPeer(Run, Others, Store, Spin))
          reportPlainSignal(Out, Store, Spin);
  }
}

} // namespace tl_atomic
