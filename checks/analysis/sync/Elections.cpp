//===- Elections.cpp - Whether an access is left to one thread ------------===//

#include "analysis/sync/Verdicts.h"

using namespace clang;

namespace tl_atomic {

/// Whether \p Write plainly corrects its thread's own \p Ticket, which needs an
/// atomic and so is not ordered.
bool Judge::takesBack(const Action &Write, const Action &Ticket) {
  const Action *Own = Past.lastWrite(Write);
  return Own && Own->Node == Ticket.Node &&
         Run.Role.controls(Own->Node, Write.Node) &&
         Run.Role.isTicket(Own->Node) &&
         Run.Role.wait(Own->Node) == Wait::None &&
         !Run.Role.isLeftToWinner(Write.Node) &&
         Past.reliance(Write) == Reliance::Value;
}

bool Judge::isElected(const Action &A, const Action &Rival) {
  // All threads may pass a test of the cell that they go on to write.
  const Action *Tested = Past.lastRead(A);
  if (Past.reliance(A) != Reliance::None && !(A.GuardOrigins & FromUnknown) &&
      Run.Role.controlsAlone(Tested->Node, A.Node) &&
      Run.Role.wait(Tested->Node) != Wait::Spin)
    return false;
  if (Past.reliance(A) == Reliance::Value && A.Node == Rival.Node &&
      !(A.GuardOrigins & (FromUnknown | FromActiveLanes)) &&
      Run.Role.admitsMany(A.Node))
    return false;
  // Such as a counter that is set back to its limit.
  if (const Action *Own = Past.lastWrite(A);
      Own && Run.event(A).What == Event::Write &&
      Run.Role.isTicket(Own->Node) && Run.Role.controls(Own->Node, A.Node))
    return !takesBack(A, *Own);
  const Scope Among = Run.around(A, Rival);
  if (!Run.mayBeElected(A, Among))
    return false;
  // Whichever thread is picked, it is not the only one to get to the rival.
  const bool IsAnyWinner =
      !(A.GuardOrigins & (FromUnknown | FromActiveLanes)) &&
      !Run.mayBeElected(Rival, Among) &&
      Run.Role.isDecidedBefore(A.Node, Rival.Node) &&
      (A.Node < Rival.Node) == (A.At < Rival.At);
  // A test of data that cannot be followed says what to append, not who does.
  const bool Appends =
      A.Node == Rival.Node && Past.reliance(A) == Reliance::Value &&
      (A.GuardOrigins & (FromData | FromStrongRead | FromActiveLanes |
                         FromReduction | FromSharedMemory)) == FromData &&
      addsTo(Run, *Tested, A) && reservesRoom(Run, *Tested);
  // Nor can it be in the warp of each thread that reads a shared cell.
  const bool IsHeardByAll =
      A.isInShared() && !Run.inOneWarp(A, Rival) && Run.Role.updates(A.Node) &&
      !Run.Role.updates(Rival.Node) &&
      !(Rival.GuardOrigins & ~(FromThread | FromBlock)) && A.At < Rival.At &&
      ((A.Address.Parts[Quantity::ThreadData] &&
        !(A.GuardOrigins & FromStrongRead)) ||
       Run.counterpart(Rival, A.Who));
  // Only a contest or a vote can leave each cell that data picks to one thread.
  const bool IsScattered =
      !Run.inOneWarp(A, Rival) && A.Address.Parts[Quantity::ThreadData] &&
      Rival.Address.Parts[Quantity::ThreadData] &&
      A.Address.comesFrom(FromData) && !(A.GuardOrigins & FromStrongRead) &&
      (Run.inOneBlock(A, Rival) || !Run.Role.isLeftToWinner(A.Node)) &&
      (Past.reliance(A) != Reliance::None ||
       Run.event(A).What == Event::Atomic);
  // An atomic is there for more than one thread.
  const bool IsOneOfMany =
      A.isInShared() && Run.Role.isTicket(A.Node) && !Run.inOneWarp(A, Rival) &&
      !(A.GuardOrigins & FromStrongRead) && !Run.mayBeElected(Rival, Among);
  return !IsOneOfMany && !IsAnyWinner && !Appends && !IsHeardByAll &&
         !IsScattered;
}

} // namespace tl_atomic
