//===- Mixtures.cpp - A plain access beside an atomic one -----------------===//

#include "analysis/sync/Verdicts.h"

using namespace clang;

namespace tl_atomic {

/// Whether a block that uses barriers counts into a global table of its own.
bool Judge::isBlocksTable(const Action &Read, const Action &Atomic) const {
  if (!Run.inOneBlock(Read, Atomic) || !Atomic.Phase || Read.At < Atomic.At)
    return false;
  return llvm::all_of(
      llvm::seq<unsigned>(Run.Traces.size()), [&](unsigned Who) {
        const Action *Other = Run.counterpart(Atomic, Who);
        return !Other || Run.inOneBlock(Atomic, *Other) ||
               llvm::is_contained({Overlap::Apart, Overlap::ByBlockData},
                                  Run.overlap(Atomic, *Other));
      });
}

bool Judge::gathers(const Action &Read, const Action &Atomic) const {
  const Action *Own = Run.counterpart(Atomic, Read.Who);
  const unsigned Loop = Run.Graph.nodes()[Atomic.Node].Loop;
  return Read.isInShared() && Run.event(Read).What == Event::Read &&
         Run.event(Atomic).What == Event::Atomic &&
         Run.Role.updates(Atomic.Node) && !Run.Role.isFlag(Atomic.Node) &&
         !Run.inOneWarp(Read, Atomic) && Own &&
         Own->Address.Offset == Atomic.Address.Offset &&
         !(Own->Address == Read.Address) && Loop != EventGraph::None &&
         Read.Node >= Run.Code.loops()[Loop].End;
}

/// Whether \p Read only lets its thread leave a loop of work, which has no
/// barrier, once the count that \p Atomic keeps is too high.
static bool endsWork(const Execution &Run, const Action &Read,
                     const Action &Atomic) {
  const unsigned Index = Run.Graph.nodes()[Read.Node].Loop;
  if (Index == EventGraph::None || !Run.Role.isTicket(Atomic.Node))
    return false;
  const Program::Loop &Loop = Run.Code.loops()[Index];
  const unsigned Count = Run.Code.operands(Read.Node).Result;
  // A bound on the loop's own variable is the end of a queue.
  const auto IsLimit = [&](unsigned Each) {
    const Program::Step &Test = Run.Code[Each];
    return BinaryOperator::isRelationalOp(Test.Op) &&
           Run.Code.peel(Test.Inputs[0]) == Count &&
           !Run.Code[Test.Inputs[1]].Carrier;
  };
  return !Loop.HasBarrier && Loop.contains(Atomic.Node) &&
         Run.Code.mentions(Loop.Repeated, IsLimit);
}

/// Whether \p Read is only for its thread's own bits of a word, and \p Atomic
/// changes those of another.
bool Judge::keepsToOwnBits(const Action &Read, const Action &Atomic) {
  const Event &E = Run.event(Atomic);
  if (!(E.performs(Operation::Or) || E.performs(Operation::And)) ||
      Atomic.Operand.hasData() || !Atomic.Operand.comesFrom(FromThread))
    return false;
  const auto [Entry, IsNew] = Masked.try_emplace(Read.Node);
  if (!IsNew)
    return Entry->second;
  const auto IsWord = [&](unsigned Index) {
    return Index && Code.peel(Index) == Code.operands(Read.Node).Result;
  };
  Entry->second = llvm::any_of(Code.steps(), [&](const Program::Step &Each) {
    const unsigned Mask = Each.Inputs[IsWord(Each.Inputs[0])];
    return Each.Op == BO_And && llvm::any_of(Each.Inputs, IsWord) &&
           Code[Code.peel(Mask)].Op == BO_Shl && Code[Mask].Diverges &&
           !Code.mentions(Mask, [&](unsigned Part) {
             return Code[Part].What == Term::Load;
           });
  });
  return Entry->second;
}

std::optional<Ruling>
Judge::judgeWithAtomic(const Action &Plain, const Action &Atomic, Overlap How) {
  const Event &E = Run.event(Plain);
  const bool Swaps = Plain.At > Atomic.At;
  if (How == Overlap::ByBlockData &&
      (!Plain.isInShared() || !Atomic.Address.comesFrom(FromThread) ||
       Plain.Address.hasData() || !surelyMeet(Plain, Atomic, How)))
    return std::nullopt;
  // A test of data may keep the cells apart, unless the two share it.
  const Action *Own = Run.counterpart(Atomic, Plain.Who);
  const bool IsSure =
      How == Overlap::Exact || gathers(Plain, Atomic) ||
      (!Plain.Address.Parts[Quantity::ThreadData] &&
       (!isPickedOut(Plain) || (Own && Own->When == Plain.When) ||
        (E.What == Event::Read && Swaps &&
         (Plain.isInShared() || isBlocksTable(Plain, Atomic)))));
  // Being volatile does not complete a count that other warps still add to.
  const bool IsCount =
      Plain.isInShared() && How == Overlap::Exact &&
      Run.Role.isTicket(Atomic.Node) && !Run.Role.isFlag(Atomic.Node) &&
      (!Run.inOneWarp(Plain, Atomic) ||
       (Run.People.HasUnseenWarps && !Plain.Address.comesFrom(FromThread)));
  const bool IsMeant = E.IsVolatile && !IsCount;
  if (E.What == Event::Write) {
    if (isTransfer(Run.event(Atomic).Core->Op) &&
        Plain.Operand == Atomic.Operand)
      return std::nullopt;
    if (E.IsVolatile && !Plain.isInShared())
      return Run.Role.updates(Atomic.Node)
                 ? std::optional(
                       Ruling{Hazard::VolatileBesideAtomic, true, Swaps})
                 : std::nullopt;
    return Ruling{Hazard::Unordered,
                  !IsSure || IsMeant ||
                      (!Run.Role.updates(Atomic.Node) && !Plain.isInShared())};
  }
  // A count that is read once it is made decides on later atomics at most.
  const bool IsTotal = Plain.isInShared() && Run.Role.isTicket(Atomic.Node) &&
                       Atomic.Node < Plain.Node &&
                       !Code.uses(Code.operands(Atomic.Node).Guard,
                                  Code.operands(Plain.Node).Result) &&
                       !endsWork(Run, Plain, Atomic);
  if (!IsTotal && (Past.decidesOnAtomic(Plain) || endsWork(Run, Plain, Atomic)))
    return E.IsVolatile
               ? std::nullopt
               : std::optional(Ruling{Hazard::TestBeforeAtomic, true, Swaps});
  if (E.IsVolatile && !Plain.isInShared())
    return std::nullopt;
  return Ruling{Hazard::Unordered, !IsSure || IsMeant ||
                                       (!isBlocksOwn(Plain, Atomic, How) &&
                                        !isBlocksTable(Plain, Atomic)) ||
                                       keepsToOwnBits(Plain, Atomic)};
}

} // namespace tl_atomic
