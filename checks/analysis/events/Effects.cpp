//===- Effects.cpp - Gathers a function's atomics from its events ---------===//

#include "analysis/events/Effects.h"
#include "analysis/events/Retries.h"
#include <map>

using namespace clang;

namespace tl_atomic {

static Order fenceOf(const Event &E) {
  if (E.What == Event::Call)
    return E.Callee->Fence;
  return E.What == Event::Fence || E.What == Event::Opaque ? E.Ordering
                                                           : Order::Relaxed;
}

using FencesByBlock = llvm::DenseMap<unsigned, Order>;

static Order fencesBeyond(const BlockSummary &Block,
                          const FencesByBlock &From) {
  Order Later = Order::Relaxed;
  for (const unsigned Next : Block.Successors)
    Later = combine(Later, From.lookup(Next));
  return Later;
}

/// The fences that can follow the start of each block.
static FencesByBlock fencesFromStart(const Summary &Function) {
  FencesByBlock From;
  for (bool Changed = Function.Fence != Order::Relaxed;
       std::exchange(Changed, false);) {
    for (const BlockSummary &Block : llvm::reverse(Function.Blocks)) {
      Order Later = fencesBeyond(Block, From);
      for (const Event &E : Block.Events)
        Later = combine(Later, fenceOf(E));
      Changed |= std::exchange(From[Block.Id], Later) != Later;
    }
  }
  return From;
}

static Symbol kindOf(const Effect &Reached) {
  const Access &A = *Reached.Core;
  const Pointer &To = A.Destination;
  return symbol(A.Node, Reached.Anchor, Reached.Entry, Reached.Happens.Ordering,
                A.Operand.Sign, A.Operand.Meaning.Kind, To.Spaces, To.field(),
                To.Object.getAsOpaquePtr(),
                To.isMisaligned(A.Type.bits() / CHAR_BIT), Reached.FenceBefore,
                Reached.FenceAfter, Reached.Unmet.has_value());
}

static void addEffects(Summary &Function, const Event &E,
                       std::deque<Step> &Steps) {
  if (E.What == Event::Atomic) {
    Effect &Own = Function.Effects.emplace_back();
    Own.Core = E.Core;
    Own.Happens = E;
  }
  if (E.What != Event::Call || E.Callee->Effects.empty())
    return;

  // Only a few ways to one access count, or each diamond would double them.
  constexpr unsigned MaxWays = 4;
  std::map<std::tuple<const Access *, const Stmt *, Order, Order, bool,
                      RetryFault::Kind>,
           unsigned>
      Ways;
  // The same goes for accesses that differ only in their operands' numbers.
  constexpr unsigned MaxAlike = 16;
  llvm::SmallDenseMap<Symbol, unsigned> Alike;
  const auto *Call = dyn_cast<Expr>(E.Node);
  Substitution Outward(E.Bound, E.Callee->Table, Function.Table);
  for (const Effect &Inner : E.Callee->Effects) {
    if (++Ways[{Inner.Core, Inner.Anchor, Inner.FenceBefore, Inner.FenceAfter,
                Inner.Unmet.has_value(), Inner.Retry.What}] > MaxWays ||
        ++Alike[kindOf(Inner)] > MaxAlike)
      continue;
    Effect &Outer = Function.Effects.emplace_back(Inner);
    Outer.Happens = Inner.Happens.seenFrom(E, Outward, Function.Table);
    Outer.Path = &Steps.emplace_back(
        Step{Call ? Call->getExprLoc() : E.Node->getBeginLoc(),
             E.Callee->Function, Inner.Path});
  }
  if (!Function.Effects.back().Unmet)
    Function.Effects.back().Unmet = E.Unmet;
}

void collectEffects(Summary &Function, bool IsUserCode,
                    std::deque<Step> &Steps) {
  Function.HasEvents = !Function.Loops.empty();
  Function.forEachEvent([&](const Event &E) {
    const bool IsCall = E.What == Event::Call;
    Function.HasEvents = true;
    Function.Fence = combine(Function.Fence, fenceOf(E));
    Function.HasBarrier |=
        IsCall ? E.Callee->HasBarrier : E.What == Event::Barrier;
    Function.Writes |=
        IsCall ? E.Callee->Writes
               : !llvm::is_contained(
                     {Event::Read, Event::Converge, Event::Halt}, E.What);
  });

  const FencesByBlock FromStart = fencesFromStart(Function);
  // A back edge brings no fence to a loop's first trip.
  FencesByBlock ToStart;
  for (const BlockSummary &Block : Function.Blocks) {
    SmallVector<Order> After{fencesBeyond(Block, FromStart)};
    for (const Event &E : llvm::reverse(Block.Events))
      After.push_back(combine(After.back(), fenceOf(E)));
    Order Before = ToStart.lookup(Block.Id);
    for (const Event &E : Block.Events) {
      After.pop_back();
      const size_t First = Function.Effects.size();
      addEffects(Function, E, Steps);
      for (Effect &Reached : llvm::drop_begin(Function.Effects, First)) {
        Reached.Entry = E.Node;
        Reached.FenceBefore = combine(Reached.FenceBefore, Before);
        Reached.FenceAfter = combine(Reached.FenceAfter, After.back());
        if (!Reached.Anchor && IsUserCode) {
          Reached.Anchor = E.Node;
          Reached.AnchorFunction = Function.Function;
        }
        if (Reached.Retry.What == RetryFault::None)
          Reached.Retry = judgeRetry(Reached, Function);
      }
      Before = combine(Before, fenceOf(E));
    }
    for (const unsigned Next : Block.Successors)
      ToStart[Next] = combine(ToStart.lookup(Next), Before);
  }
}

} // namespace tl_atomic
