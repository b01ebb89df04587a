//===- Tickets.cpp - Which values of a count lead where -------------------===//

#include "analysis/sync/Roles.h"
#include "llvm/ADT/Sequence.h"

using namespace clang;

namespace tl_atomic {

// Stands for any number that a count is held against.
constexpr int64_t TypicalCount = 64;
// How many nodes after a ticket its first uses are sought.
constexpr unsigned Soon = 32;

bool Roles::countsDown(unsigned Node) const {
  const Event &Ticket = Graph[Node];
  return Ticket.performs(Operation::Sub) || Ticket.performs(Operation::Dec) ||
         Ticket.Core->Operand.constant().value_or(0) < 0;
}

/// Whether \p Node counts arrivals at one of many places, such as the nodes of
/// a tree, and the first to arrive leaves it to a later one to read on.
bool Roles::stopsFirst(unsigned Node, int64_t Initial) const {
  if (Graph[Node].Spaces == Shared ||
      !Code[Code.operands(Node).Address].Diverges)
    return false;
  const auto Given = [&](int64_t Ticket) {
    return Evaluator(Graph.terms(), [&, Ticket](Symbol Id, const Term &,
                                                Evaluator &) {
      return Id == Graph[Node].Result ? std::optional(Ticket) : std::nullopt;
    });
  };
  Evaluator First = Given(Initial), Second = Given(Initial ? 0 : 1);
  return guardsRead(Node, First, Second);
}

/// Whether the result of \p Node decides on a global read, which \p Stopped
/// leaves out and \p Passing does not.
bool Roles::guardsRead(unsigned Node, Evaluator &Stopped,
                       Evaluator &Passing) const {
  return llvm::any_of(
      llvm::seq<unsigned>(Node + 1, Facts.size()), [&](unsigned Later) {
        const Event &E = Graph[Later];
        return E.What == Event::Read && E.Spaces != Shared &&
               controls(Node, Later) && Stopped.holds(E.Guard) == false &&
               Passing.holds(E.Guard) != false;
      });
}

/// Computes for a thread in which \p Node gives \p Ticket.
Evaluator Roles::withTicket(unsigned Node, int64_t Ticket,
                            bool LoadsCount) const {
  llvm::SmallDenseSet<Symbol> Copies;
  for (const auto &[Index, Each] : llvm::enumerate(Code.steps()))
    if ((Each.What == Term::Load || Each.What == Term::Fetch) &&
        flowsTo(Node, Index))
      Copies.insert(Each.Id);
  return {Graph.terms(),
          [Copies, Ticket, LoadsCount](Symbol Id, const Term &T,
                                       Evaluator &World) -> Evaluator::Result {
            if (Copies.contains(Id))
              return Ticket;
            if (T.What == Term::Input || T.What == Term::Member ||
                T.isMemberOf(GridSize) || (LoadsCount && T.What == Term::Load))
              return TypicalCount;
            if (T.What == Term::Exchange &&
                (T.Number == Broadcast || T.Number == BlockTotal))
              return World(T.Operands[0]);
            // What the other threads give to a vote is left out.
            if (T.What == Term::Select && !World(T.Operands[0]))
              for (const unsigned Arm : {1, 2})
                if (World.holds(T.Operands[3 - Arm]) == false &&
                    World(T.Operands[Arm]))
                  return World(T.Operands[Arm]);
            return std::nullopt;
          }};
}

/// Whether only a ticket of \p Node that has reached some count goes on to
/// read.
bool Roles::stopsEarlier(unsigned Node) const {
  if (Graph[Node].Spaces == Shared ||
      Code[Code.operands(Node).Address].Diverges ||
      (!Graph[Node].performs(Operation::Inc) &&
       !Code.firstValue(Code.operands(Node).Operand)))
    return false;
  Evaluator Early = withTicket(Node, 1), Late = withTicket(Node, INT16_MAX);
  return guardsRead(Node, Early, Late);
}

bool Roles::admitsMany(unsigned Node) const {
  if (!isControlled(Node))
    return false;
  for (const unsigned Id : Sources[Code.operands(Node).Guard])
    if (const unsigned Read = Watched[Id - 1];
        !electsNobody(Read) &&
        (!isTicket(Read) || countsDown(Read) || !stops(Read, Node)))
      return false;
  return true;
}

bool Roles::stops(unsigned Read, unsigned Node) const {
  if (!controls(Read, Node))
    return false;
  const auto [Entry, IsNew] =
      Stopping.try_emplace({Read, Code.operands(Node).Guard});
  if (IsNew) {
    const Symbol Test = Graph[Node].Guard;
    Entry->second =
        withTicket(Read, 2, /*LoadsCount=*/true).holds(Test) != false &&
        withTicket(Read, TypicalCount, /*LoadsCount=*/true).holds(Test) ==
            false;
  }
  return Entry->second;
}

/// Whether the thread of \p Node goes on to use its result as an index.
bool Roles::placesDirectly(unsigned Node) const {
  return llvm::any_of(
      llvm::seq<unsigned>(Node + 1,
                          std::min<size_t>(Node + Soon, Facts.size())),
      [&](unsigned Later) {
        return Code.uses(Code.operands(Later).Address,
                         Code.operands(Node).Result);
      });
}

/// Whether the thread may undo its count \p Node, as it does where a pool has
/// run dry.
bool Roles::isGivenBack(unsigned Node) const {
  return countsDown(Node) &&
         llvm::any_of(
             llvm::seq<unsigned>(Node + 1,
                                 std::min<size_t>(Node + Soon, Facts.size())),
             [&](unsigned Later) {
               return isTicket(Later) && !countsDown(Later) &&
                      controls(Node, Later) &&
                      Code.operands(Later).Address ==
                          Code.operands(Node).Address;
             });
}

} // namespace tl_atomic
