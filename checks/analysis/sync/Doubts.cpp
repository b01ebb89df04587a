//===- Doubts.cpp - Races that only unlikely inputs have ------------------===//

#include "analysis/sync/Doubts.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace tl_atomic {

/// Whether the two are one expression, though memory is read anew for each.
static bool readAlike(const Program &Code, unsigned A, unsigned B,
                      unsigned Depth = 0) {
  constexpr unsigned MaxLevels = 6;
  const Program::Step &L = Code[A], &R = Code[B];
  return A == B || (Depth < MaxLevels && L.What == R.What && L.Op == R.Op &&
                    !L.isObscure() && L.Inputs[0] &&
                    (L.What == Term::Load || L.Number == R.Number) &&
                    llvm::equal(
                        L.Inputs, R.Inputs,
                        [&](unsigned Left, unsigned Right) {
                          return readAlike(Code, Left, Right, Depth + 1);
                        }));
}

bool endsSortedSearch(const Program &Code, unsigned Node) {
  const auto Tests = Code.conjuncts(Node);
  return llvm::any_of(Tests, [&](unsigned Match) {
    const Program::Step &Equal = Code[Code.peel(Match)];
    return Equal.Op == BO_EQ && Equal.Diverges &&
           Code[Code.peel(Equal.Inputs[0])].What == Term::Load &&
           llvm::any_of(Tests, [&](unsigned Each) {
             const Program::Step &Bound = Code[Code.peel(Each)];
             return (Bound.Op == BO_GE || Bound.Op == BO_LE) &&
                    readAlike(Code, Bound.Inputs[0], Equal.Inputs[0]) &&
                    readAlike(Code, Bound.Inputs[1], Equal.Inputs[1]);
           });
  });
}

bool isBracketed(const Program &Code, unsigned Node) {
  constexpr size_t MaxTests = 512;
  // By the common number, and by whether the thread's data must be below it.
  llvm::SmallDenseMap<std::pair<unsigned, unsigned>, unsigned> Sides;
  llvm::SmallSetVector<std::pair<unsigned, unsigned>, 16> Work;
  Work.insert({Code.operands(Node).Guard, true});
  for (size_t Next = 0; Next < std::min(Work.size(), MaxTests); ++Next) {
    const auto [Index, Holds] = Work[Next];
    const Program::Step &Test = Code[Index];
    if (!BinaryOperator::isRelationalOp(Test.Op)) {
      if (Test.What != Term::Load && Test.What != Term::Fetch)
        for (const unsigned Input : Test.Inputs)
          Work.insert({Input, Holds ^ (Test.Op == BO_EQ)});
      continue;
    }
    const bool IsLeft = Code[Test.Inputs[0]].Diverges;
    const unsigned Own = Code.peel(Test.Inputs[!IsLeft]),
                   Common = Code.peel(Test.Inputs[IsLeft]);
    const bool IsData = Code.mentions(Own, [&](unsigned Each) {
      return Code[Each].What == Term::Load || Code[Each].What == Term::Opaque ||
             Code[Each].isObscure() || Code[Each].What == Term::Exchange;
    });
    const auto Varies = [&](unsigned Each) {
      return llvm::is_contained(
          {Term::Input, Term::Load, Term::Loop, Term::Builtin, Term::Exchange},
          Code[Each].What);
    };
    if (!IsData || Code[Common].Diverges || !Code.mentions(Common, Varies))
      continue;
    const unsigned IsBelow =
        Holds ^ IsLeft ^ (Test.Op == BO_LT || Test.Op == BO_LE);
    Sides[{Common, IsBelow}] = Own;
    if (Sides.lookup_or({Common, !IsBelow}, Own) != Own)
      return true;
  }
  return false;
}

bool isMatched(const Program &Code, unsigned Node) {
  return Code.mentions(Code.operands(Node).Guard, [&](unsigned Index) {
    const Program::Step &Test = Code[Index];
    const bool IsLeft = Code[Test.Inputs[0]].Diverges;
    const Program::Step &Own = Code[Code.peel(Test.Inputs[!IsLeft])],
                        &Common = Code[Code.peel(Test.Inputs[IsLeft])];
    return Test.Op == BO_EQ && Own.Diverges && Own.What != Term::Builtin &&
           !Common.Diverges && Common.What == Term::Load;
  });
}

static bool usesData(const Program &Code, unsigned Index) {
  return Code.mentions(Index,
                       [&](unsigned Each) { return Code[Each].isData(); });
}

static bool sifts(const Program &Code, unsigned Guard) {
  return Code.mentions(Guard, [&](unsigned Index) {
    const Program::Step &Test = Code[Index];
    return Test.Diverges &&
           (Test.isData() ||
            (BinaryOperator::isComparisonOp(Test.Op) && usesData(Code, Index)));
  });
}

/// Whether \p Sifts holds for a test on which the threads that come to \p Node
/// may differ.
static bool hasOwnTest(const Execution &Run, unsigned Node,
                       llvm::function_ref<bool(unsigned)> Sifts) {
  const Program &Code = Run.Code;
  for (unsigned Loop = Run.Graph.nodes()[Node].Loop; Loop != EventGraph::None;
       Loop = Code.loops()[Loop].Parent)
    if (!Code.loops()[Loop].HasBarrier && Sifts(Code.loops()[Loop].Repeated))
      return true;
  return llvm::any_of(Code.ownTests(Node), Sifts);
}

bool isSifted(const Execution &Run, unsigned Node) {
  return hasOwnTest(Run, Node,
                    [&](unsigned Test) { return sifts(Run.Code, Test); });
}

static bool picksOut(const Program &Code, unsigned Index, unsigned Depth = 0) {
  constexpr unsigned MaxJoints = 16;
  const Program::Step &Test = Code[Code.peel(Index)];
  const auto [Left, Right, Unused] = Test.Inputs;
  if (Test.Op == BO_LAnd && Depth < MaxJoints)
    return picksOut(Code, Left, Depth + 1) || picksOut(Code, Right, Depth + 1);
  const bool IsCount = (Test.Op == BO_LT || Test.Op == BO_LE) &&
                       !Code[Right].Diverges && !usesData(Code, Left);
  return !IsCount && sifts(Code, Index);
}

bool isPickedOut(const Execution &Run, unsigned Node) {
  return hasOwnTest(Run, Node,
                    [&](unsigned Test) { return picksOut(Run.Code, Test); });
}

/// Whether __syncwarp lies between the two, and only some inputs bring in a
/// second warp.
static bool expectsOneWarp(const Execution &Run, const Action &A,
                           const Action &B) {
  if (!Run.inOneBlock(A, B) || Run.inOneWarp(A, B) || B.WarpPhase < A.At)
    return false;
  const Action &Far = Run.thread(A).WarpId > Run.thread(B).WarpId ? A : B;
  const ArrayRef<Action> Since = Run.Traces[B.Who].from(B.WarpPhase);
  const Action *First = Run.counterpart(Far, 0);
  // The rows may be of one thread each, if the later access has no use for
  // more.
  const bool MayBeNarrow =
      !Run.Shape.Block[0] && Run.thread(A).Index[1] != Run.thread(B).Index[1] &&
      !((B.Address.Origins | B.GuardOrigins) & (1 << ThreadIndex));
  return Run.event(Since.front()).What == Event::Barrier &&
         (MayBeNarrow ||
          (Far.When != Always && (!First || First->When != Far.When)));
}

static bool isIndexed(const Program::Step &Address) {
  return Address.Diverges || Address.Carrier;
}

/// Where the array begins that the threads index for \p Node: a place in a
/// buffer, and a constant number of bytes after that.
static std::pair<unsigned, int64_t> arrayStart(const Program &Code,
                                               unsigned Node) {
  unsigned Index = Code.operands(Node).Address;
  while (Code[Index].What == Term::Offset && isIndexed(Code[Index]))
    Index = Code[Index].Inputs[0];
  int64_t Start = 0;
  for (; Code[Index].What == Term::Offset; Index = Code[Index].Inputs[0]) {
    const unsigned Step = Code[Index].Inputs[1];
    const std::optional<int64_t> Count = Code.firstValue(Step);
    if (!Count)
      break;
    Start += static_cast<int32_t>(*Count) * Code[Index].Number;
  }
  const bool IsCarved =
      Code[Index].What == Term::Variable || Code[Index].What == Term::Offset;
  return {IsCarved ? Index : 0, Start};
}

/// Whether the two meet only if a bound that the inputs give lets one thread
/// run from its array into the next that is carved from the same buffer.
static bool overruns(const Execution &Run, const Action &A, const Action &B) {
  // Anything nearer is a neighbour in one array.
  constexpr int64_t Apart = 64;
  const FieldDecl *Left = Run.event(A).Field, *Right = Run.event(B).Field;
  if (Left && Right && Left != Right &&
      Left->getParent() == Right->getParent() &&
      !Left->getParent()->isUnion() && (A.When != Always || B.When != Always))
    return true;
  const auto [Base, One] = arrayStart(Run.Code, A.Node);
  const auto [OtherBase, Other] = arrayStart(Run.Code, B.Node);
  if (!Base || Base != OtherBase || std::abs(One - Other) < Apart)
    return false;
  const Action &Lower = One < Other ? A : B, &Upper = One < Other ? B : A;
  return Lower.When != Always &&
         isIndexed(Run.Code[Run.Code.operands(Upper.Node).Address]);
}

/// Whether a loaded count alone lets the thread of \p A have a slice, of a
/// loaded length, where the first warp's slice of another array is for \p
/// First.
static bool exceedsSlices(const Execution &Run, const Action &A,
                          const Action &First) {
  const Action *Own = Run.counterpart(A, First.Who);
  return A.isInShared() && Run.thread(First).WarpId == 0 &&
         !Run.inOneWarp(A, First) && A.Node != First.Node &&
         A.Address == First.Address && Own && Own->When != A.When &&
         (A.GuardOrigins & FromData) &&
         Own->Address.Parts[Quantity::BlockData] !=
             A.Address.Parts[Quantity::BlockData];
}

/// Whether the lanes of a warp have one cell for \p A, as far as the first warp
/// shows.
static bool isForWarp(const Execution &Run, const Action &A) {
  const Action *First = Run.counterpart(A, 0);
  return First && llvm::none_of(llvm::seq<unsigned>(Run.Traces.size()),
                                [&](unsigned Who) {
                                  const Action *Same = Run.counterpart(A, Who);
                                  return Same && Run.inOneWarp(*First, *Same) &&
                                         !(Same->Address == First->Address);
                                });
}

bool leavesSlice(const Execution &Run, const Action &A, const Action &Other) {
  // The other warp gets there with a lower lane, or on an earlier trip.
  const auto IsOwn = [&](const Action &Own) {
    // The sample may have another lane than the one that does.
    const int64_t Lanes =
        Own.At < A.At ? int64_t(Run.thread(A).Lane) - Run.thread(Own).Lane : 0;
    return Own.Node == A.Node &&
           (Own.Address == A.Address ||
            offsetBy(Own.Address, Quantity::exact(Lanes), Run.event(A).Size) ==
                A.Address) &&
           Own.When != A.When && Run.inOneWarp(Own, Other) &&
           (Own.At < A.At
                ? Own.Phase == A.Phase &&
                      (!Run.Role.updates(A.Node) || A.Node != Other.Node ||
                       (A.isInShared() && Other.At < A.At &&
                        Run.Code.rewrites(A.Node)))
                : Run.thread(Own).Lane < Run.thread(A).Lane);
  };
  constexpr size_t Recent = 64;
  const auto Owns = [&](const Trace &Each) {
    return llvm::any_of(Each.before(A.At + 1).take_back(Recent), IsOwn);
  };
  return Run.inOneBlock(A, Other) && !Run.inOneWarp(A, Other) &&
         !A.Address.Parts[Quantity::ThreadData] &&
         A.Address.comesFrom(FromThread) && llvm::any_of(Run.Traces, Owns) &&
         (isSifted(Run, A.Node) ||
          ((A.GuardOrigins & FromData) && isForWarp(Run, A)));
}

/// Whether the cell of \p A lies past the first row by a number of rows that is
/// only guessed, and \p Other is in the first.
static bool guessesRows(const Execution &Run, const Action &A,
                        const Action &Other) {
  return !Run.Shape.Block[1] && !Run.thread(Other).Index[1] &&
         !A.Address.comesFrom(FromThread) &&
         Run.Code.mentions(
             Run.Code.operands(A.Node).Address, [&](unsigned Index) {
               return Run.Code[Index].is(Coordinate(BlockSize + 1));
             });
}

/// Whether two blocks take different arms of one branch on data, which may be
/// the same in all.
static bool partWays(const Execution &Run, const Action &A, const Action &B) {
  const auto Forks = [&](const Action &Own, const Action &Other) {
    const Action *Instead = Run.counterpart(Other, Own.Who);
    return Instead && Run.Logic.excludes(Own.When, Instead->When);
  };

  return !Run.inOneBlock(A, B) &&
         (A.GuardOrigins & B.GuardOrigins & (FromData | FromUnknown)) &&
         Forks(A, B) && Forks(B, A);
}

bool needsSplitBlock(const Execution &Run, const Action &A, const Action &B) {
  return Run.inOneBlock(A, B) &&
         (Run.Code.isForWholeBlock(A.Node) ||
          Run.Code.isForWholeBlock(B.Node)) &&
         !Run.Graph.leadsTo(A.Node, B.Node) &&
         !Run.Graph.leadsTo(B.Node, A.Node);
}

bool runsPastEnd(const Execution &Run, const Action &A, const Action &B) {
  return overruns(Run, A, B) || leavesSlice(Run, A, B) ||
         leavesSlice(Run, B, A);
}

bool needsOddInputs(const Execution &Run, const Action &A, const Action &B) {
  return expectsOneWarp(Run, A, B) || runsPastEnd(Run, A, B) ||
         exceedsSlices(Run, A, B) || exceedsSlices(Run, B, A) ||
         guessesRows(Run, A, B) || guessesRows(Run, B, A) ||
         partWays(Run, A, B);
}

} // namespace tl_atomic
