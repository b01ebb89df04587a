//===- Waits.cpp - How the code uses what a strong read gives -------------===//

#include "analysis/sync/Roles.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p Node is a compare-and-swap that computes an update, and so waits
/// for nobody.
bool Roles::isRetried(unsigned Node) const {
  const Program::Operands &Uses = Code.operands(Node);
  const unsigned Loop = Graph.nodes()[Node].Loop;
  return Graph[Node].performs(Operation::CompareSwap) &&
         (flowsTo(Node, Uses.Operand) ||
          (Loop != EventGraph::None && Code[Uses.Expected].Loop > Loop &&
           !Code.firstValue(Uses.Expected)));
}

void Roles::findSpin(unsigned Node) {
  if (Graph[Node].performs(Operation::Load) && Graph[Node].Core->Name == "wait")
    Facts[Node].Waits = Wait::Spin;
  for (unsigned Index = Graph.nodes()[Node].Loop;
       Index != EventGraph::None && wait(Node) == Wait::None &&
       Code[Code.operands(Node).Address].Carrier <= Index;
       Index = Code.loops()[Index].Parent) {
    const Program::Loop &Loop = Code.loops()[Index];
    // A volatile cell that the loop writes is a warp's own variable.
    const auto Refills = [&](unsigned Other) {
      return Graph[Other].What == Event::Write &&
             group(Other).overlaps(group(Node));
    };
    // A bound on the loop's own counter is not waited for.
    const auto Counts = [&](unsigned Side) {
      return Code[Code.peel(Side)].What == Term::Loop &&
             Code[Side].Carrier == Index + 1 && Sources[Side].empty();
    };
    const auto IsBound = [&](unsigned Each) {
      const Program::Step &Test = Code[Each];
      return BinaryOperator::isRelationalOp(Test.Op) && flowsTo(Node, Each) &&
             (Counts(Test.Inputs[0]) || Counts(Test.Inputs[1]));
    };
    if (flowsTo(Node, Loop.Repeated) &&
        (Graph[Node].What == Event::Atomic ||
         !Code.mentions(Loop.Repeated, IsBound)) &&
        (Graph[Node].What == Event::Atomic || Graph[Node].Spaces != Shared ||
         llvm::none_of(llvm::seq(Loop.Begin, Loop.End), Refills))) {
      Facts[Node].Waits = Wait::Spin;
      Facts[Node].SpinLoop = Index;
    }
  }
}

/// Adds the reads of which step \p Index is the result, give or take a number.
void Roles::addCounts(unsigned Index, Reads &Counts, unsigned Depth) const {
  constexpr unsigned MaxCountDepth = 8;
  const Program::Step &Each = Code[Index];
  if (Depth == MaxCountDepth || Sources[Index].empty())
    return;
  if (Each.What == Term::Fetch || Each.What == Term::Load)
    Counts |= Sources[Index];
  else if (llvm::is_contained(
               {Term::Cast, Term::Select, Term::Exchange, Term::Loop},
               Each.What) ||
           llvm::is_contained({BO_Add, BO_Sub, BO_Rem, BO_And, BO_Shr},
                              Each.Op))
    for (const unsigned Input :
         llvm::drop_begin(Each.Inputs, Each.What == Term::Select))
      addCounts(Input, Counts, Depth + 1);
}

bool Roles::onlyEndsLoop(unsigned Read, unsigned Node) const {
  const unsigned Loop = spinLoop(Read);
  if (Loop == EventGraph::None || updates(Read) ||
      !Code.loops()[Loop].contains(Node))
    return false;
  const auto Repeats = Code.conjunctsOf(Code.loops()[Loop].Repeated);
  return llvm::all_of(Code.conjuncts(Node), [&](unsigned Test) {
    return Code[Test].Op == BO_LAnd || !flowsTo(Read, Test) ||
           Repeats.contains(Test);
  });
}

/// The strong reads, by what their results go into.
struct Roles::Usage {
  /// A guard, an address, and what is stored in global memory.
  Reads Controlling, Indexing, Stored;
  /// Those that are stored as they are, in cells that differ by thread.
  Reads Copied;
  /// Those that a loop adds up as they are.
  Reads Summed;
  /// Any comparison; an equality; that or a bound of at most one; and an
  /// equality with what may be the last ticket.
  Reads Compared, Singled, Equated, Matched;
  /// The results that their own threads test for equality.
  llvm::SmallDenseSet<unsigned> HeldEqual;
};

Roles::Usage Roles::findUsage() {
  Usage Found;
  Graph.forEachEvent([&](unsigned Node, const Event &E) {
    const Program::Operands &Uses = Code.operands(Node);
    if (E.Spaces != Shared)
      addCounts(Uses.Operand, Found.Stored);
    if (E.Spaces != Shared && Code[Uses.Address].Diverges &&
        Code[Code.peel(Uses.Operand)].What == Term::Fetch &&
        !E.performs(Operation::CompareSwap))
      Found.Copied |= Sources[Uses.Operand];
    Found.Controlling |= Sources[Uses.Guard];
    Found.Indexing |= Sources[Uses.Address];
    for (const unsigned Each : {Uses.Guard, Uses.Address, Uses.Operand})
      Used |= Sources[Each];
    if (!isRetried(Node))
      return;
    Retried.set(Facts[Node].Id);
    Retried |= Sources[Code.operands(Node).Expected];
  });
  for (unsigned Index = 0; Index < Code.steps().size(); ++Index) {
    const Program::Step &Each = Code[Index];
    if (Each.Op == BO_Add &&
        Code[Code.peel(Each.Inputs[0])].What == Term::Loop &&
        Code[Code.peel(Each.Inputs[1])].What == Term::Load)
      Found.Summed |= Sources[Each.Inputs[1]];
    if (Each.What != Term::Binary || !BinaryOperator::isComparisonOp(Each.Op) ||
        Sources[Index].empty())
      continue;
    Reads Counts;
    addCounts(Each.Inputs[0], Counts);
    addCounts(Each.Inputs[1], Counts);
    Found.Compared |= Counts;
    if (BinaryOperator::isEqualityOp(Each.Op)) {
      Found.Singled |= Counts;
      Code.mentions(Index, [&](unsigned Part) {
        if (Code[Part].What == Term::Fetch)
          Found.HeldEqual.insert(Part);
        return false;
      });
    }
    if (BinaryOperator::isEqualityOp(Each.Op) ||
        Code.firstValue(Each.Inputs[1]).value_or(2) <= 1)
      Found.Equated |= Counts;
    // The first ticket, or a bound on all, says nothing about other threads. A
    // multiple ends a round, unless the tickets are slots that go in batches.
    const auto IsZero = [&](unsigned Side) {
      const bool Wraps = llvm::is_contained(
          {BO_Rem, BO_And}, Code[Code.peel(Each.Inputs[!Side])].Op);
      return Code.firstValue(Each.Inputs[Side]).value_or(1) <= 0 &&
             (!Wraps || Counts.intersects(Found.Indexing));
    };
    if (BinaryOperator::isEqualityOp(Each.Op) && !IsZero(0) && !IsZero(1))
      Found.Matched |= Counts;
  }
  return Found;
}

void Roles::findTicketRole(unsigned Node, const Usage &Found) {
  NodeFacts &Own = Facts[Node];
  const Event &E = Graph[Node];
  if (E.Spaces != Shared && !Code[Code.operands(Node).Address].Diverges)
    Tickets.set(Own.Id);
  const bool CountsDown = countsDown(Node);
  if (E.Spaces == Shared && !CountsDown && Found.Indexing.test(Own.Id) &&
      !Found.HeldEqual.contains(Code.operands(Node).Result) &&
      placesDirectly(Node))
    Own.IsShare = true;
  else if (Found.Controlling.test(Own.Id) && E.Type.isInteger() &&
           (Found.HeldEqual.contains(Code.operands(Node).Result) ||
            !isGivenBack(Node)) &&
           ((CountsDown ? Found.Compared : Found.Matched).test(Own.Id) ||
            (Found.Equated.test(Own.Id) && stopsFirst(Node)) ||
            (Found.Compared.test(Own.Id) && !Found.Stored.test(Own.Id) &&
             (!Found.Indexing.test(Own.Id) || E.performs(Operation::Inc)) &&
             !placesDirectly(Node) && stopsEarlier(Node))))
    Own.Waits = Wait::LastArrival;
  else
    Own.IsShare = Found.Indexing.test(Own.Id) && !Found.Equated.test(Own.Id);
}

void Roles::findWaits() {
  const Usage Found = findUsage();
  const auto IsLoaded = [&](unsigned Index) {
    return Code[Index].isData() && Code[Index].Diverges;
  };
  for (const unsigned Node : Watched) {
    NodeFacts &Own = Facts[Node];
    const Event &E = Graph[Node];
    if (Own.IsTicket) {
      findTicketRole(Node, Found);
    } else if (!Retried.test(Own.Id)) {
      findSpin(Node);
      // A volatile read is as often of data, unless it is held against a value.
      // So is a relaxed atomic one whose result is stored again.
      const bool Tests =
          (Own.OnlyReads &&
           (E.Ordering != Order::Relaxed || !Found.Copied.test(Own.Id))) ||
          (E.What == Event::Read && !Found.Summed.test(Own.Id) &&
           (Found.Equated.test(Own.Id) ||
            (E.Type.isFloating() && Found.Compared.test(Own.Id))) &&
           isSignalled(Node));
      if (Own.Waits == Wait::None && Tests && Found.Controlling.test(Own.Id))
        Own.Waits = Wait::Test;
      // A mark that the first of two leaves is a count too.
      const std::optional<int64_t> Mark =
          Code.firstValue(Code.operands(Node).Operand);
      if (Own.Waits == Wait::None && updates(Node) &&
          Found.Equated.test(Own.Id) &&
          Graph.nodes()[Node].Loop != EventGraph::None &&
          (Mark ? *Mark == 1 && stopsFirst(Node)
                : E.performs(Operation::Exchange) && stopsFirst(Node, -1)))
        Own.Waits = Wait::LastArrival;
    }
    if (Own.Waits != Wait::None)
      Flags.insert(Own.Cells.id());
    if (Own.Waits == Wait::Spin && Own.Cells.Root)
      Polled.insert(Own.Cells.id());
    const bool HasOneWinner =
        !Own.IsTicket ||
        (Found.Singled.test(Own.Id) &&
         (Own.Waits == Wait::LastArrival || !Found.Indexing.test(Own.Id)));
    if (updates(Node) && HasOneWinner && !Retried.test(Own.Id) &&
        !Code.mentions(Code.operands(Node).Address, IsLoaded))
      Contests.set(Own.Id);
    if (E.Spaces != Shared && !Own.IsShare &&
        (!Own.IsTicket ||
         !Code.mentions(Code.operands(Node).Address, IsLoaded)))
      AmongBlocks.set(Own.Id);
  }
  Flags.erase(0);
}

} // namespace tl_atomic
