//===- Contention.cpp - Signs that threads update one cell ----------------===//

#include "analysis/sync/Contention.h"
#include "analysis/sync/Indices.h"
#include "llvm/ADT/SmallVectorExtras.h"

using namespace clang;

namespace tl_atomic {

// How far related accesses may be apart, in a thread's actions.
constexpr size_t Beside = 64;

static ArrayRef<Action> actionsAround(const Execution &Run, const Action &A) {
  const ArrayRef<Action> All = Run.Traces[A.Who].Actions;
  const size_t At = &A - All.data();
  return All.drop_front(At - std::min(At, Beside)).take_front(2 * Beside);
}

/// Whether the thread comes to \p Access only if it has claimed some cell.
static bool isUnderClaim(const Execution &Run, const Action &Access) {
  return !Run.Role.admitsMany(Access.Node) &&
         llvm::any_of(actionsAround(Run, Access), [&](const Action &Each) {
           const Event &E = Run.event(Each);
           return Each.At < Access.At && E.What == Event::Atomic &&
                  Run.Role.updates(Each.Node) && !isMinMax(E.Core->Op) &&
                  Run.Role.controls(Each.Node, Access.Node) &&
                  Each.Phase == Access.Phase;
         });
}

/// Whether other indices lead to atomics on the array of \p Atomic, and explain
/// that one, while the array of \p Plain has none.
static bool isScatteredInto(const Execution &Run, unsigned Atomic,
                            unsigned Plain) {
  const SmallVector<unsigned> Own = dataIndices(Run.Code, Atomic);
  bool HasOthers = false, HasAlike = false;
  Run.Graph.forEachEvent([&](unsigned Node, const Event &E) {
    if (E.What != Event::Atomic)
      return;
    const Group &Cells = Run.Role.group(Node);
    HasAlike |= Cells.overlaps(Run.Role.group(Plain));
    HasOthers = HasOthers || (Cells.overlaps(Run.Role.group(Atomic)) &&
                              dataIndices(Run.Code, Node) != Own);
  });
  return HasOthers && !HasAlike;
}

/// Whether the thread of \p Access updates, on the same path, the same array or
/// the same index of another by an atomic. One that the test of a \p Claimed
/// cell decides on says nothing of its rivals.
static bool hasAtomicBeside(const Execution &Run, const Action &Access,
                            unsigned Claimed = 0) {
  const SmallVector<unsigned> Indices = dataIndices(Run.Code, Access.Node);
  const bool IsWon =
      Run.Role.isLeftToWinner(Access.Node) || isUnderClaim(Run, Access);
  return llvm::any_of(actionsAround(Run, Access), [&](const Action &Each) {
    const Event &E = Run.event(Each);
    if (E.What != Event::Atomic || !Run.Role.updates(Each.Node) ||
        E.performs(Operation::Store) ||
        Each.isInShared() != Access.isInShared() ||
        !Run.Logic.canHold({Each.When, Access.When}))
      return false;
    if (Run.Code.uses(Run.Code.operands(Each.Node).Guard, Claimed))
      return false;
    // The winner of a cell may have the others at that index to itself.
    if (Each.Phase != Access.Phase ||
        (Run.Role.controls(Each.Node, Access.Node)
             ? !isMinMax(E.Core->Op) && !Run.Role.admitsMany(Access.Node)
             : IsWon) ||
        (E.performs(Operation::Exchange) &&
         Run.Role.flowsTo(Each.Node, Run.Code.operands(Access.Node).Operand)))
      return false;
    // A thread's own element needs an atomic only if others scatter into it.
    const bool IsOwnElement = !Each.Address.hasData() &&
                              Each.Address.comesFrom(FromThread) &&
                              Each.Address.Parts[Quantity::Fixed] ==
                                  Access.Address.Parts[Quantity::Fixed];
    return ((IsOwnElement || Run.Graph.nodes()[Each.Node].Loop ==
                                 Run.Graph.nodes()[Access.Node].Loop) &&
            Run.Role.group(Each.Node).overlaps(Run.Role.group(Access.Node))) ||
           (!Indices.empty() && Indices == dataIndices(Run.Code, Each.Node) &&
            !isScatteredInto(Run, Each.Node, Access.Node));
  });
}

/// Whether the thread has, in place of \p Plain, an access to its cell by a
/// node that \p Suits.
static bool hasAlternative(const Execution &Run, const Action &Plain,
                           llvm::function_ref<bool(unsigned)> Suits) {
  return llvm::any_of(actionsAround(Run, Plain), [&](const Action &Each) {
    return Suits(Each.Node) && Each.Address == Plain.Address &&
           Run.Logic.excludes(Each.When, Plain.When);
  });
}

/// Whether the thread chooses between \p Plain and \p Atomic, as it does for
/// the rows that it has to itself and those that it shares.
static bool isAlternative(const Execution &Run, const Action &Plain,
                          const Action &Atomic) {
  // Each arm may share out the same work by loops of its own.
  if (Run.Graph.nodes()[Atomic.Node].Loop !=
          Run.Graph.nodes()[Plain.Node].Loop &&
      Run.Code.areInOtherArms(Plain.Node, Atomic.Node))
    return true;
  return hasAlternative(Run, Plain,
                        [&](unsigned Node) { return Node == Atomic.Node; });
}

bool reservesRoom(const Execution &Run, const Action &Read) {
  return llvm::any_of(Run.Traces[Read.Who].from(Read.At + 1).take_front(Beside),
                      [&](const Action &Next) {
                        return Run.Role.updates(Next.Node) &&
                               Run.Code.uses(
                                   Run.Code.operands(Next.Node).Address,
                                   Run.Code.operands(Read.Node).Result);
                      });
}

/// Whether the thread of \p Write needs an atomic for another common sum at
/// that very point, and so is not alone there.
static bool isBesideAtomicSum(const Execution &Run, const Action &Write) {
  const Program &Code = Run.Code;
  const Roles &Role = Run.Role;
  constexpr ptrdiff_t Adjoining = 6;
  return llvm::any_of(actionsAround(Run, Write), [&](const Action &Each) {
    return Role.isTicket(Each.Node) && !Role.isFlag(Each.Node) &&
           Each.isInShared() == Write.isInShared() &&
           (Role.isUsed(Each.Node)
                ? Role.electsNobody(Each.Node)
                : std::abs(&Each - &Write) <= Adjoining &&
                      Each.Fenced == Write.Fenced && !Each.Operand.isExact()) &&
           Each.Phase == Write.Phase &&
           !Code[Code.operands(Each.Node).Address].Diverges &&
           Run.Graph.nodes()[Each.Node].Loop ==
               Run.Graph.nodes()[Write.Node].Loop &&
           Run.Logic.excludes(Write.When, negate(Each.When)) &&
           (Each.At > Write.At || Code.operands(Each.Node).Guard ==
                                      Code.operands(Write.Node).Guard) &&
           !Role.controls(Each.Node, Write.Node) &&
           Role.hasSameWaits(Each.Node, Write.Node);
  });
}

/// Whether the block of \p Write has waited on that cell before.
static bool hasAwaited(const Execution &Run, const Action &Write) {
  return llvm::any_of(Run.Traces, [&](const Trace &Each) {
    return llvm::any_of(Each.waits(), [&](const Action &Wait) {
      return Wait.At < Write.At && Wait.Address == Write.Address &&
             Run.inOneBlock(Wait, Write);
    });
  });
}

bool hasAtomicTwin(const Execution &Run, const Action &Write) {
  return llvm::any_of(actionsAround(Run, Write), [&](const Action &Each) {
    return Run.Role.isTicket(Each.Node) &&
           Each.Address.Parts == Write.Address.Parts &&
           Each.When == Write.When && Each.Phase == Write.Phase &&
           Run.event(Each).Field == Run.event(Write).Field;
  });
}

bool arrives(const Execution &Run, const Action &Write) {
  const Trace &Own = Run.Traces[Write.Who];
  const auto *const First = llvm::find_if(Own.Waits, [&](unsigned Index) {
    return Own.Actions[Index].Address == Write.Address;
  });
  return First != Own.Waits.end() && Own.Actions[*First].At > Write.At &&
         !Run.Role.isLeftToWinner(Write.Node) &&
         Run.Logic.canHold({Write.When, Own.Actions[*First].When});
}

bool addsTo(const Execution &Run, const Action &Read, const Action &Write) {
  const Program &Code = Run.Code;
  const Program::Step &Sum = Code[Code.peel(Code.operands(Write.Node).Operand)];
  return BinaryOperator::isAdditiveOp(Sum.Op) &&
         llvm::any_of(Sum.Inputs, [&](unsigned Each) {
           return Each && Code.peel(Each) == Code.operands(Read.Node).Result;
         });
}

/// Whether the sum \p Write counts down right after a fence, as a signal that
/// several threads give.
static bool countsDown(const Execution &Run, const Action &Read,
                       const Action &Write) {
  const Program::Step &Sum =
      Run.Code[Run.Code.peel(Run.Code.operands(Write.Node).Operand)];
  return Read.Fenced && (&Read)[-1].At == Read.Fenced && Sum.Op == BO_Sub &&
         Run.Code.firstValue(Sum.Inputs[1]) == 1 &&
         !Run.Role.mayHoldLock(Write.Node);
}

/// Whether \p Write claims the slot that \p Read has found free, in a probe of
/// a hash table.
static bool claimsSlot(const Execution &Run, const Action &Read,
                       const Action &Write) {
  const Program &Code = Run.Code;
  const unsigned Loop = Code[Code.operands(Write.Node).Address].Carrier;
  const auto Wraps = [&](unsigned Index) {
    return Code[Index].What == Term::Loop && Code[Index].Loop == Loop &&
           Code[Code.peel(Code[Index].Inputs[1])].folds();
  };
  return Loop &&
         (picksBin(Run, Write.Node) ||
          Code.mentions(Code.operands(Write.Node).Address, Wraps)) &&
         Code.uses(Code.loops()[Loop - 1].Repeated,
                   Code.operands(Read.Node).Result);
}

/// Whether a barrier keeps the trips of a loop apart, in which shared memory is
/// only updated plainly. It is needed because the indices of two trips repeat,
/// and would be of no use if those of one did.
static bool takesListsInTurn(const Execution &Run, unsigned Node) {
  const Program &Code = Run.Code;
  unsigned Index = Run.Graph.nodes()[Node].Loop;
  while (Index != EventGraph::None && !Code.loops()[Index].HasBarrier)
    Index = Code.loops()[Index].Parent;
  if (Index == EventGraph::None)
    return false;
  const SmallVector<unsigned> Indices = dataIndices(Code, Node);
  const auto Nodes =
      llvm::seq(Code.loops()[Index].Begin, Code.loops()[Index].End);
  return llvm::all_of(Nodes, [&](unsigned Each) {
    const Event &E = Run.Graph[Each];
    if (!E.isAccess() || E.Spaces != Shared)
      return true;
    const unsigned Write = Each + (E.What == Event::Read);
    return Run.Graph[Write].What == Event::Write && Code.rewrites(Write) &&
           dataIndices(Code, Write) == Indices;
  });
}

/// Whether step \p Index folds something into \p Old, as an atomic could. What
/// transforms a cell in another way is meant to be done once.
static bool foldsInto(const Program &Code, unsigned Index, unsigned Old,
                      unsigned Depth = 0) {
  constexpr unsigned MaxSteps = 8;
  const Program::Step &Each = Code[Code.peel(Index)];
  const auto IsOld = [&](unsigned Input) { return Code.peel(Input) == Old; };
  if (IsOld(Index) || Depth == MaxSteps)
    return IsOld(Index);
  // Such as the greater of two.
  const bool Chooses = Each.What == Term::Select;
  if (Chooses && !IsOld(Each.Inputs[1]) && !IsOld(Each.Inputs[2]))
    return false;
  const auto Uses = llvm::filter_to_vector(
      llvm::drop_begin(Each.Inputs, Chooses), [&](unsigned Input) {
        return Code.uses(Input, Old) && !(Chooses && IsOld(Input));
      });
  return Uses.empty() ||
         (Uses.size() == 1 && foldsInto(Code, Uses.front(), Old, Depth + 1));
}

/// Whether the thread updates one cell on every trip of the loop around \p
/// Node, as it does the end of a list of its own.
static bool keepsToOneCell(const Execution &Run, unsigned Node) {
  const unsigned Loop = Run.Graph.nodes()[Node].Loop;
  return Loop != EventGraph::None &&
         Run.Code[Run.Code.operands(Node).Address].Carrier <= Loop;
}

bool Contention::hasRepeatingIndex(const Action &Write, Overlap How,
                                   Scope Among) {
  const Action &Read = *Past.lastRead(Write);
  const Program::Operands &Uses = Run.Code.operands(Write.Node);
  // A guarded store is an update if it claims a slot, or keeps the least or the
  // greatest.
  const bool Probes =
      Past.reliance(Write) == Reliance::Guard && claimsSlot(Run, Read, Write);
  if (Past.isOwned(Write) ||
      (Past.reliance(Write) == Reliance::Guard && !Probes &&
       !(Past.claims(Write) &&
         hasAtomicBeside(Run, Write, Run.Code.operands(Read.Node).Result)) &&
       !Run.Code.mentions(Uses.Guard, [&](unsigned Index) {
         const Program::Step &Test = Run.Code[Index];
         return BinaryOperator::isRelationalOp(Test.Op) &&
                llvm::is_contained(Test.Inputs, Uses.Operand);
       })))
    return false;
  const auto IsAtomic = [&](unsigned Node) {
    return Run.Graph[Node].What == Event::Atomic && Run.Role.updates(Node);
  };
  if (isLeftToOwner(Run.Code, Write.Node) ||
      hasAlternative(Run, Write, IsAtomic))
    return false;
  if (hasAtomicBeside(Run, Write))
    return true;
  const bool IsSum = addsTo(Run, Read, Write);
  if (IsSum && countsDown(Run, Read, Write))
    return true;
  if (How == Overlap::ByBlockData ||
      (Past.reliance(Write) == Reliance::Value &&
       !foldsInto(Run.Code, Uses.Operand, Run.Code.operands(Read.Node).Result)))
    return false;
  if ((Among != Scope::Device && takesOneRow(Run.Code, Write.Node)) ||
      staysInOwnRange(Run.Code, Write.Node) ||
      (Write.isInShared() && takesListsInTurn(Run, Write.Node)))
    return false;
  if (Probes || setsBit(Run, Write) ||
      (IsSum && reservesRoom(Run, Read) && !keepsToOneCell(Run, Write.Node)))
    return true;
  const auto IsWon = [&](unsigned Test) { return Run.Code.usesFetch(Test); };
  // A contest may have given the thread its cell, and so may a vote of its
  // warp.
  return Write.Address.comesFrom(FromData) &&
         (Among != Scope::Warp || !(Write.GuardOrigins & FromReduction)) &&
         !(Write.isInShared()
               ? llvm::any_of(Run.Code.ownTests(Write.Node), IsWon)
               : Run.Role.isControlled(Write.Node)) &&
         ((Write.isInShared() && Past.reliance(Write) == Reliance::Value &&
           dataIndices(Run.Code, Write.Node).size() <= 1 &&
           !(IsSum && addsSparseRow(Run, Write))) ||
          picksBin(Run, Write.Node));
}

bool Contention::expectsToMeet(const Action &Write, const Action &Other,
                               Overlap How) {
  const bool IsAtomic = Run.event(Other).What == Event::Atomic &&
                        Past.reliance(Other) == Reliance::None;
  if (Past.shortensChain(Write) ||
      (IsAtomic && !Write.isInShared() && isAlternative(Run, Write, Other)))
    return false;
  if (IsAtomic && How == Overlap::ByThreadData &&
      Other.Address.Parts[Quantity::ThreadData])
    return true;
  // A pointer that a thread has loaded leads, as a rule, to an object of its
  // own.
  if (Write.Node != Other.Node || Run.event(Write).IsVolatile ||
      (!Write.Address.Parts[Quantity::Fixed] &&
       !Write.Address.Parts[Quantity::BlockData]))
    return false;
  const Scope Among = Run.around(Write, Other);
  const auto [Entry, IsNew] = Known.try_emplace(symbol(Write.Node, How, Among));
  if (IsNew)
    Entry->second = hasRepeatingIndex(Write, How, Among);
  return Entry->second;
}

bool Contention::isCommonSum(const Action &Write, const Action &Other) {
  if (Write.Address.comesFrom(FromThread | FromBlock) ||
      Past.reliance(Write) != Reliance::Value ||
      !addsTo(Run, *Past.lastRead(Write), Write) ||
      Run.Role.isLeftToWinner(Write.Node) || Past.lastRead(Write) + 1 != &Write)
    return false;
  if (Run.waitApart(Write, Other))
    return true;
  if (Run.Role.mayHoldLock(Write.Node))
    return false;
  const auto [Entry, IsNew] = Known.try_emplace(symbol(Write.Node));
  if (IsNew)
    Entry->second =
        isBesideAtomicSum(Run, Write) ||
        (!Write.isInShared() && Run.Role.mayBeOrdered(Write.Node) &&
         (Past.isMixed(Write.Node) ||
          (Run.Role.isFlag(Write.Node) && !Run.event(Write).IsVolatile)) &&
         !hasAwaited(Run, Write));
  return Entry->second;
}

/// Whether only a y or a z of blockIdx tells the two apart, which no launch
/// shows and the update has no use for.
static bool differByIdleIndex(const Execution &Run, const Action &Write,
                              const Action &Other) {
  const SampleThread &One = Run.thread(Write), &Two = Run.thread(Other);
  const uint16_t Used =
      Write.Address.Origins | Write.GuardOrigins | Write.Operand.Origins;
  return !Run.Shape.Where && !(Used & (FromUnknown | FromSharedMemory)) &&
         llvm::any_of(std::array{1, 2}, [&](int Which) {
           return !Run.Shape.Grid[Which] &&
                  One.Block[Which] != Two.Block[Which] &&
                  !(Used & (1 << (BlockIndex + Which)));
         });
}

bool Contention::mayRunAlone(const Action &Write, const Action &Other) const {
  if (differByIdleIndex(Run, Write, Other))
    return true;
  return Run.Shape.MayBeSingle &&
         (!Run.Shape.Block[0] || !Run.inOneBlock(Write, Other)) &&
         !Write.isInShared() && !Past.hasWideAtomics(Write.Node) &&
         (!(Write.GuardOrigins & FromData) ||
          Run.Code.isForWholeBlock(Write.Node)) &&
         !Write.Operand.comesFrom(FromReduction) &&
         !reservesRoom(Run, *Past.lastRead(Write));
}

} // namespace tl_atomic
