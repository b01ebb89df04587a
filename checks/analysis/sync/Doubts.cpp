//===- Doubts.cpp - Races that only unlikely inputs have ------------------===//

#include "analysis/sync/Doubts.h"
#include "llvm/ADT/SetVector.h"

using namespace clang;

namespace tl_atomic {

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

/// Where in its buffer the array begins that the threads index for \p Node.
static std::optional<int64_t> arrayStart(const Program &Code, unsigned Node) {
  unsigned Index = Code.operands(Node).Address;
  while (Code[Index].What == Term::Offset && Code[Index].Diverges)
    Index = Code[Index].Inputs[0];
  int64_t Start = 0;
  for (; Code[Index].What == Term::Offset; Index = Code[Index].Inputs[0]) {
    const unsigned Step = Code[Index].Inputs[1];
    const std::optional<int64_t> Count = Code.firstValue(Step);
    if (!Count || Code[Step].Carrier)
      return std::nullopt;
    Start += static_cast<int32_t>(*Count) * Code[Index].Number;
  }
  return Code[Index].What == Term::Variable ? std::optional(Start)
                                            : std::nullopt;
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
  const std::optional<int64_t> One = arrayStart(Run.Code, A.Node),
                               Other = arrayStart(Run.Code, B.Node);
  if (!One || !Other || std::abs(*One - *Other) < Apart)
    return false;
  const Action &Lower = *One < *Other ? A : B, &Upper = *One < *Other ? B : A;
  return Lower.When != Always &&
         Run.Code[Run.Code.operands(Upper.Node).Address].Diverges;
}

bool leavesSlice(const Execution &Run, const Action &A, const Action &Other) {
  // The other warp gets there with a lower lane, or on an earlier trip.
  const auto IsOwn = [&](const Action &Own) {
    return Own.Node == A.Node && Own.Address == A.Address &&
           Own.When != A.When && Run.inOneWarp(Own, Other) &&
           (Own.At < A.At
                ? Own.Phase == A.Phase &&
                      (!Run.Role.updates(A.Node) || A.Node != Other.Node)
                : Run.thread(Own).Lane < Run.thread(A).Lane);
  };
  constexpr size_t Recent = 64;
  const auto Owns = [&](const Trace &Each) {
    return llvm::any_of(Each.before(A.At + 1).take_back(Recent), IsOwn);
  };
  return Run.inOneBlock(A, Other) && !Run.inOneWarp(A, Other) &&
         !A.Address.hasData() && A.Address.comesFrom(FromThread) &&
         llvm::any_of(Run.Traces, Owns) && isSifted(Run, A.Node);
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

bool needsOddInputs(const Execution &Run, const Action &A, const Action &B) {
  return expectsOneWarp(Run, A, B) || overruns(Run, A, B) ||
         leavesSlice(Run, A, B) || leavesSlice(Run, B, A) ||
         guessesRows(Run, A, B) || guessesRows(Run, B, A) ||
         partWays(Run, A, B);
}

} // namespace tl_atomic
