//===- Threads.cpp - Computes events for sample threads -------------------===//

#include "analysis/events/Threads.h"
#include "llvm/Support/FormatVariadic.h"

using namespace clang;

namespace tl_atomic {

static std::string describe(const std::array<int64_t, 3> &Index) {
  if (Index[1] == 0 && Index[2] == 0)
    return std::to_string(Index[0]);
  return llvm::formatv("({0}, {1}, {2})", Index[0], Index[1], Index[2]);
}

std::string Thread::describe() const {
  return "thread " + tl_atomic::describe(Index) + " of " +
         (IsInLaterBlock ? "a later block"
                         : "block " + tl_atomic::describe(Block)) +
         (LaterTripOf ? " on its next trip" : "");
}

int64_t Sample::extent(unsigned Coordinate) const {
  const unsigned Dimension = Coordinate % 3;
  if (Coordinate >= GridSize)
    return Shape.Grid[Dimension] ? Shape.Grid[Dimension] : 64;
  if (Shape.Block[Dimension])
    return Shape.Block[Dimension];
  if (Dimension > 0)
    return 2;
  return Shape.MaxThreads ? Shape.MaxThreads : 256;
}

bool Sample::has(const Thread &Who) const {
  return llvm::all_of(llvm::seq(3U), [&](unsigned Each) {
    return Who.Index[Each] < extent(BlockSize + Each) &&
           Who.Block[Each] < extent(GridSize + Each);
  });
}

int64_t Sample::madeUp(Symbol Key) {
  // In the order of asking, so that a bound is above what it is compared with.
  constexpr int64_t Step = 1 << 16;
  const auto Count = static_cast<int64_t>(MadeUp.size());
  return MadeUp.try_emplace(Key, ((Count + 1) * Step) + Bias).first->second;
}

Evaluator::Result Sample::ask(const Thread &Who, Symbol Id, const Term &T,
                              Evaluator &World) {

  switch (T.What) {
  case Term::Builtin:
    if (T.Number == LaneIndex)
      return Who.Index[0] % WarpSize;
    if (T.Number >= BlockSize)
      return extent(T.Number);
    return (T.Number >= BlockIndex ? Who.Block : Who.Index)[T.Number % 3];
  case Term::Loop: {
    if (Who.LaterTripOf != T.Number)
      return World(T.Operands[0]);
    return evaluator({Who.Index, Who.Block, std::nullopt})(T.Operands[1]);
  }
  case Term::Variable:
    return madeUp(Id);
  case Term::Input:
  case Term::Member:
  case Term::Load:
    break;
  case Term::Opaque:
  case Term::Insert:
  case Term::Extract:
  case Term::Exchange:
  case Term::Fetch:
  case Term::Dependent:
    return Guesses ? Evaluator::Result(madeUp(Id)) : std::nullopt;
  default:
    return std::nullopt;
  }
  const auto Varies = [&](Symbol, const Term &Part) {
    return Part.What == Term::Input
               ? !IsKernel
               : llvm::is_contained(
                     {Term::Opaque, Term::Exchange, Term::Fetch, Term::Loop},
                     Part.What) ||
                     Part.isObscure() ||
                     (Part.What == Term::Builtin &&
                      (Part.Number < BlockSize || Part.Number == LaneIndex));
  };
  if (!Guesses && Table.mentions(Id, Varies))
    return std::nullopt;
  if (T.What != Term::Load)
    return madeUp(Id);
  const Evaluator::Result Address = World(T.Operands[0]);
  return Address ? madeUp(symbol(*Address)) : Address;
}

Evaluator Sample::evaluator(const Thread &Who) {
  return {Table, [this, Who](Symbol Id, const Term &T, Evaluator &World) {
            return ask(Who, Id, T, World);
          }};
}

/// The threads and trips that are worth holding against the first.
static SmallVector<Thread> neighbours(const Event &Access, const Terms &Table) {
  SmallVector<Thread> All;
  Table.mentions(Access.Address, [&](Symbol, const Term &T) {
    if (T.What == Term::Loop)
      All.push_back({{}, {}, T.Number});
    if (T.What != Term::Builtin ||
        (T.Number >= BlockSize && T.Number != LaneIndex))
      return false;
    for (const int64_t Step : {1, 2, 3, 32}) {
      Thread &Next = All.emplace_back();
      (T.Number / 3 == 1 ? Next.Block : Next.Index)[T.Number % 3] = Step;
    }
    return false;
  });
  return All;
}

/// The address of \p Access in \p Who, if that thread certainly gets there.
static std::optional<int64_t> addressIn(Sample &Run, const Thread &Who,
                                        const Event &Access) {
  Evaluator World = Run.evaluator(Who);
  return Run.has(Who) && World.holds(Access.Guard) == true
             ? World(Access.Address)
             : std::nullopt;
}

std::optional<std::pair<Thread, Thread>>
findMisalignedPair(const Event &Access, unsigned Alignment, const Terms &Table,
                   const Launch &Shape, bool IsKernel) {
  Sample Even(Table, Shape, IsKernel), Odd(Table, Shape, IsKernel, 1);
  std::optional<Thread> First;
  std::array<int64_t, 2> Base{};
  SmallVector<Thread> All = neighbours(Access, Table);
  if (!All.empty())
    All.insert(All.begin(), Thread());
  for (const Thread &Who : All) {
    const std::optional<int64_t> A = addressIn(Even, Who, Access),
                                 B = addressIn(Odd, Who, Access);
    if (!A || !B)
      continue;
    if (!First) {
      First = Who;
      Base = {*A, *B};
    } else if (((*A ^ Base[0]) & (Alignment - 1)) &&
               ((*B ^ Base[1]) & (Alignment - 1))) {
      return std::pair(*First, Who);
    }
  }
  return std::nullopt;
}

std::optional<int64_t> threadStride(const Event &Access, const Terms &Table) {
  Sample Run(Table, {}, /*IsKernel=*/true);
  Run.guessAll();
  const Evaluator::Result First = Run.evaluator({})(Access.Address),
                          Next = Run.evaluator({{1}, {}, {}})(Access.Address);
  return First && Next ? std::optional(*Next - *First) : std::nullopt;
}

bool sharesCell(const Event &A, const Event &B, const Terms &Table) {
  if (!A.Object || A.Object != B.Object)
    return false;
  Sample Run(Table, {}, /*IsKernel=*/true);
  Run.guessAll();
  Evaluator World = Run.evaluator({});
  return A.Address == B.Address ||
         (World(A.Address) && World(A.Address) == World(B.Address));
}

} // namespace tl_atomic
