//===- Roles.cpp - Waits, tickets and locks among the events --------------===//

#include "analysis/sync/Roles.h"
#include "llvm/ADT/Sequence.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace tl_atomic {

Roles::Roles(const EventGraph &Graph, const Program &Code, const Launch &Shape)
    : Graph(Graph), Code(Code), Facts(Graph.nodes().size()) {
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (!E.isAccess())
      return;
    Facts[Node].Cells = groupOf(E, Graph.terms(), Shape);
    if (E.isStrong() && E.writes() && E.Spaces != Shared && group(Node).Root)
      Signalled.insert(group(Node).id());
    if (E.writes())
      Written.insert(group(Node).Root);
    // A root that is only guessed rules out no other.
    if (E.writes() && !E.Object)
      Written.insert(0);
  });
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.isAccess() && E.reads() && (E.isStrong() || pollsPlainly(Node)))
      watch(Node, E);
  });
  if (!Watched.empty()) {
    traceSources();
    findWaits();
    findLocks();
    findCommonSpins();
  }
  spreadSpins();
  findIdle();
  findGroupSizes();
}

/// A fence in its loop makes a plain read poll as a volatile one does.
bool Roles::pollsPlainly(unsigned Node) const {
  const unsigned Index = Graph.nodes()[Node].Loop;
  if (Index == EventGraph::None)
    return false;
  const Program::Loop &Loop = Code.loops()[Index];

  const auto OnlyWaits = [&] {
    constexpr unsigned MaxNodes = 16;
    const auto Nodes = llvm::seq(Loop.Begin, Loop.End);
    return Nodes.size() <= MaxNodes && Graph[Node].Spaces != Shared &&
           isWritten(Node) &&
           llvm::any_of(Nodes,
                        [&](unsigned Each) {
                          return Graph[Each].What == Event::Fence;
                        }) &&
           llvm::none_of(Nodes,
                         [&](unsigned Each) { return Graph[Each].writes(); });
  };
  return !Loop.HasBarrier &&
         ((Loop.HasOwnFence && isSignalled(Node)) || OnlyWaits()) &&
         Code.uses(Loop.Repeated, Code.operands(Node).Result);
}

void Roles::watch(unsigned Node, const Event &E) {
  NodeFacts &Own = Facts[Node];
  const Program::Operands &Uses = Code.operands(Node);
  if (E.What == Event::Atomic) {
    const Operation Op = E.Core->Op;
    const bool Counts = Op == Operation::Add || Op == Operation::Sub;
    const bool IsZero =
        Code[Uses.Operand].What != Term::Loop && E.Core->Operand.Bits.isZero();
    Own.OnlyReads =
        Op == Operation::Load ||
        (IsZero && (Counts || Op == Operation::Or || Op == Operation::Xor)) ||
        (Op == Operation::CompareSwap && E.Expected && E.Expected == E.Operand);
    Own.IsTicket =
        (Counts && !IsZero) || Op == Operation::Inc || Op == Operation::Dec;
  } else if (const unsigned Loop = Graph.nodes()[Node].Loop;
             (Loop == EventGraph::None || Code[Uses.Address].Carrier > Loop) &&
             ((!E.Type.isInteger() && Loop == EventGraph::None) ||
              !isSignalled(Node))) {
    // Such a volatile read is of data, and no poll.
    return;
  }
  Watched.push_back(Node);
  Own.Id = Watched.size();
}

void Roles::traceSources() {
  // Each group of shared cells is a step too, after the real ones.
  std::vector<SmallVector<unsigned, 2>> Users(Code.steps().size());
  for (const auto &[Index, Each] : llvm::enumerate(Code.steps()))
    if (Each.What != Term::Load && Each.What != Term::Fetch)
      for (const unsigned Input : Each.Inputs)
        if (Input)
          Users[Input].push_back(Index);
  llvm::DenseMap<Symbol, unsigned> Broadcasts;
  llvm::DenseMap<unsigned, unsigned> KeptAt;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (!E.isAccess() || E.Spaces != Shared)
      return;
    const auto [Entry, IsNew] =
        Broadcasts.try_emplace(group(Node).id(), Users.size());
    if (IsNew)
      Users.emplace_back();
    const Program::Operands &Uses = Code.operands(Node);
    if (Uses.Result)
      Users[Entry->second].push_back(Uses.Result);
    // An array passes data on, not a decision, but for the element that one
    // thread keeps its ticket in.
    if (E.What == Event::Read && Uses.Result)
      if (const unsigned Kept = KeptAt.lookup(Uses.Address))
        Users[Kept].push_back(Uses.Result);
    if (E.What == Event::Write && Code.usesFetch(Uses.Operand))
      KeptAt[Uses.Address] = Uses.Operand;
    if (updates(Node) && !Code[Uses.Address].Diverges)
      for (const unsigned Given : {Uses.Operand, Uses.Guard})
        if (Given)
          Users[Given].push_back(Entry->second);
  });

  Sources.resize(Users.size());
  std::deque<unsigned> Work;
  for (const unsigned Node : Watched) {
    if (const unsigned Result = Code.operands(Node).Result) {
      Sources[Result].set(Facts[Node].Id);
      Work.push_back(Result);
    }
  }
  for (; !Work.empty(); Work.pop_front())
    for (const unsigned User : Users[Work.front()])
      if (const bool Grew = Sources[User] |= Sources[Work.front()]; Grew)
        Work.push_back(User);
}

/// Whether \p Loop sets flags like that of \p Spin, and so works as it waits.
bool Roles::signalsIn(unsigned Loop, unsigned Spin) const {
  return !updates(Spin) &&
         llvm::any_of(
             llvm::seq(Code.loops()[Loop].Begin, Code.loops()[Loop].End),
             [&](unsigned Node) {
               return updates(Node) && Graph[Node].isStrong() &&
                      group(Node).id() == group(Spin).id();
             });
}

/// A lock is taken by replacing a constant, and freed by storing that again.
void Roles::findLocks() {
  llvm::DenseMap<std::pair<Symbol, int64_t>, SmallVector<unsigned, 2>> Stores;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (updates(Node) && !isTicket(Node) && group(Node).Root)
      if (const auto Stored =
              E.performs(Operation::And) ||
                      (E.performs(Operation::Store) && !E.Operand)
                  ? 0
                  : Code.firstValue(Code.operands(Node).Operand))
        Stores[{group(Node).id(), *Stored}].push_back(Node);
  });
  // Each lock with the values that it has while it is free, and held.
  llvm::SmallDenseSet<Symbol> Takes;
  for (const unsigned Node : Watched) {
    NodeFacts &Own = Facts[Node];
    const Event &E = Graph[Node];
    const Program::Operands &Uses = Code.operands(Node);
    std::optional<int64_t> Free;
    if (E.performs(Operation::CompareSwap))
      Free = Code.firstValue(Uses.Expected);
    else if (E.performs(Operation::Exchange) ||
             (E.performs(Operation::Or) && Code.firstValue(Uses.Operand) == 1))
      Free = 0;
    const std::optional<int64_t> Held = Code.firstValue(Uses.Operand);
    if (!Free || Retried.test(Own.Id) || Held == Free)
      continue;
    // The swap that undoes a take frees the lock, even in a loop.
    if (Held && !Own.Cells.IsFromTable &&
        Takes.contains(symbol(Own.Cells.id(), *Held, *Free))) {
      Own.Waits = Wait::None;
      Own.SpinLoop = EventGraph::None;
      continue;
    }
    constexpr size_t MaxTried = 8;
    const ArrayRef<unsigned> All = Stores[{Own.Cells.id(), *Free}];
    const auto Frees = [&](unsigned Store) {
      return Own.Waits == Wait::Spin || controls(Node, Store);
    };
    if (llvm::none_of(All.drop_front(llvm::upper_bound(All, Node) - All.begin())
                          .take_front(MaxTried),
                      Frees))
      continue;
    Own.Free = Free;
    if (Held)
      Takes.insert(symbol(Own.Cells.id(), *Free, *Held));
    if (Own.Waits == Wait::None)
      Own.Waits = Wait::Test;
    Flags.insert(Own.Cells.id());
  }
  // A read that only tests the lock before it is taken belongs to it.
  for (const unsigned Node : Watched)
    if (takesLock(Node))
      Locked.insert(group(Node).id());
  for (const unsigned Node : Watched)
    if (isLock(Node))
      Locks.set(Facts[Node].Id);
    else if (const unsigned Loop = spinLoop(Node);
             Loop != EventGraph::None && !Code.loops()[Loop].HasBarrier &&
             !signalsIn(Loop, Node))
      Polling.insert(Loop + 1);
}

/// A spin that all blocks leave together orders none before another.
void Roles::findCommonSpins() {
  for (const unsigned Node : Watched) {
    NodeFacts &Own = Facts[Node];
    if (Own.Waits != Wait::Spin || Own.SpinLoop == EventGraph::None ||
        updates(Node) || Locks.test(Own.Id))
      continue;
    uint16_t Turns = 0;
    const auto Note = [&](unsigned Index) {
      const Program::Step &Each = Code[Index];
      if (Each.What == Term::Builtin && Each.Number < BlockSize)
        Turns |= 1 << Each.Number;
      // A ticket from another cell is a place in a queue.
      for (const unsigned Id : Sources[Index])
        if (group(Watched[Id - 1]).id() != Own.Cells.id())
          Turns |= FromBlock;
      if (Each.isObscure() && !Each.IsClock && Sources[Index].empty())
        Turns |= FromBlock;
      return false;
    };
    const unsigned Repeated = Code.loops()[Own.SpinLoop].Repeated;
    Code.mentions(Repeated, [&](unsigned Index) {
      const Program::Step &Each = Code[Index];
      if (flowsTo(Node, Index) && Each.What != Term::Load &&
          Each.What != Term::Fetch && Each.What != Term::Loop &&
          !BinaryOperator::isLogicalOp(Each.Op))
        for (const unsigned Input :
             llvm::drop_begin(Each.Inputs, Each.What == Term::Select))
          if (Input && !flowsTo(Node, Input))
            Own.Targets.push_back(Input);
      return Note(Index);
    });
    Own.IsShare = !Turns && !Code.mentions(Repeated, [&](unsigned Index) {
      return Code[Index].What == Term::Load && Sources[Index].empty();
    });
    Code.mentions(Repeated, Note, /*ThroughLoads=*/true);
    Code.mentions(Code.operands(Node).Address, Note, /*ThroughLoads=*/true);
    Own.Turns = Turns & FromBlock;
  }
}

bool Roles::isRetested(unsigned Node) const {
  for (unsigned Loop = Graph.nodes()[Node].Loop; Loop != EventGraph::None;
       Loop = Code.loops()[Loop].Parent)
    if (const unsigned Repeated = Code.loops()[Loop].Repeated;
        flowsTo(Node, Repeated)) {
      // Whoever climbs a tree by counts reads each node's data once.
      const auto Climbs = [&](unsigned Other) {
        return wait(Other) == Wait::LastArrival &&
               Code.loops()[Loop].contains(Other) && flowsTo(Other, Repeated);
      };
      return wait(Node) == Wait::Test && Graph[Node].IsVolatile &&
             llvm::none_of(Watched, Climbs);
    }
  return false;
}

uint16_t Roles::turnsBefore(unsigned Node) const {
  uint16_t Turns = 0;
  for (const unsigned Id : Facts[Node].After)
    Turns |= Id ? Facts[Watched[Id - 1]].Turns : uint16_t(FromBlock);
  return Turns;
}

bool Roles::isDecidedBefore(unsigned Node, unsigned Other) const {
  if (!isControlled(Node))
    return false;
  for (const unsigned Id : Sources[Code.operands(Node).Guard])
    if (const unsigned Read = Watched[Id - 1];
        Read >= std::min(Node, Other) || wait(Read) != Wait::None)
      return false;
  return true;
}

void Roles::findIdle() {
  bool MayHandOver = hasWaits();
  Graph.forEachEvent([&](unsigned, const Event &E) {
    MayHandOver |= E.writes() && E.isStrong() && E.Spaces != Shared;
  });
  if (MayHandOver || isWrittenBlindly())
    return;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    const Program::Operands &Uses = Code.operands(Node);
    // A loop may be waiting for a cell that it reads again and again.
    const unsigned Loop = Graph.nodes()[Node].Loop;
    Facts[Node].IsIdle =
        E.What == Event::Read && !E.IsVolatile && E.Spaces == Global &&
        group(Node).Root && !Written.contains(group(Node).Root) &&
        Code[Uses.Result].What != Term::Opaque &&
        (Loop == EventGraph::None ||
         (Code[Uses.Address].Carrier > Loop && !Graph.mayPoll(Node)));
  });
}

void Roles::findGroupSizes() {
  const auto Splits = [&](const Program::Step &Each, BinaryOperatorKind Op) {
    const Program::Step &Whole = Code[Code.peel(Each.Inputs[0])];
    return Each.Op == Op &&
           (Whole.What == Term::Loop ? Code[Code.peel(Whole.Inputs[0])] : Whole)
               .isMemberOf(BlockIndex);
  };
  const bool HasRemainder =
      llvm::any_of(Code.steps(), [&](const Program::Step &Each) {
        return Splits(Each, BO_Rem);
      });
  for (const unsigned Node : llvm::seq<unsigned>(Facts.size())) {
    const bool IsAtomic = Facts[Node].Id;
    if (Graph[Node].Spaces == Shared || !updates(Node) ||
        (!IsAtomic && (!HasRemainder || !Code.rewrites(Node))))
      continue;
    Code.mentions(Code.operands(Node).Address, [&](unsigned Index) {
      const unsigned Size = Code.peel(Code[Index].Inputs[1]);
      const auto IsPlace = [&](unsigned Each) {
        return Splits(Code[Each], BO_Rem) &&
               Code.peel(Code[Each].Inputs[1]) == Size;
      };
      if (Splits(Code[Index], BO_Div) &&
          (IsAtomic || Code.mentions(Code.operands(Node).Operand, IsPlace,
                                     /*ThroughLoads=*/true)))
        GroupSizes.insert(Size);
      return false;
    });
  }
}

void Roles::spreadSpins() {
  llvm::SmallSetVector<unsigned, 8> Work;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (wait(Node) == Wait::Spin ||
        (E.What == Event::Opaque && E.Visibility < Scope::Block))
      Work.insert(Node);
  });
  if (Work.empty())
    return;
  for (bool GoesBack = true; std::exchange(GoesBack, false);) {
    for (const auto &[Node, Each] : llvm::enumerate(Graph.nodes())) {
      Reads Leaving = Facts[Node].After;
      if (Work.contains(Node))
        Leaving.set(Facts[Node].Id);
      for (const unsigned Next : Each.Next)
        GoesBack |= (Facts[Next].After |= Leaving) && Next <= Node;
    }
  }
  spreadSignals();
}

bool Roles::maySignal(unsigned Node) const {
  const Event &E = Graph[Node];
  return (E.What == Event::Opaque && E.Visibility < Scope::Thread) ||
         (updates(Node) &&
          (isFlag(Node) || (E.isStrong() && !(isTicket(Node) && isUsed(Node)) &&
                            (E.Spaces != Shared || !isTicket(Node)))));
}

void Roles::spreadSignals() {
  for (bool Grew = true; std::exchange(Grew, false);) {
    for (unsigned Node = Facts.size(); Node-- > 0;) {
      const auto Leads = [&](unsigned Next) {
        return leadsToSignal(Next) || Graph[Next].What == Event::Fence ||
               (maySignal(Next) && Graph[Next].Spaces != Shared);
      };
      if (!leadsToSignal(Node) && llvm::any_of(Graph.nodes()[Node].Next, Leads))
        Facts[Node].LeadsToSignal = Grew = true;
    }
  }
}

} // namespace tl_atomic
