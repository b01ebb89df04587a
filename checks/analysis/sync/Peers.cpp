//===- Peers.cpp - Which flags are shared with a peer or the host ---------===//

#include "analysis/sync/Peers.h"
#include "analysis/Vocabulary.h"
#include "analysis/sync/Sides.h"

using namespace clang;

namespace tl_atomic {

/// The constant that tells the cell of \p Node from others in an array of
/// flags, if there is one.
static std::optional<int64_t> slotOf(const Program &Code, unsigned Node) {
  const Program::Step &Address = Code[Code.operands(Node).Address];
  const Program::Step &Index = Code[Code.peel(Address.Inputs[1])];
  if (Address.What != Term::Offset || Address.Named ||
      Index.What != Term::Literal)
    return std::nullopt;
  return Index.Number * Address.Number;
}

static Symbol slotKey(const Execution &Run, unsigned Node,
                      std::optional<int64_t> Slot) {
  return symbol(Run.Role.group(Node).id(), Slot.value_or(INT64_MIN));
}

bool Peers::isIncoming(const Execution &Run, unsigned Node) const {
  if (Run.Role.wait(Node) != Wait::Spin || Run.Graph[Node].Spaces == Shared)
    return false;
  const std::optional<int64_t> Slot = slotOf(Run.Code, Node);
  return Slot ? !Slots.contains(slotKey(Run, Node, Slot)) &&
                    !Slots.contains(slotKey(Run, Node, std::nullopt))
              : !isWritten(Run.Role.group(Node));
}

Peers::Peers(const std::deque<Protocol> &Launches) {
  for (const Protocol &Each : Launches)
    Each.Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
      const Symbol Cells = Each.Run.Role.group(Node).id();
      if (Cells && E.What == Event::Atomic && E.Ordering == Order::Acquire)
        Acquired.insert(Cells);
      if (Each.Run.Role.updates(Node)) {
        Writers[Cells].insert(E.Node);
        Slots.insert(slotKey(Each.Run, Node, slotOf(Each.Run.Code, Node)));
      } else if (E.isAccess()) {
        Read.insert(Cells);
      }
    });
  bool Releases = false;
  for (const Protocol &Each : Launches)
    Each.Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
      if (E.Visibility != Scope::System || E.What == Event::Opaque)
        return;
      OnlyAcquires |= isIncoming(Each.Run, Node) && acquires(E.Ordering);
      Releases |= (E.What == Event::Fence || Each.Run.Role.updates(Node)) &&
                  releases(E.Ordering);
    });
  OnlyAcquires &= !Releases;
}

bool isPeersFlag(const Execution &Run, unsigned Node) {
  const Event &E = Run.Graph[Node];
  return Run.Role.isPolled(Node) && Run.Role.group(Node).IsFromTable &&
         E.Spaces != Shared &&
         (E.IsVolatile || E.Visibility == Scope::System) &&
         (Run.Role.updates(Node) || Run.Role.wait(Node) == Wait::Spin);
}

bool isUsers(const Execution &Run, unsigned Node) {
  const Stmt *Written = Run.Graph.nodes()[Node].Anchor->Node;
  const auto *Call = dyn_cast<CallExpr>(Written);
  return Written == Run.Graph[Node].Node ||
         (Call && Call->getDirectCallee() &&
          outermostNamespace(Call->getDirectCallee()) == "cuda" &&
          Run.Graph[Node].Core);
}

bool Peers::isOutgoing(const Execution &Run, unsigned Node) const {
  const Event &E = Run.Graph[Node];
  return E.isStrong() && E.Spaces != Shared && E.Type.isInteger() &&
         E.Type.Lanes == 1 && Run.Role.updates(Node) &&
         (!Run.Role.isUsed(Node) || (Run.Role.wait(Node) == Wait::LastArrival &&
                                     E.Visibility == Scope::System)) &&
         (!E.Core || isTransfer(E.Core->Op) || E.Core->Operand.constant()) &&
         (Run.Role.group(Node).Root
              ? !Read.contains(Run.Role.group(Node).id()) ||
                    isPeersFlag(Run, Node)
              : isForSystem(E) && isUsers(Run, Node));
}

bool areOneFlag(const Execution &Run, unsigned A, unsigned B) {
  const Group &Left = Run.Role.group(A), &Right = Run.Role.group(B);
  return (Run.Role.isPolled(A) || Run.Role.isPolled(B)) &&
         (Left.IsFromTable || Right.IsFromTable) &&
         (Left.overlaps(Right) || (Left.Field && Left.Field == Right.Field));
}

bool isPlainAndGlobal(const Execution &Run, const Action &A, Event::Kind What) {
  return Run.event(A).What == What && !Run.event(A).IsVolatile &&
         !A.isInShared();
}

const Action *lastWriteBefore(const Execution &Run, const Action &Signal) {
  constexpr size_t MaxSearched = 256;
  // Such as the sense of a barrier, beside its flag.
  const auto IsBookkeeping = [&](const Action &A) {
    const Symbol Root = Run.Role.group(A.Node).Root;
    const Trace &Own = Run.Traces[A.Who];
    return !A.Address.Origins && Root != Run.Role.group(Signal.Node).Root &&
           llvm::any_of(Own.waits(), [&](const Action &Wait) {
             return Run.Role.group(Wait.Node).Root == Root;
           });
  };
  const Action *Last = nullptr;
  for (const auto &[Who, Each] : llvm::enumerate(Run.Traces)) {
    if (Run.People.Threads[Who].BlockId != Run.thread(Signal).BlockId)
      continue;
    const auto Before =
        llvm::reverse(Each.before(Who == Signal.Who ? Signal.At : Signal.Phase)
                          .take_back(MaxSearched));
    const auto Found = llvm::find_if(Before, [&](const Action &A) {
      return isPlainAndGlobal(Run, A, Event::Write) && !IsBookkeeping(A) &&
             !Run.Logic.excludes(A.When, Signal.When);
    });
    if (Found != Before.end() && (!Last || Found->At > Last->At))
      Last = &*Found;
  }
  return Last;
}

bool Peers::isRequest(const Execution &Run, const Action &Store) const {
  const Event &E = Run.event(Store);
  if (!E.isStrong() || !Run.Role.updates(Store.Node) || E.reads() ||
      Store.isInShared() ||
      Run.Code[Run.Code.peel(Run.Code.operands(Store.Node).Operand)].What !=
          Term::Literal ||
      !Run.Role.isPolled(Store.Node) ||
      Writers.lookup(Run.Role.group(Store.Node).id()).size() != 1)
    return false;
  const Trace &Own = Run.Traces[Store.Who];
  return llvm::any_of(Own.waits(), [&](const Action &Spin) {
    return Spin.Address == Store.Address &&
           Run.Logic.canHold({Store.When, Spin.When}) &&
           !mayEnd(Run, Store, Spin);
  });
}

bool Peers::greets(const Execution &Run, const Action &Signal) const {
  constexpr size_t Soon = 8;
  return llvm::any_of(
      Run.Traces[Signal.Who].from(Signal.At + 1).take_front(Soon),
      [&](const Action &Next) {
        return (isIncoming(Run, Next.Node) || (isPeersFlag(Run, Next.Node) &&
                                               !Run.Role.updates(Next.Node))) &&
               !Run.Logic.excludes(Signal.When, Next.When);
      });
}

bool Peers::lacksOwnRelease(const Execution &Run, const Action &Signal) const {
  const Event &E = Run.event(Signal);
  const Roles &Role = Run.Role;
  // Zero as a rule only sets a flag back.
  return E.isStrong() && E.Ordering == Order::Relaxed &&
         Role.updates(Signal.Node) &&
         Acquired.contains(Role.group(Signal.Node).id()) &&
         isUsers(Run, Signal.Node) && !E.performs(Operation::CompareSwap) &&
         (!E.reads() || !Role.isUsed(Signal.Node)) &&
         (Role.isLock(Signal.Node) || !(Signal.Operand == Quantity::exact(0)));
}

} // namespace tl_atomic
