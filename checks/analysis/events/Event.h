//===- Event.h - One thing that a thread does to memory ---------*- C++ -*-===//

#ifndef TL_ATOMIC_ANALYSIS_EVENTS_EVENT_H
#define TL_ATOMIC_ANALYSIS_EVENTS_EVENT_H

#include "analysis/domains/Term.h"
#include "analysis/events/Access.h"

namespace tl_atomic {

struct Summary;

/// An order that a caller asks for and an access does not get.
struct UnmetOrder {
  /// Nothing if it is known only at run time.
  std::optional<Order> Wanted;
  Order Got = Order::Relaxed;
};

/// Its symbols are those of one function's Terms.
struct Event {
  enum Kind : uint8_t {
    Atomic,
    /// Plain or volatile, of memory that other threads may see.
    Read,
    Write,
    Fence,
    Barrier,
    /// The lanes of a warp meet, as in a shuffle.
    Converge,
    /// A trap or a failed assertion.
    Halt,
    /// A call or asm statement that is not seen into. It may write anything,
    /// and synchronise with the threads in its Visibility.
    Opaque,
    Call,
    /// The callee is a kernel, whose events are not the caller's.
    Launch,
  };

  Event(Kind What = Opaque, const clang::Stmt *Node = nullptr)
      : What(What), Node(Node) {}

  Kind What;
  const clang::Stmt *Node;
  /// In the function's control-flow graph.
  unsigned Block = 0;
  /// The condition under which a thread that enters the function gets here.
  Symbol Guard = 0;

  /// The strongest possible, if it is known only at run time.
  Order Ordering = Order::Relaxed;
  Scope Visibility = Scope::Thread;
  bool IsVolatile = false;

  /// The cell: the object, the address in it, and the type that it is used as.
  Symbol Object = 0, Address = 0;
  uint8_t Spaces = 0;
  Element Type;
  /// The innermost member on the way to it, and its bytes if they are known.
  const clang::FieldDecl *Field = nullptr;
  unsigned Size = 0;
  /// The values that are read, compared with, and written or combined.
  Symbol Result = 0, Expected = 0, Operand = 0;

  /// For an atomic.
  const Access *Core = nullptr;

  /// For a call or a launch.
  const Summary *Callee = nullptr;
  Binding Bound;
  std::optional<UnmetOrder> Unmet;

  bool isAccess() const { return What <= Write; }
  bool performs(Operation Op) const { return What == Atomic && Core->Op == Op; }
  bool reads() const {
    return What == Read || (What == Atomic && !performs(Operation::Store));
  }
  bool writes() const {
    return What == Write || (What == Atomic && !performs(Operation::Load));
  }

  /// Whether it is a barrier for all of the block. One in asm may be for some
  /// of the warps.
  bool joinsBlock() const {
    return What == Barrier && Visibility <= Scope::Block &&
           !llvm::isa<clang::GCCAsmStmt>(Node);
  }
  /// In PTX's sense.
  bool isStrong() const { return What == Atomic || IsVolatile; }
  /// This event of a callee in the terms of \p Call, which leads to it.
  Event seenFrom(const Event &Call, Substitution &Outward, Terms &Table) const {
    Event Outer = *this;
    for (Symbol *Id : {&Outer.Guard, &Outer.Object, &Outer.Address,
                       &Outer.Result, &Outer.Expected, &Outer.Operand})
      *Id = Outward(*Id);
    Outer.Guard = Table.both(Call.Guard, Outer.Guard);
    Outer.Block = Call.Block;
    return Outer;
  }
};

} // namespace tl_atomic

#endif // TL_ATOMIC_ANALYSIS_EVENTS_EVENT_H
