//===- Verdicts.cpp - What two accesses to one cell amount to -------------===//

#include "analysis/sync/Verdicts.h"
#include "analysis/sync/Doubts.h"
#include "analysis/sync/Scopes.h"

using namespace clang;

namespace tl_atomic {

// How far a read and its use may be apart, in a thread's actions.
constexpr size_t Nearby = 32;

static bool remembered(llvm::DenseMap<unsigned, bool> &Known, unsigned Node,
                       llvm::function_ref<bool()> Find) {
  const auto [Entry, IsNew] = Known.try_emplace(Node);
  if (IsNew)
    Entry->second = Find();
  return Entry->second;
}

bool Judge::isBracketed(unsigned Node) {
  return remembered(Bracketed, Node,
                    [&] { return tl_atomic::isBracketed(Code, Node); });
}

bool Judge::isSifted(const Action &A) const {
  return (A.GuardOrigins & FromData) && remembered(Sifted, A.Node, [&] {
           return tl_atomic::isSifted(Run, A.Node);
         });
}

bool Judge::isPickedOut(const Action &A) const {
  return isSifted(A) && remembered(PickedOut, A.Node, [&] {
           return tl_atomic::isPickedOut(Run, A.Node);
         });
}

/// Whether \p Read, after the thread's own addition, says where it writes next.
bool Judge::isSlot(const Action &Read) {
  const Action *Added = Past.lastWrite(Read);
  if (!Added || !Run.Role.isTicket(Added->Node) ||
      Run.Role.updates(Read.Node) || Run.Role.wait(Read.Node) != Wait::None)
    return false;
  return remembered(Slots, Read.Node, [&] { return reservesRoom(Run, Read); });
}

/// Whether \p Node comes only if \p Atomic has found a given constant, as just
/// the first to come does.
static bool findsUnset(const Program &Code, unsigned Atomic, unsigned Node) {
  return Code.mentions(Code.operands(Node).Guard, [&](unsigned Index) {
    const Program::Step &Test = Code[Index];
    return Test.Op == BO_EQ &&
           Code.peel(Test.Inputs[0]) == Code.operands(Atomic).Result &&
           Code.firstValue(Test.Inputs[1]);
  });
}

const Action *Judge::wonExtreme(const Action &Write) const {
  const ArrayRef<Action> All = Run.Traces[Write.Who].Actions;
  for (const Action &Before :
       All.take_front(&Write - All.data()).take_back(Nearby))
    if (Run.event(Before).What == Event::Atomic &&
        isMinMax(Run.event(Before).Core->Op) &&
        Run.Role.controls(Before.Node, Write.Node))
      return &Before;
  return nullptr;
}

bool Judge::isBlocksOwn(const Action &A, const Action &B, Overlap How) const {
  return A.isInShared() ||
         (How == Overlap::Exact && Run.inOneBlock(A, B) &&
          (A.Address.comesFrom(FromBlock) || Run.People.isOneBlock()));
}

/// Whether two plain accesses to shared memory reach one cell for some data. A
/// loaded index is sure to only in a table that both threads use.
bool Judge::surelyMeet(const Action &A, const Action &B, Overlap How) const {
  if (How == Overlap::Exact)
    return true;
  const Action &Indexed = A.Address.level() > B.Address.level() ? A : B;
  const Action &Direct = &Indexed == &A ? B : A;
  const Action *Same = Run.counterpart(Indexed, Direct.Who);
  const auto Narrows = [&](unsigned Index) {
    return Code[Index].What == Term::Loop &&
           Code[Code.peel(Code[Index].Inputs[1])].What == Term::Select;
  };
  // What a block has loaded may say where a buffer in dynamic memory begins,
  // unless it steers a search.
  if (How == Overlap::ByBlockData &&
      (Direct.Address.hasData() ||
       (Run.Graph.terms()[Run.event(A).Object].Number != 1 &&
        !Code.mentions(Code.operands(Indexed.Node).Address, Narrows))))
    return false;
  // A read of what the others have just scattered is bounded by their count.
  const bool Gathers = !Run.Role.updates(Direct.Node) &&
                       Indexed.At < Direct.At && !Past.lastWrite(Direct);
  // Such as a sum over the columns that each warp has in a table.
  const auto ReadsOwnToo = [&] {
    return llvm::any_of(
        Run.Traces[Direct.Who].before(Direct.At).take_back(Nearby),
        [&](const Action &Each) {
          return Each.Node == Direct.Node &&
                 Each.Address.Offset == Same->Address.Offset;
        });
  };
  if (Direct.Address.Parts[Quantity::ThreadData] ||
      (!Gathers && isPickedOut(Direct)))
    return false;
  // A digit of a key may pick any element of a table that all have in common.
  const Program::Step &Element = Code[Code.operands(Indexed.Node).Address];
  if (!Same)
    return Element.What == Term::Offset && !Code[Element.Inputs[0]].Diverges &&
           Code[Code.peel(Element.Inputs[1])].Op == BO_And &&
           Indexed.Address.comesFrom(FromData) &&
           !Run.Role.updates(Indexed.Node) && Direct.At < Indexed.At;
  return Same->Address.Offset == Indexed.Address.Offset ||
         (Gathers && ReadsOwnToo());
}

/// Whether the thread of \p Read goes on to write that cell before a barrier.
static bool isSetAgain(const Execution &Run, const Action &Read) {
  return llvm::any_of(Run.Traces[Read.Who].from(Read.At).take_front(Nearby),
                      [&](const Action &Next) {
                        return Next.Phase == Read.Phase &&
                               Run.Role.updates(Next.Node) &&
                               Next.Address == Read.Address;
                      });
}

/// Whether \p A fills a vacant cell if its data matches, so that any winner of
/// a tie will do, unless \p Other comes for the result.
bool Judge::fillsVacancy(const Action &A, const Action &Other) {
  return A.isInShared() &&
         (Other.Node <= A.Node || Run.Role.updates(Other.Node) ||
          isSetAgain(Run, Other)) &&
         Past.reliance(A) == Reliance::Guard && isMatched(Code, A.Node);
}

/// Whether the two are in order if their warp runs in step, since the compiler
/// may not move them.
bool Judge::isKeptInStep(const Action &A, const Action &B) const {
  return Run.inOneWarp(A, B) &&
         (Run.event(A).IsVolatile || Run.event(B).IsVolatile ||
          A.Fenced != B.Fenced);
}

std::optional<Ruling> Judge::judgeUpdates(const Action &A, const Action &B,
                                          Overlap How) {
  const Reliance First = Past.reliance(A), Second = Past.reliance(B);
  const auto IsUpdate = [&](const Action &Each, Reliance Own) {
    return Own != Reliance::None ||
           (Run.event(Each).What == Event::Atomic &&
            !Run.event(Each).performs(Operation::Store) &&
            Run.Role.updates(Each.Node));
  };
  if ((First == Reliance::None && Second == Reliance::None) ||
      !IsUpdate(A, First) || !IsUpdate(B, Second))
    return std::nullopt;
  if (First != Reliance::Value && Second != Reliance::Value &&
      A.Operand == B.Operand && !Past.claims(A))
    return std::nullopt;
  // Lanes that have all read before a shuffle may all store its result, and a
  // test that they make before they meet is not part of their store.
  if (First != Reliance::None && Run.inOneWarp(A, B) &&
      (First == Reliance::Guard || A.Operand == B.Operand ||
       Code[Code.peel(Code.operands(A.Node).Operand)].What == Term::Exchange) &&
      Past.lastRead(A)->WarpPhase != A.WarpPhase)
    return std::nullopt;
  // So may blocks that have all read before they meet, as they flip a sense.
  if (First != Reliance::None && A.Node == B.Node && A.Operand == B.Operand &&
      A.HasWaited &&
      llvm::any_of(Run.Traces[A.Who].waits(), [&](const Action &Wait) {
        return Wait.At > Past.lastRead(A)->At && Wait.At < A.At;
      }))
    return std::nullopt;
  // Two steps of an algorithm in shared memory lack a barrier, not an atomic.
  const bool AreScattered =
      (First == Reliance::None || Second == Reliance::None) &&
      A.Address.Parts[Quantity::ThreadData] &&
      B.Address.Parts[Quantity::ThreadData];
  if (A.isInShared() && A.At != B.At && A.Node != B.Node && !AreScattered)
    return std::nullopt;
  // Lanes may all keep one variable of their loop in a shared cell.
  const bool IsCarried = First != Reliance::None && Run.inOneWarp(A, B) &&
                         A.Operand == B.Operand &&
                         Past.lastRead(A)->Node > A.Node;
  const bool IsInStep =
      A.isInShared() &&
      (IsCarried ||
       (isKeptInStep(A, B) && (A.Node != B.Node || A.Operand == B.Operand ||
                               (A.At != B.At && Run.event(A).IsVolatile))));
  const Action &Plain = First == Reliance::None ? B : A,
               &Other = First == Reliance::None ? A : B;
  // Threads that all set the same bits lose nothing to each other.
  const bool IsIdempotent =
      A.Node == B.Node &&
      llvm::is_contained({BO_Or, BO_And},
                         Code[Code.peel(Code.operands(A.Node).Operand)].Op) &&
      (A.Operand == B.Operand || (A.At == B.At && Past.beginAlike(A, B)));
  const bool IsSure = How == Overlap::Exact
                          ? !IsIdempotent && !Crowding.mayRunAlone(Plain, Other)
                          : Crowding.expectsToMeet(Plain, Other, How);
  if (!IsSure && How == Overlap::ByUnknown &&
      !Plain.Address.comesFrom(FromData))
    return std::nullopt;
  return Ruling{Hazard::PlainUpdate, !IsSure || IsInStep,
                First == Reliance::None};
}

std::optional<Ruling> Judge::judgeWrites(const Action &A, const Action &B,
                                         Overlap How) {
  if (A.Operand == B.Operand ||
      (How != Overlap::Exact && (!A.isInShared() || !surelyMeet(A, B, How))))
    return std::nullopt;
  // Values that are computed in different ways may still be the same.
  const bool MayAgree = ((A.Operand.Origins | B.Operand.Origins) &
                         (FromUnknown | FromData | FromReduction)) ||
                        (A.Operand.comesFrom(FromStrongRead | FromShare) &&
                         !Code.usesFetch(Code.operands(A.Node).Operand));
  const bool MayBeSole =
      (isSifted(A) && isSifted(B)) || (A.Node == B.Node && A.When != B.When);
  const bool IsVolatile = Run.event(A).IsVolatile || Run.event(B).IsVolatile;
  if (!A.isInShared())
    return MayAgree || IsVolatile
               ? std::nullopt
               : std::optional(Ruling{Hazard::Unordered, true});
  return Ruling{Hazard::Unordered, MayBeSole ||
                                       (A.Node == B.Node && MayAgree) ||
                                       isKeptInStep(A, B)};
}

std::optional<Ruling> Judge::judgeRead(const Action &Read, const Action &Write,
                                       Overlap How) {
  const Action *Own = Past.lastWrite(Read);
  if ((How == Overlap::ByBlockData && !Read.isInShared()) ||
      (Own && Own->Node == Write.Node && Own->At == Write.At &&
       (Own->When == Read.When || !Read.isInShared() || How != Overlap::Exact ||
        !Run.Logic.canHold({Read.When, Write.When, negate(Own->When)}))))
    return std::nullopt;
  if (Past.changesNothing(Write))
    return std::nullopt;
  // Each warp may fill a common table with the same values.
  if (const Action *Same = Run.counterpart(Write, Read.Who);
      Same && Same->At < Read.At && Same->Address == Write.Address &&
      Same->Operand == Write.Operand && Same->When == Write.When &&
      Past.reliance(Write) == Reliance::None)
    return std::nullopt;
  // Nor does a copy of a cell onto itself.
  if (const Action *Old = Past.lastRead(Write);
      Old && Old->Result && Old->Result == Write.Operand.subject() &&
      !Write.Operand.Offset)
    return std::nullopt;
  const bool IsVolatile =
      Run.event(Read).IsVolatile || Run.event(Write).IsVolatile;
  const bool IsFlag = !Read.Address.comesFrom(FromThread) &&
                      !Write.Address.comesFrom(FromThread);
  if (!Read.isInShared() && IsVolatile)
    return std::nullopt;
  // In global memory, only what a block passes among its warps is sure.
  const auto IsPassed = [&] {
    return IsFlag ? !Run.isCollective(Write)
                  : Write.Address.comesFrom(FromThread) && !isPickedOut(Read) &&
                        !isPickedOut(Write) && !Run.inOneWarp(Read, Write);
  };
  if (!Read.isInShared() &&
      (!isBlocksOwn(Read, Write, How) || !IsPassed() ||
       (Run.inOneWarp(Read, Write) && !Run.People.HasUnseenWarps)))
    return Ruling{Hazard::Unordered, true};
  // A warp's lanes do a read and the next write in step, unless they branch.
  const bool IsInStep = Run.inOneWarp(Read, Write) && Read.At < Write.At &&
                        (!Run.People.HasUnseenWarps ||
                         Code.uses(Code.operands(Write.Node).Operand,
                                   Code.operands(Read.Node).Result));
  // What all threads read in a block with barriers is not for one warp alone.
  const bool IsBroadcast = IsFlag && Read.Phase && !Run.Shape.Block[0] &&
                           !(Read.GuardOrigins & FromThread);
  // Being volatile does not make a count wait for another warp.
  const bool IsCount = Past.hasAtomics(Read.Node) &&
                       !Run.Role.isFlag(Read.Node) &&
                       (!Run.inOneWarp(Read, Write) || IsBroadcast);
  // A thread that misses such a flag only does needless work.
  const bool Filters = Write.Operand.isExact() && !Write.Operand.Origins &&
                       Run.isCollective(Write) &&
                       Code.uses(Code.operands(Write.Node).Guard,
                                 Code.operands(Read.Node).Result) &&
                       (Read.Node < Write.Node || isSetAgain(Run, Read));
  return Ruling{Hazard::Unordered,
                !surelyMeet(Read, Write, How) || Filters || IsInStep ||
                    (IsVolatile && IsFlag && !IsCount) ||
                    (isKeptInStep(Read, Write) && !IsBroadcast)};
}

std::optional<Ruling> Judge::classify(const Action &A, const Action &B,
                                      Overlap How) {
  if (std::optional<Ruling> Found = judgeScope(Run, Past, A, B, How))
    return Found;
  const Event &First = Run.event(A), &Second = Run.event(B);
  // Until the first barrier, a shared flag may hold anything.
  const auto IsUnset = [&](const Action &Each) {
    return Each.isInShared() && !Each.Phase &&
           isKernel(Run.Graph.root().Function) &&
           Run.Role.wait(Each.Node) == Wait::Spin && !Past.lastWrite(Each);
  };
  if (How == Overlap::Exact && First.What == Event::Write && !A.HasWaited &&
      !Run.inOneWarp(A, B) && !B.HasWaited && IsUnset(B))
    return Ruling{Hazard::Unordered};
  const auto Polls = [&](const Action &Each) {
    return Run.Role.wait(Each.Node) != Wait::None &&
           !Run.Role.isTicket(Each.Node) && !Run.Role.takesLock(Each.Node);
  };
  const auto Wakes = [&](const Action &Store, const Action &Spin) {
    return Run.event(Store).What == Event::Write &&
           !Run.event(Store).IsVolatile && !Store.isInShared() &&
           Run.Role.wait(Spin.Node) == Wait::Spin &&
           Run.inOnePhase(Store, Spin) &&
           How >= (Run.Role.takesLock(Spin.Node) ? Overlap::ByBlockData
                                                 : Overlap::ByThreadData) &&
           Run.Role.group(Store.Node).id() == Run.Role.group(Spin.Node).id();
  };
  // No wait orders the arrivals at a count, unless it is a lock's.
  if (A.Node == B.Node && How != Overlap::ByUnknown &&
      Run.Role.isPolled(A.Node) && !Run.Role.mayHoldLock(A.Node) &&
      Past.reliance(A) == Reliance::Value && Run.inOnePhase(A, B) &&
      (How == Overlap::Exact ? A.At == B.At && arrives(Run, A)
                             : addsTo(Run, *Past.lastRead(A), A)))
    return Ruling{Hazard::PlainUpdate};
  if (How == Overlap::Exact && A.At == B.At &&
      (Crowding.isCommonSum(A, B) ||
       (First.What == Event::Write && !Run.Role.isLeftToWinner(A.Node) &&
        Past.isUnlockedLater(A))))
    return Ruling{Hazard::PlainUpdate};
  if (How == Overlap::Exact && !Run.inOneBlock(A, B) && Run.inOnePhase(A, B) &&
      takesBack(B, A))
    return Ruling{Hazard::PlainUpdate, /*IsStrict=*/false, /*Swaps=*/true};
  if (!Run.areConcurrent(A, B)) {
    const bool Swaps = Wakes(B, A);
    return Swaps || Wakes(A, B)
               ? std::optional(Ruling{Hazard::PlainSignal, true, Swaps})
               : std::nullopt;
  }
  // A table that the warp has to itself needs __syncwarp at least.
  if (How == Overlap::ByUnknown && B.WarpPhase <= A.At && gathers(B, A) &&
      !Past.decidesOnAtomic(B))
    return Ruling{Hazard::Unordered};
  if (How == Overlap::ByUnknown)
    return isElected(A, B) || isElected(B, A) ? std::nullopt
                                              : judgeUpdates(A, B, How);
  if (A.Node == B.Node && First.What == Event::Write &&
      !(A.Operand == B.Operand) && Run.Role.isControlled(A.Node))
    if (const Action *Won = wonExtreme(A)) {
      if (How != Overlap::Exact && Past.reliance(A) == Reliance::Value)
        return judgeUpdates(A, B, How);
      return findsUnset(Code, Won->Node, A.Node)
                 ? std::nullopt
                 : std::optional(
                       Ruling{Hazard::WinnerStore, How != Overlap::Exact});
    }
  if (isElected(A, B) || isElected(B, A))
    return std::nullopt;
  if (std::optional<Ruling> Found = judgeUpdates(A, B, How))
    return Found;
  if (Polls(A) || Polls(B))
    return std::nullopt;
  if (Run.Role.isTicket(A.Node) && isSlot(B))
    return Ruling{Hazard::RereadCounter, How != Overlap::Exact};
  if (First.What == Event::Atomic && Second.What == Event::Atomic)
    return std::nullopt;
  if (First.What == Event::Atomic || Second.What == Event::Atomic)
    return First.What == Event::Atomic ? judgeWithAtomic(B, A, How)
                                       : judgeWithAtomic(A, B, How);
  if (First.What == Event::Write && Second.What == Event::Write)
    return judgeWrites(A, B, How);
  return First.What == Event::Read ? judgeRead(A, B, How)
                                   : judgeRead(B, A, How);
}

std::optional<Ruling> Judge::judge(const Action &A, const Action &B,
                                   Overlap How) {
  std::optional<Ruling> Found = classify(A, B, How);
  if (Found && !Found->IsStrict && Found->What == Hazard::Unordered)
    Found->IsStrict = needsOddInputs(Run, A, B);
  if (Found && !Found->IsStrict && Found->What == Hazard::PlainUpdate &&
      How == Overlap::Exact && A.At != B.At)
    Found->IsStrict = runsPastEnd(Run, A, B);
  if (Found && !Found->IsStrict && Found->What != Hazard::NarrowAtomic)
    Found->IsStrict =
        (isBracketed(A.Node) && isBracketed(B.Node)) ||
        (A.isInShared() && A.Node == B.Node &&
         remembered(SortedSearches, A.Node,
                    [&] { return endsSortedSearch(Code, A.Node); })) ||
        fillsVacancy(A, B) || fillsVacancy(B, A);
  return Found;
}

} // namespace tl_atomic
